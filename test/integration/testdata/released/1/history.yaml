- data:
    formatVersion: 1
    spec:
      containers:
      - env:
        - name: STORAGE_URI
          value: pvc://models/explainer
        image: registry.example/explainer/v2
    template:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
      hash: 91fd220bec
      progressDeadlineSeconds: 1200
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
  metadata:
    labels:
      serving.salver.dev/component: explainer
      serving.salver.dev/inferenceservice: canary
      serving.salver.dev/template: 91fd220bec
    name: canary-explainer-91fd220bec
  revision: 2
- data:
    formatVersion: 1
    spec:
      containers:
      - env:
        - name: STORAGE_URI
          value: pvc://models/explainer
        image: registry.example/explainer/v1
    template:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
      hash: be3834c3d9
      progressDeadlineSeconds: 1200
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
          image: registry.example/explainer/v1
          name: server
          ports:
          - containerPort: 8080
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
  metadata:
    labels:
      serving.salver.dev/component: explainer
      serving.salver.dev/inferenceservice: canary
      serving.salver.dev/template: be3834c3d9
    name: canary-explainer-be3834c3d9
  revision: 1
- data:
    formatVersion: 1
    spec:
      annotations:
        serving.salver.dev/restarted-at: "2026-12-01T10:00:00Z"
      batcher:
        maxBatchSize: 64
        maxLatency: 2
      containerConcurrency: 8
      logger:
        metadataHeaders:
        - X-User
        mode: request
        url: http://sink.example.test/$events
      serviceAccountName: reader
      sklearn:
        protocolVersion: v2
        runtimeVersion: "7"
        storageUri: s3://models/canary/v1
      timeout: 30
    template:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
        serving.salver.dev/restarted-at: "2026-12-01T10:00:00Z"
      containerConcurrency: 8
      hash: cd600ee41b
      progressDeadlineSeconds: 1200
      runtime: salver-python
      spec:
        automountServiceAccountToken: false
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
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
        volumes:
        - emptyDir: {}
          name: salver-model
        - emptyDir: {}
          name: salver-tmp
        - configMap:
            name: ca
          name: salver-ca
      timeoutSeconds: 30
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: canary
      serving.salver.dev/template: cd600ee41b
    name: canary-predictor-cd600ee41b
  revision: 1
- data:
    formatVersion: 1
    spec:
      python:
        protocolVersion: v1
        storageUri: hf://team/prepare/v1
      serviceAccountName: reader
    template:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
      hash: 049f40d1a9
      progressDeadlineSeconds: 1200
      runtime: salver-python
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: SALVER_MODEL_NAME
            value: canary
          - name: SALVER_MODEL_FORMAT
            value: transformer
          - name: SALVER_STORAGE_URI
            value: hf://team/prepare/v1
          - name: SALVER_PORT
            value: "8080"
          - name: SALVER_PREDICTOR_HOST
            value: canary-predictor.released-1.svc.cluster.local
          - name: SALVER_PREDICTOR_PROTOCOL
            value: v1
          - name: SALVER_EXPLAINER_HOST
            value: canary-explainer.released-1.svc.cluster.local
          - name: SALVER_TEMPLATE
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
  metadata:
    labels:
      serving.salver.dev/component: transformer
      serving.salver.dev/inferenceservice: canary
      serving.salver.dev/template: 049f40d1a9
    name: canary-transformer-049f40d1a9
  revision: 1
- data:
    formatVersion: 1
    spec:
      python:
        protocolVersion: v1
        storageUri: hf://team/prepare/v2
      serviceAccountName: reader
    template:
      annotations:
        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
      hash: 56b31722c7
      progressDeadlineSeconds: 1200
      runtime: salver-python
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
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
  metadata:
    labels:
      serving.salver.dev/component: transformer
      serving.salver.dev/inferenceservice: canary
      serving.salver.dev/template: 56b31722c7
    name: canary-transformer-56b31722c7
  revision: 2
- data:
    formatVersion: 1
    spec:
      python:
        storageUri: s3://models/explain/v2
    template:
      hash: 423d3d9986
      runtime: salver-python
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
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
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
        volumes:
        - emptyDir: {}
          name: salver-model
        - emptyDir: {}
          name: salver-tmp
        - configMap:
            name: ca
          name: salver-ca
  metadata:
    labels:
      serving.salver.dev/component: explainer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: 423d3d9986
    name: everything-explainer-423d3d9986
  revision: 2
