Deployment everything-explainer:
  selector:
    matchLabels:
      serving.salver.dev/component: explainer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/mode: raw
  template:
    metadata:
      labels:
        serving.salver.dev/component: explainer
        serving.salver.dev/inferenceservice: everything
        serving.salver.dev/mode: raw
        serving.salver.dev/template: 423d3d9986
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: SALVER_DRAIN_DELAY
          value: 2s
        - name: PORT
          value: "8080"
        - name: SALVER_MODEL_NAME
          value: everything
        - name: SALVER_MODEL_FORMAT
          value: explainer
        - name: SALVER_STORAGE_URI
          value: s3://models/explain/v2
        - name: SALVER_PORT
          value: "8080"
        - name: SALVER_PREDICTOR_HOST
          value: everything-predictor.released-1.svc.cluster.local
        - name: SALVER_TEMPLATE
          value: 423d3d9986
        - name: SALVER_NAMESPACE
          value: released-1
        - name: SALVER_COMPONENT
          value: explainer
        - name: AWS_CA_BUNDLE
          value: /etc/ssl/custom-certs/cabundle.crt
        - name: S3_ENDPOINT
          value: store.example.test:9000
        - name: S3_USE_HTTPS
          value: "0"
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              key: AWS_SECRET_ACCESS_KEY
              name: store
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              key: AWS_ACCESS_KEY_ID
              name: store
        image: dev.local/salver-python:local
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /v2/health/live
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        name: server
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /v2/health/ready
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 100m
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /mnt/models
          name: salver-model
        - mountPath: /tmp
          name: salver-tmp
        - mountPath: /etc/ssl/custom-certs
          name: salver-ca
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 307
      volumes:
      - emptyDir: {}
        name: salver-model
      - emptyDir: {}
        name: salver-tmp
      - configMap:
          defaultMode: 420
          name: ca
        name: salver-ca
Deployment everything-predictor:
  selector:
    matchLabels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/mode: raw
  template:
    metadata:
      annotations:
        example.test/owner: risk
      labels:
        serving.salver.dev/component: predictor
        serving.salver.dev/inferenceservice: everything
        serving.salver.dev/mode: raw
        serving.salver.dev/template: dd73c124ea
        team: risk
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
      automountServiceAccountToken: true
      containers:
      - args:
        - --first
        - --second
        env:
        - name: SALVER_DRAIN_DELAY
          value: 2s
        - name: PORT
          value: "7000"
        - name: SALVER_MODEL_NAME
          value: everything
        - name: SALVER_MODEL_FORMAT
          value: xgboost
        - name: SALVER_STORAGE_URI
          value: s3://models/everything/v2
        - name: SALVER_PORT
          value: "7000"
        - name: SALVER_TIMEOUT
          value: 30s
        - name: SALVER_MAX_BATCH_SIZE
          value: "32"
        - name: SALVER_TEMPLATE
          value: dd73c124ea
        - name: AWS_REGION
          value: eu-west-1
        - name: LIMIT
          valueFrom:
            resourceFieldRef:
              divisor: 1Mi
              resource: limits.memory
        - name: AWS_CA_BUNDLE
          value: /etc/ssl/custom-certs/cabundle.crt
        - name: S3_ENDPOINT
          value: store.example.test:9000
        - name: S3_USE_HTTPS
          value: "0"
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              key: AWS_SECRET_ACCESS_KEY
              name: store
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              key: AWS_ACCESS_KEY_ID
              name: store
        envFrom:
        - configMapRef:
            name: settings
          prefix: APP_
        image: registry.example/trees:1
        imagePullPolicy: Always
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 3
          grpc:
            port: 7000
            service: ""
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        name: trees
        ports:
        - containerPort: 7000
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /v2/health/ready
            port: 7000
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources:
          limits:
            memory: 2Gi
            nvidia.com/gpu: "1"
          requests:
            cpu: 500m
            ephemeral-storage: "1e9"
            memory: 2Gi
        securityContext:
          readOnlyRootFilesystem: true
          runAsUser: 1000
        startupProbe:
          failureThreshold: 60
          periodSeconds: 10
          successThreshold: 1
          tcpSocket:
            port: 7000
          timeoutSeconds: 1
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /certs
          name: certs
          readOnly: true
        - mountPath: /tmp
          name: scratch
        - mountPath: /mnt/models
          name: salver-model
        - mountPath: /etc/ssl/custom-certs
          name: salver-ca
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      imagePullSecrets:
      - name: pull
      nodeSelector:
        pool: gpu
      priorityClassName: high
      restartPolicy: Always
      runtimeClassName: nvidia
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 2000
      serviceAccount: reader
      serviceAccountName: reader
      terminationGracePeriodSeconds: 37
      tolerations:
      - effect: NoExecute
        key: nvidia.com/gpu
        operator: Exists
        tolerationSeconds: 60
      volumes:
      - name: certs
        secret:
          defaultMode: 420
          secretName: certs
      - emptyDir:
          sizeLimit: 1536Mi
        name: scratch
      - emptyDir: {}
        name: salver-model
      - configMap:
          defaultMode: 420
          name: ca
        name: salver-ca
