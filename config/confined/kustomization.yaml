# Salver, with a manager that sees only the namespace "default". For others, change the argument below, and
# have one RoleBinding for each.
resources:
  - ../default
  - rbac.yaml
labels:
  - pairs: {app.kubernetes.io/part-of: salver}
patches:
  - patch: |
      {$patch: delete, apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: salver-manager}}
  - target: {kind: Deployment, name: salver-manager}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --watch-namespaces=default}
