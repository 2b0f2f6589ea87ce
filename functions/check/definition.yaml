apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: check
spec:
  group: hcp-identity.io
  names:
    kind: AzureIdentityCheck
  description: Reports what the API server or Azure would refuse, or what would break later. Changes nothing.
  publisher: hcp-identity
  tags:
  - azure
  - validator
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
        title: AzureIdentityCheck
        description: Reports what the API server or Azure would refuse, or what would break later. Changes nothing.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - AzureIdentityCheck
          metadata:
            type: object
          spec:
            type: object
            additionalProperties: false
            properties:
              rules:
                type: object
                additionalProperties:
                  type: string
                  enum:
                  - ignore
                  - info
                  - warning
                  - error
                description: Severities by rule ID.
              denyWarnings:
                type: boolean
                description: 'Report every warning as an error. Default: false.'
                default: false
              environments:
                type: array
                items:
                  type: string
                description: 'Patterns for the folders that are deployed, such as `clusters/*`. Default: they are found.'
                default: []
              exclude:
                type: array
                items:
                  type: string
                description: Patterns for files and folders that are left out, such as `charts/vendor/**`.
                default: []
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
