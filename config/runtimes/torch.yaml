# A service gets this runtime only by naming it.
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  name: salver-torch
  annotations:
    serving.salver.dev/libraries: >-
      python=3.12 pytorch-cpu=2.13.0 transformers=5.17.0 pandas=3.0.6 scikit-learn=1.9.1 uv=0.12.21
      sentence-transformers=6.3.0 onnxruntime=1.24.2 mlflow-skinny=3.10.1
spec:
  supportedModelFormats:
    - {name: pytorch}
    - {name: huggingface}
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
    - image: dev.local/salver-torch:local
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
