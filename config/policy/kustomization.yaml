resources: [modes.yaml]
