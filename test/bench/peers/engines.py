"""Time one engine in turns with others: engines.py ENGINE FOLDER ROWS.

It prints its answers once it has loaded. For each number of seconds that it then reads, it predicts for
that long and prints the seconds that a call took.
"""

import json
import sys
import time
from pathlib import Path

import libraries
import numpy as np


def tl2cgen_of(model_format, path, folder):
    import tl2cgen
    import treelite

    library = folder / "tl2cgen.so"
    if not library.exists():
        if model_format == "lightgbm":
            model = treelite.frontend.load_lightgbm_model(path)
        else:
            import xgboost

            text = xgboost.Booster(model_file=path).save_raw("json")
            # This Treelite is from before base_score was a list.
            document = json.loads(text)
            settings = document["learner"]["learner_model_param"]
            settings["base_score"] = settings["base_score"].strip("[]")
            document["learner"]["gradient_booster"]["model"].pop("cats", None)
            model = treelite.frontend.from_xgboost_json(json.dumps(document), allow_unknown_field=True)
        params = {"parallel_comp": 32, "quantize": 1}
        tl2cgen.export_lib(model, toolchain="gcc", libpath=library, params=params, options=["-march=native"])
    predictor = tl2cgen.Predictor(library, nthread=1)
    return lambda x: predictor.predict(tl2cgen.DMatrix(x))


def lleaves_of(_, path, folder):
    import lleaves

    model = lleaves.Model(model_file=path)
    model.compile(cache=str(folder / "lleaves.o"))
    return lambda x: model.predict(x, n_jobs=1)


def booster_of(model_format, path):
    if model_format == "lightgbm":
        import lightgbm

        return lightgbm.Booster(model_file=path)
    import xgboost

    return xgboost.Booster(model_file=path)


def onedal_of(model_format, path, _):
    import daal4py

    daal4py.daalinit(1)
    model = daal4py.mb.convert_model(booster_of(model_format, path))
    if model.is_regressor_:
        return model.predict
    return lambda x: without_first_of_two(model.predict_proba(x))


def onnx_of(model_format, path, _):
    import onnxmltools
    import onnxruntime
    from onnxmltools.convert.common.data_types import FloatTensorType

    booster, inputs = booster_of(model_format, path), [("x", FloatTensorType([None, len(case["rows"][0])]))]
    if model_format == "lightgbm":
        graph = onnxmltools.convert_lightgbm(booster, initial_types=inputs, zipmap=False)
    else:
        graph = onnxmltools.convert_xgboost(booster, initial_types=inputs)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options)
    last = [session.get_outputs()[-1].name]
    return lambda x: without_first_of_two(session.run(last, {"x": x})[0])


def without_first_of_two(probabilities):
    return probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities


engine, folder, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
# The compilers log to standard output.
answers, sys.stdout = sys.stdout, sys.stderr
case = json.loads((folder / "case.json").read_text())
path = str(folder / "model" / case["file"])
predict, dtype = libraries.load(case["format"], path)
if engine == "ONNX Runtime":
    dtype = np.float32
if compiler := {"TL2cgen": tl2cgen_of, "lleaves": lleaves_of, "oneDAL": onedal_of, "ONNX Runtime": onnx_of}.get(engine):
    predict = compiler(case["format"], path, folder)
rows = np.array(case["rows"][:count], dtype)
print(json.dumps(np.asarray(predict(rows), float).ravel().tolist()), file=answers, flush=True)
for line in sys.stdin:
    calls, start = 0, time.perf_counter()
    while (took := time.perf_counter() - start) < float(line):
        predict(rows)
        calls += 1
    print(took / calls, file=answers, flush=True)
