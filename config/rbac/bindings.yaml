apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: salver-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: salver-manager}
subjects:
  - {kind: ServiceAccount, name: salver-manager, namespace: salver-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: salver-leader-election
  namespace: salver-system
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [salver-manager], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: salver-leader-election
  namespace: salver-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: salver-leader-election}
subjects:
  - {kind: ServiceAccount, name: salver-manager, namespace: salver-system}
