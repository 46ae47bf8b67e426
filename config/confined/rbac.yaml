apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: salver-manager
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: salver-manager}
subjects:
  - {kind: ServiceAccount, name: salver-manager, namespace: salver-system}
---
# All that a confined manager may read outside its namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: salver-runtime-reader
rules:
  - {apiGroups: [serving.salver.dev], resources: [clusterservingruntimes], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: salver-runtime-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: salver-runtime-reader}
subjects:
  - {kind: ServiceAccount, name: salver-manager, namespace: salver-system}
