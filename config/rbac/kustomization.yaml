resources: [role.yaml, bindings.yaml, users.yaml]