- data:
    formatVersion: 1
    spec:
      python:
        storageUri: s3://models/explain/v1
    template:
      hash: 554a0105de
      runtime: salver-python
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: SALVER_MODEL_NAME
            value: everything
          - name: SALVER_MODEL_FORMAT
            value: explainer
          - name: SALVER_STORAGE_URI
            value: s3://models/explain/v1
          - name: SALVER_PORT
            value: "8080"
          - name: SALVER_PREDICTOR_HOST
            value: everything-predictor.released-1.svc.cluster.local
          - name: SALVER_TEMPLATE
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
        volumes:
        - emptyDir: {}
          name: salver-model
        - emptyDir: {}
          name: salver-tmp
        - configMap:
            name: ca
          name: salver-ca
  metadata:
    labels:
      serving.salver.dev/component: explainer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: 554a0105de
    name: everything-explainer-554a0105de
  revision: 1
- data:
    formatVersion: 1
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
      annotations:
        example.test/owner: risk
      automountServiceAccountToken: true
      batcher: {}
      imagePullSecrets:
      - name: pull
      labels:
        team: risk
      model:
        args:
        - --second
        env:
        - name: AWS_REGION
          value: eu-west-1
        - name: LIMIT
          valueFrom:
            resourceFieldRef:
              divisor: 1Mi
              resource: limits.memory
        envFrom:
        - configMapRef:
            name: settings
          prefix: APP_
        livenessProbe:
          grpc: {}
        modelFormat:
          name: XGBoost
        resources:
          limits:
            memory: 2Gi
            nvidia.com/gpu: "1"
          requests:
            cpu: 500m
            ephemeral-storage: "1e9"
        runtime: ours
        securityContext:
          runAsUser: 1000
        startupProbe:
          failureThreshold: 60
        storageUri: s3://models/everything/v1
        volumeMounts:
        - mountPath: /certs
          name: certs
          readOnly: true
        - mountPath: /tmp
          name: scratch
      nodeSelector:
        pool: gpu
      priorityClassName: high
      progressDeadlineSeconds: 1800
      runtimeClassName: nvidia
      securityContext:
        fsGroup: 2000
      serviceAccountName: reader
      timeout: 30
      tolerations:
      - effect: NoExecute
        key: nvidia.com/gpu
        operator: Exists
        tolerationSeconds: 60
      volumes:
      - name: certs
        secret:
          secretName: certs
      - emptyDir:
          sizeLimit: 1.5Gi
        name: scratch
    template:
      annotations:
        example.test/owner: risk
      hash: 305e627329
      labels:
        team: risk
      progressDeadlineSeconds: 1800
      runtime: ours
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
          - name: SALVER_MODEL_NAME
            value: everything
          - name: SALVER_MODEL_FORMAT
            value: xgboost
          - name: SALVER_STORAGE_URI
            value: s3://models/everything/v1
          - name: SALVER_PORT
            value: "7000"
          - name: SALVER_TIMEOUT
            value: 30s
          - name: SALVER_MAX_BATCH_SIZE
            value: "32"
          - name: SALVER_TEMPLATE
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
          livenessProbe:
            grpc:
              port: 7000
              service: null
          name: trees
          ports:
          - containerPort: 7000
            name: h2c
          readinessProbe:
            httpGet:
              path: /v1/health/ready
              port: 7000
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
            tcpSocket:
              port: 7000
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
        enableServiceLinks: false
        imagePullSecrets:
        - name: pull
        nodeSelector:
          pool: gpu
        priorityClassName: high
        runtimeClassName: nvidia
        securityContext:
          fsGroup: 2000
        serviceAccountName: reader
        tolerations:
        - effect: NoExecute
          key: nvidia.com/gpu
          operator: Exists
          tolerationSeconds: 60
        volumes:
        - name: certs
          secret:
            secretName: certs
        - emptyDir:
            sizeLimit: 1536Mi
          name: scratch
        - emptyDir: {}
          name: salver-model
        - configMap:
            name: ca
          name: salver-ca
      timeoutSeconds: 30
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: 305e627329
    name: everything-predictor-305e627329
  revision: 1
