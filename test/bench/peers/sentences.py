"""Write all-MiniLM-L6-v2 with both kinds of weights, and sentences with their embeddings: sentences.py FOLDER."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer

WORDS = (
    "the a my our parcel order invoice refund shop driver arrived was is never late broken missing paid twice on in "
    "after before Monday weekend and but because please can you help check cancel return 3 14 days unacceptable "
    "subscription warehouse redelivery"
)


def hub(name):
    return Path(subprocess.check_output(["hack/hubmodel", name], text=True).strip())


folder = Path(sys.argv[1], "all-MiniLM-L6-v2")
shutil.copytree(hub("sentence-transformers/all-MiniLM-L6-v2"), folder / "model", dirs_exist_ok=True)
(folder / "model/onnx").mkdir(exist_ok=True)
shutil.copy(hub("Xenova/all-MiniLM-L6-v2") / "onnx/model.onnx", folder / "model/onnx")
random.seed(0)
texts = [" ".join(random.choices(WORDS.split(), k=random.randint(4, 24))) + "." for _ in range(512)]
want = SentenceTransformer(str(folder / "model")).encode(texts)
(folder / "case.json").write_text(json.dumps({"format": "huggingface", "texts": texts, "want": want.ravel().tolist()}))
