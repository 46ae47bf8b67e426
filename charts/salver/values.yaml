# Where "make images" pushed to, and the tag that it printed. Without them the names are those in config/.
registry: ""
tag: ""

# The whole name of an image, in place of the above: manager, trees, onnx, python, torch, tensorflow or gguf.
# Give the runtimes the digests that "make images" prints, and an upgrade restarts only the pods whose image changed.
images: {}

# The mode of services with no serving.mode annotation: knative or raw.
defaultMode: knative

# The only namespaces that the manager sees and has rights in; all if empty.
watchNamespaces: []
