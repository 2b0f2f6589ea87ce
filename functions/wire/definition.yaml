apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: wire
spec:
  group: hcp-identity.io
  names:
    kind: AzureIdentityConfig
  description: Wires the Azure identities of HostedClusters into their control planes. Every key is optional until a cluster needs it.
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
        title: AzureIdentityConfig
        description: Wires the Azure identities of HostedClusters into their control planes. Every key is optional until a cluster needs it.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - AzureIdentityConfig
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
              keyVaultUserClientID:
                type: string
                format: client-id
                description: The client ID with which the CSI driver reads Key Vault. Needed for managed identities and certificates.
              images:
                type: object
                additionalProperties: false
                properties:
                  tokenMinter:
                    type: string
                    format: image
                    description: The release's `hypershift` image. Needed for workload identities.
                  kmsProvider:
                    type: string
                    format: image
                    description: The release's `azure-kms-encryption-provider` image. Needed for KMS.
                description: The images of the sidecars.
              nativeSidecars:
                type: boolean
                description: 'Run token minters as init containers with `restartPolicy: Always`. Default: as the cluster''s release does.'
              controlPlaneNamespace:
                type: string
                format: dns-label
                description: 'For one cluster. Default: `<namespace>-<name>`, with dots as hyphens.'
              target:
                type: string
                enum:
                - Management
                - Guest
                description: '`Guest` generates the credentials Secrets inside one hosted cluster instead. Default: `Management`.'
              absentWorkloads:
                type: string
                enum:
                - Skip
                - Fail
                - Patch
                description: 'What to do about a Deployment that is not in the input; `Patch` emits a partial one. Default: `Skip`.'
              onConflict:
                type: string
                enum:
                - Fail
                - Replace
                description: 'What to do about something of yours that differs from what would be written. Default: `Fail`.'
              authentication:
                type: string
                enum:
                - FromCluster
                - MSI
                description: '`MSI` has every component ask its node for tokens, whatever the cluster says. Default: `FromCluster`.'
              msi:
                type: object
                additionalProperties: false
                properties:
                  adapter:
                    type: object
                    additionalProperties: false
                    properties:
                      initImage:
                        type: string
                        format: image
                        description: The image of the init container `adapter-init`.
                      serverImage:
                        type: string
                        format: image
                        description: The image of the sidecar `adapter-server`.
                      credentialsSecret:
                        type: string
                        format: dns-subdomain
                        description: A Secret in the control-plane namespace, with AZURE_CLIENT_ID, AZURE_CLIENT_SECRET and AZURE_TENANT_ID.
                    required:
                    - initImage
                    - serverImage
                    - credentialsSecret
                    description: Containers that imitate a managed identity with a service principal.
                description: 'Settings for `authentication: MSI`.'
              setCloudName:
                type: boolean
                description: 'Name a sovereign cloud in the SecretProviderClasses, which HyperShift does not do. Default: false.'
                default: false
              kms:
                type: object
                additionalProperties: false
                properties:
                  privateRouterIP:
                    type: string
                    format: ip
                    description: 'Where a private vault is reached. Default: the `clusterIP` of the `private-router` Service in the input.'
                  promotedKeyVersion:
                    type: string
                    format: word
                    description: The version of the status's target key, once it may write. Until then it only reads.
                  retiredKeys:
                    type: array
                    items:
                      description: Either the three parts of a key, or `provider`.
                      type: object
                      properties:
                        keyVaultName:
                          description: The key's vault.
                          type: string
                          format: word
                        keyName:
                          description: The key's name.
                          type: string
                          format: word
                        keyVersion:
                          description: The key's version.
                          type: string
                          format: word
                        provider:
                          description: A provider's name in the encryption config, such as `azure-1a2b3c4d`, or a local type, such as `aescbc`.
                          type: string
                          format: word
                      additionalProperties: false
                    description: Keys under which no data is left, and which may therefore be dropped.
                description: Settings for one cluster's Azure KMS.
              workloads:
                type: array
                items:
                  type: object
                  properties:
                    role:
                      description: A key of the cluster's identity block, or `kms`.
                      type: string
                      enum:
                      - cloudProvider
                      - nodePoolManagement
                      - controlPlaneOperator
                      - imageRegistry
                      - ingress
                      - network
                      - disk
                      - file
                      - kms
                    name:
                      description: The Deployment's name, in the control-plane namespace.
                      type: string
                      format: dns-subdomain
                    container:
                      description: 'Default: the name that HyperShift uses, or else the only container.'
                      type: string
                      format: dns-label
                    kubeconfigVolume:
                      description: 'The volume from which the token minter takes its kubeconfig. Default: the one that HyperShift uses.'
                      type: string
                      format: dns-label
                    selector:
                      description: 'The Deployment''s `matchLabels`, for `absentWorkloads: Patch`.'
                      type: object
                      additionalProperties:
                        type: string
                      default: {}
                  additionalProperties: false
                  required:
                  - role
                  - name
                description: 'More Deployments to give a role''s identity to: a renamed one, or one of your own.'
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