Deployment everything-transformer:
  selector:
    matchLabels:
      serving.salver.dev/component: transformer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/mode: raw
  template:
    metadata:
      labels:
        serving.salver.dev/component: transformer
        serving.salver.dev/inferenceservice: everything
        serving.salver.dev/mode: raw
        serving.salver.dev/template: d2eb5037f1
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --model_name
        - everything
        - --predictor_host
        - everything-predictor.released-1.svc.cluster.local
        - --http_port
        - "7000"
        command:
        - run
        env:
        - name: PORT
          value: "7000"
        image: registry.example/transformer/v2
        imagePullPolicy: Always
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        name: mine
        ports:
        - containerPort: 7000
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          periodSeconds: 1
          successThreshold: 1
          tcpSocket:
            port: 7000
          timeoutSeconds: 5
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 307
Deployment plain-raw-predictor:
  selector:
    matchLabels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: plain-raw
      serving.salver.dev/mode: raw
  template:
    metadata:
      labels:
        serving.salver.dev/component: predictor
        serving.salver.dev/inferenceservice: plain-raw
        serving.salver.dev/mode: raw
        serving.salver.dev/template: db0671814c
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: SALVER_DRAIN_DELAY
          value: 2s
        - name: PORT
          value: "8080"
        - name: SALVER_MODEL_NAME
          value: plain-raw
        - name: SALVER_MODEL_FORMAT
          value: onnx
        - name: SALVER_STORAGE_URI
          value: pvc://models/plain/v2
        - name: SALVER_PORT
          value: "8080"
        - name: SALVER_TEMPLATE
          value: db0671814c
        - name: SALVER_NAMESPACE
          value: released-1
        - name: SALVER_COMPONENT
          value: predictor
        image: dev.local/salver-onnx:local
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /v2/health/live
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        name: server
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /v2/health/ready
            port: 8080
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /mnt/pvc
          name: salver-claim
          readOnly: true
        - mountPath: /mnt/models
          name: salver-model
        - mountPath: /tmp
          name: salver-tmp
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 307
      volumes:
      - name: salver-claim
        persistentVolumeClaim:
          claimName: models
          readOnly: true
      - emptyDir: {}
        name: salver-model
      - emptyDir: {}
        name: salver-tmp
