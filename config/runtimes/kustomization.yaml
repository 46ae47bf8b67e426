resources: [trees.yaml, onnx.yaml, python.yaml]
