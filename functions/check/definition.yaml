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
              acceptedAccess:
                type: object
                additionalProperties: false
                properties:
                  roleAssignments:
                    type: array
                    items:
                      type: object
                      properties:
                        identity:
                          description: The identity's name in Azure.
                          type: string
                        role:
                          description: A role's GUID or name.
                          type: string
                          format: azure-role
                        scope:
                          description: The resource ID that it is assigned on.
                          type: string
                      additionalProperties: false
                      required:
                      - identity
                      - role
                      - scope
                  federatedCredentials:
                    type: array
                    items:
                      type: object
                      properties:
                        identity:
                          description: The identity's name in Azure.
                          type: string
                        issuer:
                          type: string
                        subject:
                          type: string
                      additionalProperties: false
                      required:
                      - identity
                      - issuer
                      - subject
                  accessPolicies:
                    type: array
                    items:
                      type: object
                      properties:
                        identity:
                          description: The identity's name in Azure.
                          type: string
                        vault:
                          description: The vault's name.
                          type: string
                      additionalProperties: false
                      required:
                      - identity
                      - vault
                  identities:
                    type: array
                    items:
                      type: string
                    description: The names of identities that no cluster of the input uses.
                    default: []
                description: Access that no manifest asks for and that is meant, so that `verify --azure` does not warn of it. In each value but a role, `*` stands for any text.
              approvedChanges:
                type: array
                items:
                  type: string
                description: The IDs of planned changes, as `check` and `diff` print them. Each passes exactly that change.
                default: []
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