Revision of canary-explainer at 100%:
  annotations:
    autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
    autoscaling.knative.dev/metric: concurrency
    autoscaling.knative.dev/min-scale: "1"
    autoscaling.knative.dev/window: 30s
    serving.knative.dev/no-gc: "true"
    serving.knative.dev/progress-deadline: 1200s
  labels:
    serving.salver.dev/component: explainer
    serving.salver.dev/inferenceservice: canary
    serving.salver.dev/mode: knative
    serving.salver.dev/template: 91fd220bec
  spec:
    automountServiceAccountToken: false
    containers:
    - args:
      - --model_name
      - canary
      - --predictor_host
      - canary-predictor.released-1.svc.cluster.local
      - --http_port
      - "8080"
      env:
      - name: STORAGE_URI
        value: /mnt/models
      image: registry.example/explainer/v2
      name: server
      ports:
      - containerPort: 8080
        name: http1
        protocol: TCP
      readinessProbe:
        tcpSocket:
          port: 8080
      resources: {}
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-claim
        readOnly: true
        subPath: explainer
    enableServiceLinks: false
    volumes:
    - name: salver-claim
      persistentVolumeClaim:
        claimName: models
        readOnly: true
Revision of canary-predictor at 20%:
  annotations:
    autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
    autoscaling.knative.dev/max-scale: "4"
    autoscaling.knative.dev/metric: rps
    autoscaling.knative.dev/min-scale: "0"
    autoscaling.knative.dev/target: "50"
    autoscaling.knative.dev/window: 30s
    serving.knative.dev/no-gc: "true"
    serving.knative.dev/progress-deadline: 1200s
    serving.salver.dev/restarted-at: "2026-12-01T10:00:00Z"
  labels:
    serving.salver.dev/component: predictor
    serving.salver.dev/inferenceservice: canary
    serving.salver.dev/mode: knative
    serving.salver.dev/template: 7050c6295b
  spec:
    automountServiceAccountToken: false
    containerConcurrency: 8
    containers:
    - env:
      - name: SALVER_MODEL_NAME
        value: canary
      - name: SALVER_MODEL_FORMAT
        value: sklearn
      - name: SALVER_STORAGE_URI
        value: s3://models/canary/v2
      - name: SALVER_PORT
        value: "8080"
      - name: SALVER_TIMEOUT
        value: 30s
      - name: SALVER_LOGGER_URL
        value: http://sink.example.test/$$events
      - name: SALVER_LOGGER_MODE
        value: request
      - name: SALVER_LOGGER_HEADERS
        value: X-User
      - name: SALVER_MAX_BATCH_SIZE
        value: "64"
      - name: SALVER_MAX_BATCH_LATENCY
        value: 2ms
      - name: SALVER_TEMPLATE
        value: 7050c6295b
      - name: SALVER_NAMESPACE
        value: released-1
      - name: SALVER_COMPONENT
        value: predictor
      - name: AWS_CA_BUNDLE
        value: /etc/ssl/custom-certs/cabundle.crt
      - name: S3_ENDPOINT
        value: store.example.test:9000
      - name: S3_USE_HTTPS
        value: "0"
      - name: AWS_SECRET_ACCESS_KEY
        valueFrom:
          secretKeyRef:
            key: AWS_SECRET_ACCESS_KEY
            name: store
      - name: AWS_ACCESS_KEY_ID
        valueFrom:
          secretKeyRef:
            key: AWS_ACCESS_KEY_ID
            name: store
      image: dev.local/salver-python:7
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /v2/health/live
          port: 8080
        timeoutSeconds: 5
      name: server
      ports:
      - containerPort: 8080
        name: h2c
        protocol: TCP
      readinessProbe:
        httpGet:
          path: /v2/health/ready
          port: 8080
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-model
      - mountPath: /tmp
        name: salver-tmp
      - mountPath: /etc/ssl/custom-certs
        name: salver-ca
        readOnly: true
    enableServiceLinks: false
    serviceAccountName: reader
    timeoutSeconds: 30
    volumes:
    - emptyDir: {}
      name: salver-model
    - emptyDir: {}
      name: salver-tmp
    - configMap:
        name: ca
      name: salver-ca
