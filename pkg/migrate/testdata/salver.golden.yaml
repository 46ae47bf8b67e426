# The risk team's models.

apiVersion: v1
kind: ServiceAccount   # not KServe's, so not touched
metadata:
    name:   models
---
# Retrained every month.
apiVersion: "serving.salver.dev/v1beta1"
kind: InferenceService
metadata:
  name: churn-salver # clients know this name
  annotations:
    # We have no Knative.
    serving.mode: raw
    # On "serving.kserve.io/autoscalerClass", which is gone:
    # the default
    sidecar.istio.io/inject: "false"
spec:
  predictor:
    serviceAccountName: models
    maxReplicas: 4
    model:
      storageUri: s3://models/churn/v7 # see the model card
      modelFormat: {name: sklearn}
      runtime: salver-python
      # On "runtimeVersion", which is gone:
      # Pinned after an outage.
      resources:
        limits: {memory: 1Gi}
      args:
        - --output=predict_proba
        - --name=churn
    scaleMetric: cpu
    scaleTarget: 60
    annotations:
      sidecar.istio.io/inject: "false"
  transformer:
    containers:
      - image: registry.example/prepare:3
        args: [--fast, --model_name, churn]
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 100m}
    scaleMetric: cpu
    scaleTarget: 60
    annotations:
      sidecar.istio.io/inject: "false"
# The end.