- data:
    formatVersion: 1
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
      annotations:
        example.test/owner: risk
      automountServiceAccountToken: true
      batcher: {}
      imagePullSecrets:
      - name: pull
      labels:
        team: risk
      model:
        args:
        - --second
        env:
        - name: AWS_REGION
          value: eu-west-1
        - name: LIMIT
          valueFrom:
            resourceFieldRef:
              divisor: 1Mi
              resource: limits.memory
        envFrom:
        - configMapRef:
            name: settings
          prefix: APP_
        livenessProbe:
          grpc: {}
        modelFormat:
          name: XGBoost
        resources:
          limits:
            memory: 2Gi
            nvidia.com/gpu: "1"
          requests:
            cpu: 500m
            ephemeral-storage: "1e9"
        runtime: ours
        securityContext:
          runAsUser: 1000
        startupProbe:
          failureThreshold: 60
        storageUri: s3://models/everything/v2
        volumeMounts:
        - mountPath: /certs
          name: certs
          readOnly: true
        - mountPath: /tmp
          name: scratch
      nodeSelector:
        pool: gpu
      priorityClassName: high
      progressDeadlineSeconds: 1800
      runtimeClassName: nvidia
      securityContext:
        fsGroup: 2000
      serviceAccountName: reader
      timeout: 30
      tolerations:
      - effect: NoExecute
        key: nvidia.com/gpu
        operator: Exists
        tolerationSeconds: 60
      volumes:
      - name: certs
        secret:
          secretName: certs
      - emptyDir:
          sizeLimit: 1.5Gi
        name: scratch
    template:
      annotations:
        example.test/owner: risk
      hash: dd73c124ea
      labels:
        team: risk
      progressDeadlineSeconds: 1800
      runtime: ours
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
          livenessProbe:
            grpc:
              port: 7000
              service: null
          name: trees
          ports:
          - containerPort: 7000
            name: h2c
          readinessProbe:
            httpGet:
              path: /v2/health/ready
              port: 7000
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
            tcpSocket:
              port: 7000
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
        enableServiceLinks: false
        imagePullSecrets:
        - name: pull
        nodeSelector:
          pool: gpu
        priorityClassName: high
        runtimeClassName: nvidia
        securityContext:
          fsGroup: 2000
        serviceAccountName: reader
        tolerations:
        - effect: NoExecute
          key: nvidia.com/gpu
          operator: Exists
          tolerationSeconds: 60
        volumes:
        - name: certs
          secret:
            secretName: certs
        - emptyDir:
            sizeLimit: 1536Mi
          name: scratch
        - emptyDir: {}
          name: salver-model
        - configMap:
            name: ca
          name: salver-ca
      timeoutSeconds: 30
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: dd73c124ea
    name: everything-predictor-dd73c124ea
  revision: 2
- data:
    formatVersion: 1
    spec:
      containers:
      - command:
        - run
        image: registry.example/transformer/v2
        name: mine
        ports:
        - containerPort: 7000
    template:
      hash: d2eb5037f1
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
          image: registry.example/transformer/v2
          name: mine
          ports:
          - containerPort: 7000
          readinessProbe:
            tcpSocket:
              port: 7000
          resources: {}
        enableServiceLinks: false
  metadata:
    labels:
      serving.salver.dev/component: transformer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: d2eb5037f1
    name: everything-transformer-d2eb5037f1
  revision: 2
- data:
    formatVersion: 1
    spec:
      containers:
      - command:
        - run
        image: registry.example/transformer/v1
        name: mine
        ports:
        - containerPort: 7000
    template:
      hash: f49cca7c99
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
          image: registry.example/transformer/v1
          name: mine
          ports:
          - containerPort: 7000
          readinessProbe:
            tcpSocket:
              port: 7000
          resources: {}
        enableServiceLinks: false
  metadata:
    labels:
      serving.salver.dev/component: transformer
      serving.salver.dev/inferenceservice: everything
      serving.salver.dev/template: f49cca7c99
    name: everything-transformer-f49cca7c99
  revision: 1
