apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: guard
spec:
  group: hcp-identity.io
  names:
    kind: AzureClusterGuard
  description: Generates admission policies that refuse an unsafe change of keys, and the deletion of a cluster that is not marked.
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
        title: AzureClusterGuard
        description: Generates admission policies that refuse an unsafe change of keys, and the deletion of a cluster that is not marked.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - AzureClusterGuard
          metadata:
            type: object
          spec:
            type: object
            additionalProperties: false
            properties:
              action:
                type: string
                enum:
                - Deny
                - Warn
                description: 'What the API server does with such a request. `Warn` lets it pass, to try the policies out. Default: `Deny`.'
                default: Deny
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
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
