apiVersion: config.kubernetes.io/v1alpha1
kind: KRMFunctionDefinition
metadata:
  name: bootstrap
spec:
  group: hcp-identity.io
  names:
    kind: BootstrapKubeconfigConfig
  description: Generates the Secret from which a machine controller takes the kubelet's bootstrap kubeconfig.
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
        title: BootstrapKubeconfigConfig
        description: Generates the Secret from which a machine controller takes the kubelet's bootstrap kubeconfig.
        type: object
        properties:
          apiVersion:
            type: string
            enum:
            - hcp-identity.io/v1
          kind:
            type: string
            enum:
            - BootstrapKubeconfigConfig
          metadata:
            type: object
          spec:
            type: object
            additionalProperties: false
            properties:
              source:
                type: object
                additionalProperties: false
                properties:
                  name:
                    type: string
                    format: dns-subdomain
                    description: The Secret's name.
                  namespace:
                    type: string
                    format: dns-label
                    description: The Secret's namespace, if it has one.
                required:
                - name
                description: A Secret in the input, with either `kubeconfig`, or `token` and `ca.crt`. Required.
              server:
                type: string
                format: https-url
                description: The API server's URL. Required with a token; replaces the server of a kubeconfig.
              target:
                type: object
                additionalProperties: false
                properties:
                  name:
                    type: string
                    format: dns-subdomain
                    description: 'Default: `kubeconfig-kubelet-secret`.'
                  namespace:
                    type: string
                    format: dns-label
                    description: 'Default: `openshift-machine-api`.'
                description: The Secret to generate.
              allowedSubjects:
                type: array
                items:
                  type: string
                  format: word
                description: Subjects to accept besides the node bootstrapper. An admin is never accepted.
                default: []
              onConflict:
                type: string
                enum:
                - Fail
                - Replace
                description: 'What to do about a target Secret of yours that differs. Default: `Fail`.'
          argsOneLiner:
            type: string
          argsFromFile:
            type: string
        required:
        - apiVersion
        - kind
        additionalProperties: false
