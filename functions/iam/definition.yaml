apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: iam
spec:
  group: hcp-identity.io
  names:
    kind: AzureIAMConfig
  description: Generates the identities, federated credentials and role assignments of self-managed clusters, for Azure Service Operator.
  publisher: hcp-identity
  tags:
  - azure
  - generator
  versions:
  - name: v1
    idempotent: true
    usage: README.md
    examples:
    - example
    license: Apache-2.0
    runtime:
      container:
        image: registry.example.com/hcp-identity:0.1.0
    schema:
      openAPIV3Schema:
        title: AzureIAMConfig
        description: Generates the identities, federated credentials and role assignments of self-managed clusters, for Azure Service Operator.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - AzureIAMConfig
          metadata:
            type: object
          spec:
            type: object
            additionalProperties: false
            properties:
              clusterSelector:
                type: object
                additionalProperties: false
                properties:
                  name:
                    type: string
                    description: The cluster's `metadata.name`.
                  namespace:
                    type: string
                    description: The cluster's `metadata.namespace`.
                  matchLabels:
                    type: object
                    additionalProperties:
                      type: string
                    description: Labels that the cluster must have.
                    default: {}
                description: Which clusters this is for. Every key that is given must match; with none, all do.
              identityResourceGroup:
                type: string
                format: resource-group
                description: The resource group in which the identities are created. Required.
              dnsZoneResourceGroup:
                type: string
                format: resource-group
                description: The DNS zone's resource group. Required while ingress is on.
              keyVaultResourceGroup:
                type: string
                format: resource-group
                description: The KMS vault's resource group. Required with KMS, except for Managed HSM.
              namespace:
                type: string
                format: dns-label
                description: 'The namespace of the generated objects. Default: the cluster''s.'
              onDelete:
                type: string
                enum:
                - Detach
                - Delete
                description: 'What becomes of an Azure resource when its object is deleted. Default: `Detach`.'
              onConflict:
                type: string
                enum:
                - Fail
                - Replace
                description: 'What to do about something of yours that differs from what would be written. Default: `Fail`.'
              clientIDsFrom:
                type: object
                additionalProperties: false
                properties:
                  exported:
                    type: boolean
                    description: Read the ConfigMaps that Azure Service Operator exports for the generated identities.
                    default: false
                  configMap:
                    type: string
                    format: dns-subdomain
                    description: Read `workload-identities.json`, as HyperShift's CLI writes it, from the ConfigMap of this name. For one cluster.
                description: Fill in the cluster's client IDs from ConfigMaps in the input. Give one of the two keys.
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
