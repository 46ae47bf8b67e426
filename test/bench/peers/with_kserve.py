"""Serve a model with KServe, with no log of requests: with_kserve.py FORMAT FILE HTTP_PORT GRPC_PORT."""

import logging
import sys
import warnings

import kserve
import libraries
import numpy as np
from kserve.utils.numpy_codec import from_np_dtype


class Model(kserve.Model):
    def __init__(self, model_format, path):
        super().__init__("m")
        self.call, self.dtype = libraries.load(model_format, path)
        self.ready = True

    async def predict(self, payload, headers=None):
        if isinstance(payload, dict):
            return {"predictions": self.call(np.array(payload["instances"], self.dtype)).tolist()}
        result = self.call(payload.inputs[0].as_numpy())
        output = kserve.InferOutput("predict", list(result.shape), from_np_dtype(result.dtype))
        binary = payload.from_grpc or payload.use_binary_outputs
        output.set_data_from_numpy(result, binary_data=binary)
        return kserve.InferResponse(payload.id or "1", self.name, [output], use_binary_outputs=binary)


class FrameModel(kserve.Model):
    def __init__(self, path):
        import frames

        super().__init__("m")
        self.pipeline = frames.Pipeline(path)
        self.ready = True

    async def predict(self, payload, headers=None):
        if isinstance(payload, dict):
            return {"predictions": self.pipeline.of_records(payload["instances"]).tolist()}
        result = self.pipeline.of_columns({column.name: column.data for column in payload.inputs})
        output = kserve.InferOutput("predict_proba", list(result.shape), "FP64", result.ravel().tolist())
        return kserve.InferResponse(payload.id or "1", self.name, [output])


class TextModel(kserve.Model):
    def __init__(self, path):
        from sentence_transformers import SentenceTransformer

        super().__init__("m")
        self.model = SentenceTransformer(path)
        self.ready = True

    async def predict(self, payload, headers=None):
        return {"predictions": self.model.encode(payload["instances"], show_progress_bar=False).tolist()}


model_format, path, http_port, grpc_port = sys.argv[1:]
own_class = {"frame": FrameModel, "text": TextModel}.get(model_format)
if model_format in ("xgboost", "lightgbm"):
    # XGBoost and LightGBM import it if it is there, and an image for them would not have it.
    sys.modules["sklearn"] = None
logging.disable(logging.INFO)
# FastAPI would otherwise print a deprecation warning after each call to scikit-learn.
warnings.simplefilter("ignore")
server = kserve.ModelServer(
    http_port=int(http_port), grpc_port=int(grpc_port), enable_latency_logging=False, timeout_keep_alive=3600
)
server.start([own_class(path) if own_class else Model(model_format, path)])
