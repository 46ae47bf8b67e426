resources: [trees.yaml]
