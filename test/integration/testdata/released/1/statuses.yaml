canary:
  address:
    url: http://canary.released-1.svc.cluster.local
  components:
    explainer:
      baselineRevision: 2
      baselineTemplate: 91fd220bec
      template: 91fd220bec
      traffic:
      - percent: 100
        revisionName: canary-explainer-00002
        template: 91fd220bec
      url: http://canary-explainer.released-1.example.test
    predictor:
      baselineRevision: 1
      baselineTemplate: cd600ee41b
      runtime: salver-python
      template: 7050c6295b
      traffic:
      - percent: 80
        revisionName: canary-predictor-00001
        tag: prev
        template: cd600ee41b
        url: http://prev-canary-predictor.released-1.example.test
      - percent: 20
        revisionName: canary-predictor-00002
        tag: latest
        template: 7050c6295b
        url: http://latest-canary-predictor.released-1.example.test
      url: http://canary-predictor.released-1.example.test
    transformer:
      baselineRevision: 2
      baselineTemplate: 56b31722c7
      runtime: salver-python
      template: 56b31722c7
      traffic:
      - percent: 100
        revisionName: canary-transformer-00002
        template: 56b31722c7
      url: http://canary-transformer.released-1.example.test
  conditions:
  - lastTransitionTime: "2026-12-26T07:05:34Z"
    message: The predictor's candidate takes 20% of requests, and its baseline the
      rest. The transformer takes 100% of requests. The explainer takes 100% of requests.
    observedGeneration: 2
    reason: Canary
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T07:05:31Z"
    message: Requests are answered.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Serving
  mode: knative
  observedGeneration: 2
  replicas: 0
  selector: serving.salver.dev/component=predictor,serving.salver.dev/inferenceservice=canary,serving.salver.dev/mode=knative
  trafficSummary: 80% prev, 20% latest
  url: http://canary.released-1.example.test
everything:
  address:
    url: http://everything.released-1.svc.cluster.local
  components:
    explainer:
      baselineRevision: 2
      baselineTemplate: 423d3d9986
      runtime: salver-python
      template: 423d3d9986
      traffic:
      - percent: 100
        template: 423d3d9986
      url: http://everything-explainer.released-1.svc.cluster.local
    predictor:
      baselineRevision: 2
      baselineTemplate: dd73c124ea
      runtime: ours
      template: dd73c124ea
      traffic:
      - percent: 100
        template: dd73c124ea
      url: http://everything-predictor.released-1.svc.cluster.local
    transformer:
      baselineRevision: 2
      baselineTemplate: d2eb5037f1
      template: d2eb5037f1
      traffic:
      - percent: 100
        template: d2eb5037f1
      url: http://everything-transformer.released-1.svc.cluster.local
  conditions:
  - lastTransitionTime: "2026-12-26T07:05:34Z"
    message: The predictor takes 100% of requests. The transformer takes 100% of requests.
      The explainer takes 100% of requests.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T07:05:31Z"
    message: Requests are answered.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Serving
  mode: raw
  observedGeneration: 2
  replicas: 2
  selector: serving.salver.dev/component=predictor,serving.salver.dev/inferenceservice=everything,serving.salver.dev/mode=raw
  trafficSummary: 100% latest
  url: http://everything.released-1.svc.cluster.local
other:
  address:
    url: http://other.released-1.svc.cluster.local
  components:
    predictor:
      baselineRevision: 2
      baselineTemplate: 5e18b32ec8
      runtime: released-1
      template: 5e18b32ec8
      traffic:
      - percent: 100
        revisionName: other-predictor-00002
        template: 5e18b32ec8
      url: http://other-predictor.released-1.example.test
  conditions:
  - lastTransitionTime: "2026-12-26T07:05:34Z"
    message: The predictor takes 100% of requests.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T07:05:31Z"
    message: Requests are answered.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Serving
  mode: knative
  observedGeneration: 2
  replicas: 2
  selector: serving.salver.dev/component=predictor,serving.salver.dev/inferenceservice=other,serving.salver.dev/mode=knative
  trafficSummary: 100% latest
  url: http://other.released-1.example.test
plain:
  address:
    url: http://plain.released-1.svc.cluster.local
  components:
    predictor:
      baselineRevision: 2
      baselineTemplate: 3e5d0699fc
      runtime: salver-trees
      template: 3e5d0699fc
      traffic:
      - percent: 100
        revisionName: plain-predictor-00002
        template: 3e5d0699fc
      url: http://plain-predictor.released-1.example.test
  conditions:
  - lastTransitionTime: "2026-12-26T07:05:34Z"
    message: The predictor takes 100% of requests.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T07:05:31Z"
    message: Requests are answered.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Serving
  mode: knative
  observedGeneration: 2
  replicas: 2
  selector: serving.salver.dev/component=predictor,serving.salver.dev/inferenceservice=plain,serving.salver.dev/mode=knative
  trafficSummary: 100% latest
  url: http://plain.released-1.example.test
plain-raw:
  address:
    url: http://plain-raw.released-1.svc.cluster.local
  components:
    predictor:
      baselineRevision: 2
      baselineTemplate: db0671814c
      runtime: salver-onnx
      template: db0671814c
      traffic:
      - percent: 100
        template: db0671814c
      url: http://plain-raw-predictor.released-1.svc.cluster.local
  conditions:
  - lastTransitionTime: "2026-12-26T07:05:34Z"
    message: The predictor takes 100% of requests.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-26T07:05:31Z"
    message: Requests are answered.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-26T07:05:30Z"
    message: 'spec.predictor.replicas pins the count at 2. To unpin it: kubectl -n
      released-1 patch sisvc plain-raw --type=merge -p ''{"spec":{"predictor":{"replicas":null}}}'''
    observedGeneration: 2
    reason: ReplicasSet
    status: "True"
    type: Pinned
  mode: raw
  observedGeneration: 2
  replicas: 2
  selector: serving.salver.dev/component=predictor,serving.salver.dev/inferenceservice=plain-raw,serving.salver.dev/mode=raw
  trafficSummary: 100% latest
  url: http://plain-raw.released-1.svc.cluster.local
