# A LightGBM model as a plain Deployment and Service. It needs no Knative.
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: spend
  annotations:
    serving.mode: raw
spec:
  predictor:
    lightgbm:
      storageUri: s3://models/spend/v1
      envFrom:
        - secretRef: {name: s3-credentials}
