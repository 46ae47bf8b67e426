# A service gets this runtime only by naming it.
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  name: salver-tensorflow
  annotations:
    serving.salver.dev/libraries: >-
      python=3.12 tensorflow-cpu=2.19.1 pandas=3.0.6 scikit-learn=1.9.1 mlflow-skinny=3.10.1 uv=0.12.21
spec:
  supportedModelFormats:
    - {name: tensorflow}
    - {name: python}
    - {name: sklearn}
    - {name: mlflow}
    - {name: transformer}
    - {name: explainer}
    - {name: xgboost}
    - {name: lightgbm}
    - {name: salver}
  protocolVersions: [v1, v2, grpc-v2]
  features: [logger, batcher, pvc, multiModel, auth, graph]
  containers:
    - image: dev.local/salver-tensorflow:local
      env: # Salver fills these in
        - name: SALVER_TEMPLATE
        - name: SALVER_NAMESPACE
        - name: SALVER_COMPONENT
      ports:
        - {name: h2c, containerPort: 8080}
      readinessProbe:
        httpGet: {path: /v2/health/ready}
      livenessProbe:
        httpGet: {path: /v2/health/live}
        timeoutSeconds: 5
        failureThreshold: 6
      resources:
        requests: {cpu: 100m, memory: 1Gi}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
