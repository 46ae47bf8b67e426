# PyTorch, TensorFlow and transformers are not in the image. salver-torch and salver-tensorflow have them.
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  name: salver-python
  annotations:
    serving.salver.dev/libraries: >-
      python=3.12 numpy=2.5.4 pandas=3.0.6 scikit-learn=1.9.1 xgboost=3.4.2 lightgbm=4.7.0 skops=0.13.0
      catboost=1.2.10 onnxruntime-cpp=1.24.2 onnxruntime=1.24.2 tokenizers=0.23.3 mlflow-skinny=3.10.1 uv=0.12.21
spec:
  supportedModelFormats:
    - {name: sklearn, autoSelect: true, priority: 1}
    - {name: catboost, autoSelect: true, priority: 1}
    - {name: mlflow, autoSelect: true, priority: 1}
    - {name: python, autoSelect: true, priority: 1}
    - {name: pytorch, autoSelect: true, priority: 1}
    - {name: tensorflow, autoSelect: true, priority: 1}
    - {name: huggingface, autoSelect: true, priority: 1}
    - {name: transformer, autoSelect: true, priority: 1}
    - {name: explainer, autoSelect: true, priority: 1}
    # These are for a graph, and for a service that names this runtime.
    - {name: xgboost}
    - {name: lightgbm}
    - {name: salver}
    - {name: onnx}
  protocolVersions: [v1, v2, grpc-v2]
  features: [logger, batcher, pvc, multiModel, auth, graph]
  containers:
    - image: dev.local/salver-python:local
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
        requests: {cpu: 100m, memory: 512Mi}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
