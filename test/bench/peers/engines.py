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


engine, folder, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
# The compilers log to standard output.
answers, sys.stdout = sys.stdout, sys.stderr
case = json.loads((folder / "case.json").read_text())
path = str(folder / "model" / case["file"])
predict, dtype = libraries.load(case["format"], path)
if compiler := {"TL2cgen": tl2cgen_of, "lleaves": lleaves_of}.get(engine):
    predict = compiler(case["format"], path, folder)
rows = np.array(case["rows"][:count], dtype)
print(json.dumps(np.asarray(predict(rows), float).ravel().tolist()), file=answers, flush=True)
for line in sys.stdin:
    calls, start = 0, time.perf_counter()
    while (took := time.perf_counter() - start) < float(line):
        predict(rows)
        calls += 1
    print(took / calls, file=answers, flush=True)
