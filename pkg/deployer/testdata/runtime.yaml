supportedModelFormats: [{name: xgboost, autoSelect: true}]
containers:
  - image: dev.local/trees:1
    args: [--first]
    ports: [{name: h2c, containerPort: 8080}]
    readinessProbe: {httpGet: {path: /v2/health/ready}}
    resources: {requests: {cpu: 100m}}
    securityContext: {readOnlyRootFilesystem: true}
