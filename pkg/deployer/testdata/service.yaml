# Every field that both modes take.
metadata:
  name: churn
  namespace: team
spec:
  predictor:
    minReplicas: 2
    maxReplicas: 6
    scaleTarget: 60
    timeout: 30
    progressDeadlineSeconds: 1800
    labels: {team: risk}
    annotations: {example.test/owner: risk}
    serviceAccountName: reader
    automountServiceAccountToken: true
    imagePullSecrets: [{name: pull}]
    nodeSelector: {pool: gpu}
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
    runtimeClassName: nvidia
    priorityClassName: high
    securityContext: {fsGroup: 2000}
    volumes: [{name: certs, secret: {secretName: certs}}]
    model:
      modelFormat: {name: xgboost}
      storageUri: s3://models/churn/v2
      args: [--second]
      env: [{name: AWS_REGION, value: eu-west-1}]
      envFrom: [{secretRef: {name: s3}}]
      resources:
        limits: {memory: 2Gi, nvidia.com/gpu: 1}
      volumeMounts: [{name: certs, mountPath: /certs}]
