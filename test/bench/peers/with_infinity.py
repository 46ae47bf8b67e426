"""Run Infinity's command, with ONNX Runtime on one thread. By default it would pin a second one to the load's core."""

import torch  # noqa: F401, I001 - it needs the environment's C++ library, which ONNX Runtime would not load
import onnxruntime

original = onnxruntime.InferenceSession.__init__


def on_one_thread(self, model, sess_options=None, *args, **keywords):
    options = sess_options or onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    original(self, model, options, *args, **keywords)


onnxruntime.InferenceSession.__init__ = on_one_thread

from infinity_emb.cli import cli

cli()