Revision of canary-predictor at 80%:
  annotations:
    autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
    autoscaling.knative.dev/max-scale: "4"
    autoscaling.knative.dev/metric: rps
    autoscaling.knative.dev/min-scale: "0"
    autoscaling.knative.dev/target: "50"
    autoscaling.knative.dev/window: 30s
    serving.knative.dev/no-gc: "true"
    serving.knative.dev/progress-deadline: 1200s
    serving.salver.dev/restarted-at: "2026-12-01T10:00:00Z"
  labels:
    serving.salver.dev/component: predictor
    serving.salver.dev/inferenceservice: canary
    serving.salver.dev/mode: knative
    serving.salver.dev/template: cd600ee41b
  spec:
    automountServiceAccountToken: false
    containerConcurrency: 8
    containers:
    - env:
      - name: SALVER_MODEL_NAME
        value: canary
      - name: SALVER_MODEL_FORMAT
        value: sklearn
      - name: SALVER_STORAGE_URI
        value: s3://models/canary/v1
      - name: SALVER_PORT
        value: "8080"
      - name: SALVER_TIMEOUT
        value: 30s
      - name: SALVER_LOGGER_URL
        value: http://sink.example.test/$$events
      - name: SALVER_LOGGER_MODE
        value: request
      - name: SALVER_LOGGER_HEADERS
        value: X-User
      - name: SALVER_MAX_BATCH_SIZE
        value: "64"
      - name: SALVER_MAX_BATCH_LATENCY
        value: 2ms
      - name: SALVER_TEMPLATE
        value: cd600ee41b
      - name: SALVER_NAMESPACE
        value: released-1
      - name: SALVER_COMPONENT
        value: predictor
      - name: AWS_CA_BUNDLE
        value: /etc/ssl/custom-certs/cabundle.crt
      - name: S3_ENDPOINT
        value: store.example.test:9000
      - name: S3_USE_HTTPS
        value: "0"
      - name: AWS_SECRET_ACCESS_KEY
        valueFrom:
          secretKeyRef:
            key: AWS_SECRET_ACCESS_KEY
            name: store
      - name: AWS_ACCESS_KEY_ID
        valueFrom:
          secretKeyRef:
            key: AWS_ACCESS_KEY_ID
            name: store
      image: dev.local/salver-python:7
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /v2/health/live
          port: 8080
        timeoutSeconds: 5
      name: server
      ports:
      - containerPort: 8080
        name: h2c
        protocol: TCP
      readinessProbe:
        httpGet:
          path: /v2/health/ready
          port: 8080
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-model
      - mountPath: /tmp
        name: salver-tmp
      - mountPath: /etc/ssl/custom-certs
        name: salver-ca
        readOnly: true
    enableServiceLinks: false
    serviceAccountName: reader
    timeoutSeconds: 30
    volumes:
    - emptyDir: {}
      name: salver-model
    - emptyDir: {}
      name: salver-tmp
    - configMap:
        name: ca
      name: salver-ca
Revision of canary-transformer at 100%:
  annotations:
    autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
    autoscaling.knative.dev/metric: concurrency
    autoscaling.knative.dev/min-scale: "1"
    autoscaling.knative.dev/window: 30s
    serving.knative.dev/no-gc: "true"
    serving.knative.dev/progress-deadline: 1200s
  labels:
    serving.salver.dev/component: transformer
    serving.salver.dev/inferenceservice: canary
    serving.salver.dev/mode: knative
    serving.salver.dev/template: 56b31722c7
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: SALVER_MODEL_NAME
        value: canary
      - name: SALVER_MODEL_FORMAT
        value: transformer
      - name: SALVER_STORAGE_URI
        value: hf://team/prepare/v2
      - name: SALVER_PORT
        value: "8080"
      - name: SALVER_PREDICTOR_HOST
        value: canary-predictor.released-1.svc.cluster.local
      - name: SALVER_PREDICTOR_PROTOCOL
        value: v1
      - name: SALVER_EXPLAINER_HOST
        value: canary-explainer.released-1.svc.cluster.local
      - name: SALVER_TEMPLATE
        value: 56b31722c7
      - name: SALVER_NAMESPACE
        value: released-1
      - name: SALVER_COMPONENT
        value: transformer
      - name: HF_TOKEN
        valueFrom:
          secretKeyRef:
            key: HF_TOKEN
            name: store
      image: dev.local/salver-python:local
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /v2/health/live
          port: 8080
        timeoutSeconds: 5
      name: server
      ports:
      - containerPort: 8080
        name: h2c
        protocol: TCP
      readinessProbe:
        httpGet:
          path: /v2/health/ready
          port: 8080
      resources:
        requests:
          cpu: 100m
          memory: 512Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-model
      - mountPath: /tmp
        name: salver-tmp
    enableServiceLinks: false
    serviceAccountName: reader
    volumes:
    - emptyDir: {}
      name: salver-model
    - emptyDir: {}
      name: salver-tmp
