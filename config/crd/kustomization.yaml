resources:
  - serving.salver.dev_clusterservingruntimes.yaml
  - serving.salver.dev_inferenceservices.yaml
  - serving.salver.dev_servingruntimes.yaml
