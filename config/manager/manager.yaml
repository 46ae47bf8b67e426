apiVersion: v1
kind: Namespace
metadata:
  name: salver-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: salver-manager
  namespace: salver-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: salver-manager
  namespace: salver-system
  labels:
    app.kubernetes.io/name: salver-manager
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: salver-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: salver-manager
    spec:
      serviceAccountName: salver-manager
      enableServiceLinks: false
      containers:
        - name: manager
          image: dev.local/salver-manager:local
          args: [--default-mode=knative]
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
