# The rules that involve the mode, which is an annotation and so hidden from the CRD's own rules.
# pkg/validation gives the same answers, in the same words, where this is not installed.
# It judges only a mode that is named: the default is the manager's to choose.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: salver-modes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [serving.salver.dev]
        apiVersions: [v1beta1]
        resources: [inferenceservices]
        operations: [CREATE, UPDATE]
  matchConditions:
    # Any other update passes, so that removing a finalizer can never be blocked.
    - name: spec-or-mode-changed
      expression: >-
        oldObject == null || object.spec != oldObject.spec ||
        object.metadata.?annotations[?'serving.mode'].orValue('') != oldObject.metadata.?annotations[?'serving.mode'].orValue('')
  variables:
    - name: mode
      expression: "object.metadata.?annotations[?'serving.mode'].orValue('').trim().lowerAscii()"
    - name: raw
      expression: "variables.mode == 'raw'"
    - name: p
      expression: object.spec.predictor
  validations:
    - expression: "!variables.raw || !has(variables.p.canaryTrafficPercent)"
      message: "spec.predictor.canaryTrafficPercent: raw mode has no canary: promote or undo the canary and remove the field, or use another mode"
    - expression: "!variables.raw || variables.p.?minReplicas.orValue(1) > 0"
      message: "spec.predictor.minReplicas: raw mode cannot wake a service from zero pods: use 1 or more, or set replicas to 0 to stop it"
    - expression: "!variables.raw || variables.p.?scaleMetric.orValue('cpu') in ['cpu', 'memory']"
      messageExpression: "'spec.predictor.scaleMetric: raw mode cannot scale on ' + variables.p.scaleMetric + ': use cpu or memory'"
    - expression: "variables.mode != 'knative' || variables.p.?scaleMetric.orValue('rps') in ['concurrency', 'rps']"
      messageExpression: "'spec.predictor.scaleMetric: knative mode cannot scale on ' + variables.p.scaleMetric + ': use concurrency or rps'"
    - expression: "!variables.raw || variables.p.?containerConcurrency.orValue(0) == 0"
      message: "spec.predictor.containerConcurrency: raw mode has no proxy to enforce it: remove the field, or use another mode"
    - expression: "!variables.raw || !has(variables.p.timeout) || !has(variables.p.containers)"
      message: "spec.predictor.timeout: raw mode has no proxy to enforce it on your own container: remove the field, or use another mode"
    - expression: >-
        !variables.raw || ![object.metadata.?annotations.orValue({}), variables.p.?annotations.orValue({})].exists(
        annotations, annotations.exists(key, key.startsWith('autoscaling.knative.dev/')))
      message: "annotations: raw mode does not read autoscaling.knative.dev annotations: use minReplicas, maxReplicas, scaleMetric and scaleTarget"
    - expression: >-
        ![object.metadata.?labels.orValue({}), variables.p.?labels.orValue({}), variables.p.?annotations.orValue({})].exists(
        keys, 'serving.mode' in keys)
      message: "serving.mode has an effect only under metadata.annotations: move it there"
    - expression: >-
        !object.metadata.?annotations.orValue({}).exists(key, key != 'serving.mode' &&
        key.matches('(?i)^serving([._/-]?modes?|[.]mod|[.](kserve[.]io|salver[.]dev)/(deployment)?mode)$'))
      message: "metadata.annotations: Salver reads the mode only from the key serving.mode: correct the key"
    - expression: >-
        !variables.p.?labels.orValue({}).exists(key, key.startsWith('serving.salver.dev/') || key.startsWith('serving.knative.dev/'))
      message: "spec.predictor.labels: Salver and Knative find pods by the labels under serving.salver.dev/ and serving.knative.dev/: use other keys"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: salver-modes
spec:
  policyName: salver-modes
  validationActions: [Deny]
