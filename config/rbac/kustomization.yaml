resources: [role.yaml, bindings.yaml]
