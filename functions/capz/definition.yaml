apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: capz
spec:
  group: hcp-identity.io
  names:
    kind: CAPZIdentityConfig
  description: Generates AzureClusterIdentities, and points the selected CAPZ clusters at them.
  publisher: hcp-identity
  tags:
  - azure
  - mutator
  versions:
  - name: v1
    idempotent: true
    usage: README.md
    examples:
    - example
    license: Apache-2.0
    runtime:
      container:
        image: registry.example.com/hcp-identity:0.2.0
    schema:
      openAPIV3Schema:
        title: CAPZIdentityConfig
        description: Generates AzureClusterIdentities, and points the selected CAPZ clusters at them.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - CAPZIdentityConfig
          metadata:
            type: object
          spec:
            type: object
            additionalProperties: false
            properties:
              identities:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: The AzureClusterIdentity's name.
                      type: string
                      format: dns-subdomain
                    namespace:
                      description: The AzureClusterIdentity's namespace.
                      type: string
                      format: dns-label
                    type:
                      description: How CAPZ signs in.
                      type: string
                      enum:
                      - WorkloadIdentity
                      - UserAssignedMSI
                      - UserAssignedIdentityCredential
                      - ServicePrincipal
                      - ServicePrincipalCertificate
                      - ManualServicePrincipal
                    clusterSelector:
                      description: Which clusters this is for. Every key that is given must match; with none, all do.
                      type: object
                      properties:
                        name:
                          description: The cluster's `metadata.name`.
                          type: string
                        namespace:
                          description: The cluster's `metadata.namespace`.
                          type: string
                        matchLabels:
                          description: Labels that the cluster must have.
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                      additionalProperties: false
                    clientID:
                      description: Needed by every type but `UserAssignedIdentityCredential`.
                      type: string
                      format: client-id
                    tenantID:
                      description: Needed by `WorkloadIdentity` and the service principals.
                      type: string
                      format: tenant-id
                    resourceID:
                      description: For `UserAssignedMSI`, in any resource group. CAPZ ignores it from v1.16.
                      type: string
                      format: word
                    clientSecret:
                      description: The Secret of a service principal.
                      type: object
                      properties:
                        name:
                          type: string
                          default: ''
                        namespace:
                          type: string
                          default: ''
                    certPath:
                      description: For `ServicePrincipalCertificate`, instead of `clientSecret`.
                      type: string
                      format: word
                    userAssignedIdentityCredentialsPath:
                      description: For `UserAssignedIdentityCredential`.
                      type: string
                      format: word
                    userAssignedIdentityCredentialsCloudType:
                      description: 'For `UserAssignedIdentityCredential`: `public`, `usgovernment` or `china`.'
                      type: string
                      format: word
                  additionalProperties: false
                  required:
                  - name
                  - namespace
                  - type
                description: One entry for each identity.
              onConflict:
                type: string
                enum:
                - Fail
                - Replace
                description: 'What to do about an identity or an `identityRef` of yours that differs. Default: `Fail`.'
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
