# Kubernetes adds these rules to its own roles view, edit and admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: salver-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [serving.salver.dev]
    resources: [inferenceservices, inferenceservices/status, inferenceservices/scale, servingruntimes, clusterservingruntimes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: salver-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [serving.salver.dev]
    resources: [inferenceservices, inferenceservices/scale, servingruntimes]
    verbs: [create, update, patch, delete, deletecollection]
