# Apply this over churn.yaml: 20% of requests go to the new model, and the rest stay with the old.
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: churn
spec:
  predictor:
    minReplicas: 0
    canaryTrafficPercent: 20
    model:
      modelFormat: {name: xgboost}
      storageUri: s3://models/churn/v2
      envFrom:
        - secretRef: {name: s3-credentials}
