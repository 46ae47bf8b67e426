# An XGBoost model on Knative. With minReplicas 0 it sleeps when idle.
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: churn
spec:
  predictor:
    minReplicas: 0
    model:
      modelFormat: {name: xgboost}
      storageUri: s3://models/churn/v1
      envFrom:
        - secretRef: {name: s3-credentials}
