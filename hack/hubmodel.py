"""hubmodel.py OWNER/NAME CACHE: prints the folder with a Hugging Face repository, which it downloads if need be."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen


def download(name: str, folder: Path) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    with urlopen(f"{hub}/api/models/{name}/tree/main?recursive=true", timeout=60) as listing:
        paths = [entry["path"] for entry in json.load(listing) if entry["type"] == "file"]
    for path in paths:
        # The tests read one copy of the weights, and Xenova's quantized one.
        wanted = path.endswith((".json", ".txt", ".safetensors")) or (
            name.startswith("Xenova/") and path in ("onnx/model.onnx", "onnx/model_quantized.onnx")
        )
        if wanted:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (
                urlopen(f"{hub}/{name}/resolve/main/{path}", timeout=300) as source,
                (folder / path).open("wb") as file,
            ):
                shutil.copyfileobj(source, file)


def main(name: str, cache: str) -> None:
    folder = Path(cache, name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            download(name, Path(scratch, "model"))
            if not folder.exists():  # another test may have been quicker
                Path(scratch, "model").rename(folder)
    print(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
