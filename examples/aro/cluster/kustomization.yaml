resources: [cluster.yaml]
transformers: [iam.yaml]
