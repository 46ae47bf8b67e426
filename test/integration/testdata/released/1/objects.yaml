# What users applied. Each service first served with /v1 in the place of /v2.
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}, secrets: [{name: store}], imagePullSecrets: [{name: pull}]}
---
apiVersion: v1
kind: Secret
metadata:
  name: store
  annotations:
    serving.kserve.io/s3-endpoint: store.example.test:9000
    serving.kserve.io/s3-usehttps: "0"
    serving.kserve.io/s3-cabundle-configmap: ca
stringData: {AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key, HF_TOKEN: token}
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata: {name: released-1}
spec:
  supportedModelFormats: [{name: released-1, version: "2", autoSelect: true, priority: 3}]
  containers:
    - image: registry.example/other:1
      command: [/salver/launcher, launch, serve]
      args: [--port=$(SALVER_PORT)]
---
apiVersion: serving.salver.dev/v1beta1
kind: ServingRuntime
metadata: {name: ours}
spec:
  supportedModelFormats: [{name: xgboost}]
  protocolVersions: [v1, v2, grpc-v1, grpc-v2]
  features: [logger, batcher, pvc]
  containers:
    - name: trees
      image: registry.example/trees:1
      imagePullPolicy: Always
      args: [--first]
      env: [{name: SALVER_TEMPLATE}, {name: AWS_REGION, value: us-east-1}]
      ports: [{name: h2c, containerPort: 7000, protocol: TCP}]
      readinessProbe: {httpGet: {path: /v2/health/ready, port: h2c}}
      resources: {requests: {cpu: 100m, memory: 4Gi}}
      securityContext: {readOnlyRootFilesystem: true}
---
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata: {name: plain}
spec:
  predictor:
    xgboost: {storageUri: s3://models/plain/v2}
---
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: plain-raw
  annotations: {serving.mode: raw}
spec:
  predictor:
    replicas: 2
    onnx: {storageUri: pvc://models/plain/v2}
---
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: canary
  labels: {networking.knative.dev/visibility: cluster-local}
  annotations:
    autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
    autoscaling.knative.dev/window: 30s
    serving.knative.dev/progress-deadline: 20m
spec:
  predictor:
    canaryTrafficPercent: 20
    minReplicas: 0
    maxReplicas: 4
    scaleMetric: rps
    scaleTarget: 50
    containerConcurrency: 8
    timeout: 30
    serviceAccountName: reader
    annotations: {serving.salver.dev/restarted-at: "2026-12-01T10:00:00Z"}
    logger: {url: "http://sink.example.test/$events", mode: request, metadataHeaders: [X-User]}
    batcher: {maxBatchSize: 64, maxLatency: 2}
    sklearn: {storageUri: s3://models/canary/v2, runtimeVersion: "7", protocolVersion: v2}
  transformer:
    serviceAccountName: reader
    python: {storageUri: hf://team/prepare/v2, protocolVersion: v1}
  explainer:
    containers: [{image: registry.example/explainer/v2, env: [{name: STORAGE_URI, value: pvc://models/explainer}]}]
---
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata:
  name: everything
  annotations: {serving.mode: " Raw", serving.kserve.io/storageSecretName: store}
spec:
  predictor:
    minReplicas: 2
    maxReplicas: 6
    scaleMetric: memory
    scaleTarget: 60
    timeout: 30
    progressDeadlineSeconds: 1800
    labels: {team: risk}
    annotations: {example.test/owner: risk}
    serviceAccountName: reader
    automountServiceAccountToken: true
    imagePullSecrets: [{name: pull}]
    nodeSelector: {pool: gpu}
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
    runtimeClassName: nvidia
    priorityClassName: high
    securityContext: {fsGroup: 2000}
    volumes: [{name: certs, secret: {secretName: certs}}, {name: scratch, emptyDir: {sizeLimit: 1.5Gi}}]
    batcher: {}
    model:
      modelFormat: {name: XGBoost}
      runtime: ours
      storageUri: s3://models/everything/v2
      args: [--second]
      env:
        - {name: AWS_REGION, value: eu-west-1}
        - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
      envFrom: [{configMapRef: {name: settings}, prefix: APP_}]
      resources:
        requests: {cpu: "0.5", ephemeral-storage: "1e9"}
        limits: {memory: 2Gi, nvidia.com/gpu: 1}
      livenessProbe: {grpc: {}}
      startupProbe: {failureThreshold: 60}
      securityContext: {runAsUser: 1000}
      volumeMounts: [{name: certs, mountPath: /certs, readOnly: true}, {name: scratch, mountPath: /tmp}]
  transformer:
    containers: [{name: mine, image: registry.example/transformer/v2, command: [run], ports: [{containerPort: 7000}]}]
  explainer:
    python: {storageUri: s3://models/explain/v2}
---
apiVersion: serving.salver.dev/v1beta1
kind: InferenceService
metadata: {name: other}
spec:
  predictor:
    serviceAccountName: reader
    model:
      modelFormat: {name: released-1, version: "2"}
      storageUri: oci://registry.example/models/v2
