# Code generated from config/ by hack/chart. DO NOT EDIT.
{{- if ne .Release.Namespace "salver-system" }}
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/part-of: salver
    pod-security.kubernetes.io/enforce: restricted
  name: salver-system
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-manager
  namespace: salver-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-leader-election
  namespace: salver-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - salver-manager
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: salver
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: salver-edit
rules:
- apiGroups:
  - serving.salver.dev
  resources:
  - inferenceservices
  - inferenceservices/scale
  - servingruntimes
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-manager
rules:
- apiGroups:
  - ""
  resources:
  - endpoints
  verbs:
  - delete
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - list
  - patch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  - serviceaccounts
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  verbs:
  - create
  - delete
  - list
  - update
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - autoscaling.internal.knative.dev
  resources:
  - podautoscalers
  verbs:
  - list
  - patch
  - watch
- apiGroups:
  - networking.internal.knative.dev
  resources:
  - ingresses
  verbs:
  - delete
  - list
  - patch
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - serving.knative.dev
  resources:
  - revisions
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - serving.knative.dev
  resources:
  - routes
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - serving.salver.dev
  resources:
  - clusterservingruntimes
  - inferenceservices
  - servingruntimes
  verbs:
  - list
  - watch
- apiGroups:
  - serving.salver.dev
  resources:
  - inferenceservices/finalizers
  - inferenceservices/status
  verbs:
  - update
{{- if .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-runtime-reader
rules:
- apiGroups:
  - serving.salver.dev
  resources:
  - clusterservingruntimes
  verbs:
  - list
  - watch
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: salver
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: salver-view
rules:
- apiGroups:
  - serving.salver.dev
  resources:
  - inferenceservices
  - inferenceservices/status
  - inferenceservices/scale
  - servingruntimes
  - clusterservingruntimes
  verbs:
  - get
  - list
  - watch
{{- range uniq .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-manager
  namespace: {{ quote . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: salver-manager
subjects:
- kind: ServiceAccount
  name: salver-manager
  namespace: salver-system
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-leader-election
  namespace: salver-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: salver-leader-election
subjects:
- kind: ServiceAccount
  name: salver-manager
  namespace: salver-system
{{- if .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-runtime-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: salver-runtime-reader
subjects:
- kind: ServiceAccount
  name: salver-manager
  namespace: salver-system
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: salver-manager
    app.kubernetes.io/part-of: salver
  name: salver-manager
  namespace: salver-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: salver-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: salver-manager
    spec:
      containers:
      - args:
        - --default-mode={{ .Values.defaultMode }}
{{- with .Values.watchNamespaces }}
        - --watch-namespaces={{ join "," . }}
{{- end }}
        image: {{ include "salver.image" (list .Values "manager") | quote }}
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          timeoutSeconds: 5
        name: manager
        ports:
        - containerPort: 8080
          name: metrics
        - containerPort: 8081
          name: health
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 2
        resources:
          requests:
            cpu: 50m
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
      enableServiceLinks: false
      serviceAccountName: salver-manager
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-modes
spec:
  matchConditions:
  - expression: oldObject == null || object.spec != oldObject.spec || dyn(object.metadata.?annotations.orValue({}))
      == null || object.metadata.?annotations[?'serving.mode'].orValue('') != oldObject.metadata.?annotations[?'serving.mode'].orValue('')
    name: spec-or-mode-changed
  matchConstraints:
    resourceRules:
    - apiGroups:
      - serving.salver.dev
      apiVersions:
      - v1beta1
      operations:
      - CREATE
      - UPDATE
      resources:
      - inferenceservices
  validations:
  - expression: size(variables.canary) == 0
    messageExpression: '''spec.'' + variables.canary[0] + ''.canaryTrafficPercent:
      raw mode has no canary: promote or undo the canary and remove the field, or
      use another mode'''
  - expression: '!variables.raw || !has(variables.spec.predictor.rollout)'
    message: 'spec.predictor.rollout: raw mode has no canary to judge: remove the
      field, or use another mode'
  - expression: size(variables.zero) == 0
    messageExpression: '''spec.'' + variables.zero[0] + ''.minReplicas: raw mode cannot
      wake a service from zero pods: use 1 or more, or set replicas to 0 to stop it'''
  - expression: size(variables.rawMetric) == 0
    messageExpression: '''spec.'' + variables.rawMetric[0] + ''.scaleMetric: raw mode
      cannot scale on '' + string(variables.spec[variables.rawMetric[0]].scaleMetric)
      + '': use cpu or memory'''
  - expression: size(variables.knativeMetric) == 0
    messageExpression: '''spec.'' + variables.knativeMetric[0] + ''.scaleMetric: knative
      mode cannot scale on '' + string(variables.spec[variables.knativeMetric[0]].scaleMetric)
      + '': use concurrency or rps'''
  - expression: size(variables.concurrency) == 0
    messageExpression: '''spec.'' + variables.concurrency[0] + ''.containerConcurrency:
      raw mode has no proxy to enforce it: remove the field, or use another mode'''
  - expression: size(variables.timeout) == 0
    messageExpression: '''spec.'' + variables.timeout[0] + ''.timeout: raw mode has
      no proxy to enforce it on your own container: remove the field, or use another
      mode'''
  - expression: size(variables.labels) == 0
    messageExpression: '''spec.'' + variables.labels[0] + ''.labels: Salver and Knative
      find pods by the labels under serving.salver.dev/ and serving.knative.dev/:
      use other keys'''
  - expression: '!variables.raw || !([dyn(variables.ownAnnotations)] + variables.components.map(c,
      variables.spec[c].?annotations.orValue({}))).exists( annotations, annotations.exists(key,
      key.startsWith(''autoscaling.knative.dev/'')))'
    message: 'annotations: raw mode does not read autoscaling.knative.dev annotations:
      use minReplicas, maxReplicas, scaleMetric and scaleTarget'
  - expression: '!(''serving.mode'' in variables.ownLabels) && !variables.components.exists(c,
      ''serving.mode'' in variables.spec[c].?labels.orValue({}) || ''serving.mode''
      in variables.spec[c].?annotations.orValue({}))'
    message: 'serving.mode has an effect only under metadata.annotations: move it
      there'
  - expression: '!variables.ownAnnotations.exists(key, key != ''serving.mode'' &&
      key.matches(''(?i)^serving([._/-]?modes?|[.]mod|[.](kserve[.]io|salver[.]dev)/(deployment)?mode)$''))'
    message: 'metadata.annotations: Salver reads the mode only from the key serving.mode:
      correct the key'
  variables:
  - expression: 'dyn(object.metadata.?annotations.orValue({})) == null ? {} : dyn(object.metadata.?annotations.orValue({}))'
    name: ownAnnotations
  - expression: 'dyn(object.metadata.?labels.orValue({})) == null ? {} : dyn(object.metadata.?labels.orValue({}))'
    name: ownLabels
  - expression: 'dyn(variables.ownAnnotations[?''serving.mode''].orValue('''')) ==
      null ? '''' : variables.ownAnnotations[?''serving.mode''].orValue('''').trim().lowerAscii()'
    name: mode
  - expression: variables.mode == 'raw'
    name: raw
  - expression: dyn(object.spec)
    name: spec
  - expression: '[''predictor'', ''transformer'', ''explainer''].filter(c, c in variables.spec)'
    name: components
  - expression: variables.components.filter(c, variables.raw && has(variables.spec[c].canaryTrafficPercent))
    name: canary
  - expression: variables.components.filter(c, variables.raw && variables.spec[c].?minReplicas.orValue(1)
      == 0)
    name: zero
  - expression: variables.components.filter(c, variables.raw && !(variables.spec[c].?scaleMetric.orValue('cpu')
      in ['cpu', 'memory']))
    name: rawMetric
  - expression: variables.components.filter(c, variables.mode == 'knative' && !(variables.spec[c].?scaleMetric.orValue('rps')
      in ['concurrency', 'rps']))
    name: knativeMetric
  - expression: variables.components.filter(c, variables.raw && variables.spec[c].?containerConcurrency.orValue(0)
      != 0)
    name: concurrency
  - expression: variables.components.filter(c, variables.raw && has(variables.spec[c].timeout)
      && has(variables.spec[c].containers))
    name: timeout
  - expression: variables.components.filter(c, variables.spec[c].?labels.orValue({}).exists(key,
      key.startsWith('serving.salver.dev/') || key.startsWith('serving.knative.dev/')))
    name: labels
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-modes
spec:
  policyName: salver-modes
  validationActions:
  - Deny
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: llama.cpp=9222
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-gguf
spec:
  containers:
  - args:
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
    - --no-slots
    - --metrics
    env:
    - name: LLAMA_ARG_HOST
      value: 0.0.0.0
    - name: LLAMA_ARG_CTX_SIZE
      value: "8192"
    - name: LLAMA_ARG_CACHE_RAM
      value: "256"
    - name: SALVER_LAUNCH_DRAIN
      value: "true"
    image: {{ include "salver.image" (list .Values "gguf") | quote }}
    readinessProbe:
      httpGet:
        path: /health
    resources:
      requests:
        cpu: 100m
        memory: 1Gi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  features:
  - pvc
  supportedModelFormats:
  - autoSelect: true
    name: gguf
    priority: 1
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: onnxruntime=1.24.2
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-onnx
spec:
  containers:
  - env:
    - name: SALVER_TEMPLATE
    - name: SALVER_NAMESPACE
    - name: SALVER_COMPONENT
    image: {{ include "salver.image" (list .Values "onnx") | quote }}
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /v2/health/live
      timeoutSeconds: 5
    ports:
    - containerPort: 8080
      name: h2c
    readinessProbe:
      httpGet:
        path: /v2/health/ready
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
  features:
  - logger
  - batcher
  - pvc
  - multiModel
  - auth
  - graph
  protocolVersions:
  - v1
  - v2
  - grpc-v2
  supportedModelFormats:
  - autoSelect: true
    name: onnx
    priority: 1
  - name: xgboost
  - name: lightgbm
  - name: salver
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: python=3.12 numpy=2.5.4 pandas=3.0.6 scikit-learn=1.9.1
      xgboost=3.4.2 lightgbm=4.7.0 skops=0.13.0 catboost=1.2.10 onnxruntime-cpp=1.24.2
      onnxruntime=1.24.2 tokenizers=0.23.3 mlflow-skinny=3.10.1 uv=0.12.21
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-python
spec:
  containers:
  - env:
    - name: SALVER_TEMPLATE
    - name: SALVER_NAMESPACE
    - name: SALVER_COMPONENT
    image: {{ include "salver.image" (list .Values "python") | quote }}
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /v2/health/live
      timeoutSeconds: 5
    ports:
    - containerPort: 8080
      name: h2c
    readinessProbe:
      httpGet:
        path: /v2/health/ready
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
  features:
  - logger
  - batcher
  - pvc
  - multiModel
  - auth
  - graph
  protocolVersions:
  - v1
  - v2
  - grpc-v2
  supportedModelFormats:
  - autoSelect: true
    name: sklearn
    priority: 1
  - autoSelect: true
    name: catboost
    priority: 1
  - autoSelect: true
    name: mlflow
    priority: 1
  - autoSelect: true
    name: python
    priority: 1
  - autoSelect: true
    name: pytorch
    priority: 1
  - autoSelect: true
    name: tensorflow
    priority: 1
  - autoSelect: true
    name: huggingface
    priority: 1
  - autoSelect: true
    name: transformer
    priority: 1
  - autoSelect: true
    name: explainer
    priority: 1
  - name: xgboost
  - name: lightgbm
  - name: salver
  - name: onnx
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: python=3.12 tensorflow-cpu=2.19.1 pandas=3.0.6 scikit-learn=1.9.1
      mlflow-skinny=3.10.1 uv=0.12.21
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-tensorflow
spec:
  containers:
  - env:
    - name: SALVER_TEMPLATE
    - name: SALVER_NAMESPACE
    - name: SALVER_COMPONENT
    image: {{ include "salver.image" (list .Values "tensorflow") | quote }}
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /v2/health/live
      timeoutSeconds: 5
    ports:
    - containerPort: 8080
      name: h2c
    readinessProbe:
      httpGet:
        path: /v2/health/ready
    resources:
      requests:
        cpu: 100m
        memory: 1Gi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  features:
  - logger
  - batcher
  - pvc
  - multiModel
  - auth
  - graph
  protocolVersions:
  - v1
  - v2
  - grpc-v2
  supportedModelFormats:
  - name: tensorflow
  - name: python
  - name: sklearn
  - name: mlflow
  - name: transformer
  - name: explainer
  - name: xgboost
  - name: lightgbm
  - name: salver
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: python=3.12 pytorch-cpu=2.13.0 transformers=5.17.0
      pandas=3.0.6 scikit-learn=1.9.1 uv=0.12.21 sentence-transformers=6.3.0 onnxruntime=1.24.2
      mlflow-skinny=3.10.1
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-torch
spec:
  containers:
  - env:
    - name: SALVER_TEMPLATE
    - name: SALVER_NAMESPACE
    - name: SALVER_COMPONENT
    image: {{ include "salver.image" (list .Values "torch") | quote }}
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /v2/health/live
      timeoutSeconds: 5
    ports:
    - containerPort: 8080
      name: h2c
    readinessProbe:
      httpGet:
        path: /v2/health/ready
    resources:
      requests:
        cpu: 100m
        memory: 1Gi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  features:
  - logger
  - batcher
  - pvc
  - multiModel
  - auth
  - graph
  protocolVersions:
  - v1
  - v2
  - grpc-v2
  supportedModelFormats:
  - name: pytorch
  - name: huggingface
  - name: python
  - name: sklearn
  - name: mlflow
  - name: transformer
  - name: explainer
  - name: xgboost
  - name: lightgbm
  - name: salver
---
apiVersion: serving.salver.dev/v1beta1
kind: ClusterServingRuntime
metadata:
  annotations:
    serving.salver.dev/libraries: xgboost=3.4.2 lightgbm=4.7.0
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-trees
spec:
  containers:
  - env:
    - name: SALVER_TEMPLATE
    - name: SALVER_NAMESPACE
    - name: SALVER_COMPONENT
    image: {{ include "salver.image" (list .Values "trees") | quote }}
    livenessProbe:
      failureThreshold: 6
      httpGet:
        path: /v2/health/live
      timeoutSeconds: 5
    ports:
    - containerPort: 8080
      name: h2c
    readinessProbe:
      httpGet:
        path: /v2/health/ready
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
  features:
  - logger
  - batcher
  - pvc
  - multiModel
  - auth
  - graph
  protocolVersions:
  - v1
  - v2
  - grpc-v2
  supportedModelFormats:
  - autoSelect: true
    name: xgboost
    priority: 1
  - autoSelect: true
    name: lightgbm
    priority: 1
  - autoSelect: true
    name: salver
    priority: 1
{{- if not .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: salver
  name: salver-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: salver-manager
subjects:
- kind: ServiceAccount
  name: salver-manager
  namespace: salver-system
{{- end }}
