resources: [trees.yaml, onnx.yaml, python.yaml, torch.yaml, tensorflow.yaml, gguf.yaml]