Revision of other-predictor at 100%:
  annotations:
    autoscaling.knative.dev/metric: concurrency
    autoscaling.knative.dev/min-scale: "1"
    serving.knative.dev/no-gc: "true"
  labels:
    serving.salver.dev/component: predictor
    serving.salver.dev/inferenceservice: other
    serving.salver.dev/mode: knative
    serving.salver.dev/template: 5e18b32ec8
  spec:
    automountServiceAccountToken: false
    containers:
    - args:
      - --port=$(SALVER_PORT)
      command:
      - /salver/launcher
      - launch
      - serve
      env:
      - name: SALVER_MODEL_NAME
        value: other
      - name: SALVER_MODEL_FORMAT
        value: released-1
      - name: SALVER_STORAGE_URI
        value: oci://registry.example/models/v2
      - name: SALVER_PORT
        value: "8080"
      - name: SALVER_PULL_SECRET_0
        valueFrom:
          secretKeyRef:
            key: .dockerconfigjson
            name: pull
            optional: true
      image: registry.example/other:1
      name: server
      ports:
      - containerPort: 8080
        name: http1
        protocol: TCP
      readinessProbe:
        tcpSocket:
          port: 8080
      resources: {}
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-model
      - mountPath: /tmp
        name: salver-tmp
    enableServiceLinks: false
    serviceAccountName: reader
    volumes:
    - emptyDir: {}
      name: salver-model
    - emptyDir: {}
      name: salver-tmp
Revision of plain-predictor at 100%:
  annotations:
    autoscaling.knative.dev/metric: concurrency
    autoscaling.knative.dev/min-scale: "1"
    serving.knative.dev/no-gc: "true"
  labels:
    serving.salver.dev/component: predictor
    serving.salver.dev/inferenceservice: plain
    serving.salver.dev/mode: knative
    serving.salver.dev/template: 3e5d0699fc
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: SALVER_MODEL_NAME
        value: plain
      - name: SALVER_MODEL_FORMAT
        value: xgboost
      - name: SALVER_STORAGE_URI
        value: s3://models/plain/v2
      - name: SALVER_PORT
        value: "8080"
      - name: SALVER_TEMPLATE
        value: 3e5d0699fc
      - name: SALVER_NAMESPACE
        value: released-1
      - name: SALVER_COMPONENT
        value: predictor
      image: dev.local/salver-trees:local
      livenessProbe:
        failureThreshold: 6
        httpGet:
          path: /v2/health/live
          port: 8080
        timeoutSeconds: 5
      name: server
      ports:
      - containerPort: 8080
        name: h2c
        protocol: TCP
      readinessProbe:
        httpGet:
          path: /v2/health/ready
          port: 8080
      resources:
        requests:
          cpu: 100m
          memory: 64Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /mnt/models
        name: salver-model
      - mountPath: /tmp
        name: salver-tmp
    enableServiceLinks: false
    volumes:
    - emptyDir: {}
      name: salver-model
    - emptyDir: {}
      name: salver-tmp
