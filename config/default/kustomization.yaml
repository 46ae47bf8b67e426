# On a new cluster apply ../crd first: the runtimes are of a kind that it defines.
resources:
  - ../crd
  - ../manager
  - ../rbac
  - ../policy
  - ../runtimes
labels:
  - pairs: {app.kubernetes.io/part-of: salver}
