# The risk team's models.

apiVersion: v1
kind: ServiceAccount   # not KServe's, so not touched
metadata:
    name:   models
---
# Retrained every month.
apiVersion: "serving.kserve.io/v1beta1"
kind: InferenceService
metadata:
  name: churn # clients know this name
  annotations:
    # We have no Knative.
    serving.kserve.io/deploymentMode: RawDeployment
    serving.kserve.io/autoscalerClass: hpa # the default
    serving.kserve.io/metrics: cpu
    serving.kserve.io/targetUtilizationPercentage: "60"
    sidecar.istio.io/inject: "false"
spec:
  predictor:
    serviceAccount: models
    maxReplicas: 4
    model:
      storageUri: s3://models/churn/v7 # see the model card
      modelFormat: {name: sklearn}
      runtime: kserve-sklearnserver
      # Pinned after an outage.
      runtimeVersion: v0.15.0
      resources: &size
        limits: {memory: 1Gi}
      env:
        - name: PREDICT_PROBA
          value: "True"
  transformer:
    containers:
      - image: registry.example/prepare:3
        args: [--predictor_host, churn-predictor.risk, --fast]
        resources:
          <<: *size
          requests: {cpu: 100m}
# The end.