- data:
    formatVersion: 1
    spec:
      model:
        modelFormat:
          name: released-1
          version: "2"
        storageUri: oci://registry.example/models/v1
      serviceAccountName: reader
    template:
      hash: 0867204b03
      runtime: released-1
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
            value: oci://registry.example/models/v1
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
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: other
      serving.salver.dev/template: 0867204b03
    name: other-predictor-0867204b03
  revision: 1
- data:
    formatVersion: 1
    spec:
      model:
        modelFormat:
          name: released-1
          version: "2"
        storageUri: oci://registry.example/models/v2
      serviceAccountName: reader
    template:
      hash: 5e18b32ec8
      runtime: released-1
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
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: other
      serving.salver.dev/template: 5e18b32ec8
    name: other-predictor-5e18b32ec8
  revision: 2
- data:
    formatVersion: 1
    spec:
      xgboost:
        storageUri: s3://models/plain/v1
    template:
      hash: 189ff4a0c7
      runtime: salver-trees
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: SALVER_MODEL_NAME
            value: plain
          - name: SALVER_MODEL_FORMAT
            value: xgboost
          - name: SALVER_STORAGE_URI
            value: s3://models/plain/v1
          - name: SALVER_PORT
            value: "8080"
          - name: SALVER_TEMPLATE
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: plain
      serving.salver.dev/template: 189ff4a0c7
    name: plain-predictor-189ff4a0c7
  revision: 1
- data:
    formatVersion: 1
    spec:
      xgboost:
        storageUri: s3://models/plain/v2
    template:
      hash: 3e5d0699fc
      runtime: salver-trees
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
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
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
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: plain
      serving.salver.dev/template: 3e5d0699fc
    name: plain-predictor-3e5d0699fc
  revision: 2
- data:
    formatVersion: 1
    spec:
      onnx:
        storageUri: pvc://models/plain/v1
    template:
      hash: 14525066ed
      runtime: salver-onnx
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: SALVER_MODEL_NAME
            value: plain-raw
          - name: SALVER_MODEL_FORMAT
            value: onnx
          - name: SALVER_STORAGE_URI
            value: pvc://models/plain/v1
          - name: SALVER_PORT
            value: "8080"
          - name: SALVER_TEMPLATE
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
          image: dev.local/salver-onnx:local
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
          readinessProbe:
            httpGet:
              path: /v2/health/ready
              port: 8080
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
          volumeMounts:
          - mountPath: /mnt/pvc
            name: salver-claim
            readOnly: true
          - mountPath: /mnt/models
            name: salver-model
          - mountPath: /tmp
            name: salver-tmp
        enableServiceLinks: false
        volumes:
        - name: salver-claim
          persistentVolumeClaim:
            claimName: models
            readOnly: true
        - emptyDir: {}
          name: salver-model
        - emptyDir: {}
          name: salver-tmp
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: plain-raw
      serving.salver.dev/template: 14525066ed
    name: plain-raw-predictor-14525066ed
  revision: 1
- data:
    formatVersion: 1
    spec:
      onnx:
        storageUri: pvc://models/plain/v2
    template:
      hash: db0671814c
      runtime: salver-onnx
      spec:
        automountServiceAccountToken: false
        containers:
        - env:
          - name: SALVER_MODEL_NAME
            value: plain-raw
          - name: SALVER_MODEL_FORMAT
            value: onnx
          - name: SALVER_STORAGE_URI
            value: pvc://models/plain/v2
          - name: SALVER_PORT
            value: "8080"
          - name: SALVER_TEMPLATE
          - name: SALVER_NAMESPACE
          - name: SALVER_COMPONENT
          image: dev.local/salver-onnx:local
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
          readinessProbe:
            httpGet:
              path: /v2/health/ready
              port: 8080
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
          volumeMounts:
          - mountPath: /mnt/pvc
            name: salver-claim
            readOnly: true
          - mountPath: /mnt/models
            name: salver-model
          - mountPath: /tmp
            name: salver-tmp
        enableServiceLinks: false
        volumes:
        - name: salver-claim
          persistentVolumeClaim:
            claimName: models
            readOnly: true
        - emptyDir: {}
          name: salver-model
        - emptyDir: {}
          name: salver-tmp
  metadata:
    labels:
      serving.salver.dev/component: predictor
      serving.salver.dev/inferenceservice: plain-raw
      serving.salver.dev/template: db0671814c
    name: plain-raw-predictor-db0671814c
  revision: 2
