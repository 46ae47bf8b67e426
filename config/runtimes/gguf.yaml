# llama.cpp's own llama-server, behind the launcher.
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  name: salver-gguf
  annotations:
    serving.salver.dev/libraries: llama.cpp=9222
spec:
  supportedModelFormats:
    - {name: gguf, autoSelect: true, priority: 1}
  features: [pvc]
  containers:
    - image: dev.local/salver-gguf:local
      # A service's own args follow these, and llama-server takes the last of a flag.
      args:
        - --model
        - $(SALVER_GGUF_FILE)
        - --alias
        - $(SALVER_MODEL_NAME)
        - --port
        - $(SALVER_PORT)
        - --threads
        - $(SALVER_CPUS)
        - --offline
        - --no-ui
        # /slots would show one caller's settings to another.
        - --no-slots
        - --metrics
      env:
        - {name: LLAMA_ARG_HOST, value: 0.0.0.0}
        # By default it takes the model's whole context, and 8 GiB for old prompts.
        - {name: LLAMA_ARG_CTX_SIZE, value: "8192"}
        - {name: LLAMA_ARG_CACHE_RAM, value: "256"}
        # It would cut its streams short on SIGTERM.
        - {name: SALVER_LAUNCH_DRAIN, value: "true"}
      readinessProbe:
        httpGet: {path: /health}
      resources:
        requests: {cpu: 100m, memory: 1Gi}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
