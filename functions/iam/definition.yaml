apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: iam
spec:
  group: hcp-identity.io
  names:
    kind: AzureIAMConfig
  description: Generates the identities, federated credentials and role assignments of self-managed and ARO HCP clusters.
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
        image: registry.example.com/hcp-identity:0.2.0
    schema:
      openAPIV3Schema:
        title: AzureIAMConfig
        description: Generates the identities, federated credentials and role assignments of self-managed and ARO HCP clusters.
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
                description: The resource group in which the identities are created. Required, but for ARO HCP, where it defaults to the cluster's own. Like every name here, it may use `{name}`, `{namespace}`, `{infraID}`, `{resourceGroup}` and `{subscriptionID}` of the cluster.
              dnsZoneResourceGroup:
                type: string
                format: resource-group
                description: The DNS zone's resource group. Required while ingress is on, unless the cluster's `spec.dns` has a zone's ID.
              keyVaultResourceGroup:
                type: string
                format: resource-group
                description: The KMS vault's resource group. Required with KMS, except for Managed HSM. For ARO HCP it defaults to the cluster's own, and serves only where the input has no `Vault` object.
              previousKeyVaults:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: Its name, spelt as the cluster's key spelt it.
                      type: string
                      format: vault-name
                    resourceGroup:
                      description: 'Default: `keyVaultResourceGroup`.'
                      type: string
                      format: resource-group
                  additionalProperties: false
                  required:
                  - name
                description: Vaults that the KMS key has moved out of. The KMS identity keeps its role on them, to read the data there.
              subscriptionID:
                type: string
                format: subscription-id
                description: 'For ARO HCP: the cluster''s subscription, where no ID in the input gives it.'
              location:
                type: string
                format: location
                description: 'The region of the identities. Default: the cluster''s.'
              tags:
                type: object
                additionalProperties:
                  type: string
                description: Tags for each identity. A value may use the same variables as a name. An adopted identity keeps its other tags.
                default: {}
              names:
                type: object
                properties:
                  cloudProvider:
                    type: string
                    format: identity-name
                  nodePoolManagement:
                    type: string
                    format: identity-name
                  controlPlaneOperator:
                    type: string
                    format: identity-name
                  imageRegistry:
                    type: string
                    format: identity-name
                  ingress:
                    type: string
                    format: identity-name
                  network:
                    type: string
                    format: identity-name
                  disk:
                    type: string
                    format: identity-name
                  file:
                    type: string
                    format: identity-name
                  kms:
                    type: string
                    format: identity-name
                  dataPlaneDisk:
                    type: string
                    format: identity-name
                  dataPlaneFile:
                    type: string
                    format: identity-name
                  dataPlaneImageRegistry:
                    type: string
                    format: identity-name
                  service:
                    type: string
                    format: identity-name
                additionalProperties: false
                description: 'The name in Azure of a component''s identity. Default: as HyperShift''s CLI names it.'
              roles:
                type: object
                properties:
                  cloudProvider:
                    type: string
                    format: azure-role
                  nodePoolManagement:
                    type: string
                    format: azure-role
                  controlPlaneOperator:
                    type: string
                    format: azure-role
                  imageRegistry:
                    type: string
                    format: azure-role
                  ingress:
                    type: string
                    format: azure-role
                  network:
                    type: string
                    format: azure-role
                  disk:
                    type: string
                    format: azure-role
                  file:
                    type: string
                    format: azure-role
                  kms:
                    type: string
                    format: azure-role
                  dataPlaneDisk:
                    type: string
                    format: azure-role
                  dataPlaneFile:
                    type: string
                    format: azure-role
                  dataPlaneImageRegistry:
                    type: string
                    format: azure-role
                  service:
                    type: string
                    format: azure-role
                additionalProperties: false
                description: 'The role that a component gets at each of its scopes, by GUID or name. Default: what HyperShift''s CLI grants.'
              existing:
                type: object
                properties:
                  cloudProvider:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  nodePoolManagement:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  controlPlaneOperator:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  imageRegistry:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  ingress:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  network:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  disk:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  file:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  kms:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  dataPlaneDisk:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  dataPlaneFile:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  dataPlaneImageRegistry:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                  service:
                    type: object
                    additionalProperties: false
                    properties:
                      identity:
                        type: boolean
                        description: The identity is looked up by its name, and is neither created nor deleted.
                        default: false
                      credentials:
                        type: boolean
                        description: Its federated credentials are neither created nor deleted.
                        default: false
                      grants:
                        type: boolean
                        description: Its role assignments are neither created nor deleted.
                        default: false
                additionalProperties: false
                description: The parts of a component's Azure side that someone else makes.
              extraIdentities:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: Its name in Azure.
                      type: string
                      format: identity-name
                    serviceAccounts:
                      description: Who may sign in as it, each as `namespace/name`.
                      type: array
                      items:
                        type: string
                        format: service-account
                      default: []
                    issuer:
                      description: 'The issuer of their tokens. Default: the cluster''s.'
                      type: string
                      format: https-url
                    audience:
                      description: 'The audience of their tokens. Default: `api://AzureADTokenExchange`.'
                      type: string
                      format: word
                    grants:
                      type: array
                      items:
                        type: object
                        properties:
                          role:
                            description: A role's GUID or name.
                            type: string
                            format: azure-role
                          scope:
                            description: The resource ID of a subscription, a resource group or a resource.
                            type: string
                            format: scope
                        additionalProperties: false
                        required:
                        - role
                        - scope
                  additionalProperties: false
                  required:
                  - name
                description: More identities for each cluster, for workloads of your own.
              credentialFrom:
                type: object
                additionalProperties:
                  type: string
                  format: dns-subdomain
                description: 'For Azure Service Operator: by subscription ID, the Secret whose credential manages that subscription.'
                default: {}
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
              adopted:
                type: object
                additionalProperties:
                  type: object
                  additionalProperties: false
                  properties:
                    id:
                      type: string
                      format: identity-id
                      description: Its resource ID.
                    clientID:
                      type: string
                      format: client-id
                      description: Its client ID. It is an error if the cluster has another.
                    location:
                      type: string
                      format: location
                    tags:
                      type: object
                      additionalProperties:
                        type: string
                      default: {}
                    federatedCredentials:
                      type: object
                      additionalProperties:
                        type: string
                      description: The name of each federated credential that exists, by its subject.
                      default: {}
                    roleAssignments:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            description: The assignment's GUID.
                            type: string
                            format: guid
                          role:
                            description: A role's GUID or name.
                            type: string
                            format: azure-role
                          scope:
                            description: The resource ID that it is assigned on.
                            type: string
                            format: resource-id
                        additionalProperties: false
                        required:
                        - name
                        - role
                        - scope
                      description: The role assignments that exist.
                  required:
                  - id
                  - clientID
                  description: An identity as it exists in Azure.
                description: One cluster's identities as they exist in Azure, by component. `iam --azure DUMP --format config` writes this. A config with no other key but `clusterSelector` adds to the one that selects the cluster already.
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
