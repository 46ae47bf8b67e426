"""Which runtime deploy names for a model whose library is not in the Python image."""

import pytest
import yaml
from conftest import ROOT, stored_service
from sklearn.dummy import DummyRegressor

from salver import graph

ONNX = ["tokenizer_config.json", "tokenizer.json", "onnx/model.onnx"]


@pytest.fixture
def cluster(api):
    runtimes = [
        yaml.safe_load((ROOT / f"config/runtimes/{x}.yaml").read_text()) for x in ("python", "torch", "tensorflow")
    ]
    api.objects |= {"m": None, "servingruntimes": {"items": []}, "clusterservingruntimes": {"items": runtimes}}
    return api


def runtime_of(cluster, *model, **options):
    return cluster.client.deploy("m", *model, wait=False, **options).spec.predictor.model.runtime


@pytest.mark.parametrize(
    ("files", "options", "wanted"),
    [
        (["model.pt"], {}, "salver-torch"),
        (["saved_model.pb"], {}, "salver-tensorflow"),
        (["tokenizer_config.json", "model.safetensors"], {}, "salver-torch"),
        (ONNX, {}, None),
        ([*ONNX, "generation_config.json"], {}, "salver-torch"),
        (["model.pt"], {"requirements": ["torch==2.5.0"]}, None),
        (["model.pt"], {"image": "mine"}, None),
        (["model.pt"], {"runtime": "triton"}, "triton"),
        (["model.gguf"], {}, None),
    ],
)
def test_a_new_service_gets_the_runtime_that_its_files_need(cluster, tmp_path, files, options, wanted):
    for name in files:
        (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "model" / name).write_text(name)
    assert runtime_of(cluster, tmp_path / "model", upload_to=f"file://{tmp_path}/store", **options) == wanted


@pytest.mark.parametrize(
    ("name", "wanted"), [("Xenova/all-MiniLM-L6-v2", None), ("HuggingFaceTB/SmolLM2-135M-Instruct", "salver-torch")]
)
def test_the_hub_says_what_a_repository_holds(cluster, name, wanted):
    assert runtime_of(cluster, storage_uri=f"hf://{name}") == wanted


def test_a_stored_service_keeps_its_runtime(cluster):
    cluster.objects["m"] = stored_service({"predictor": {"pytorch": {"storageUri": "s3://models/a"}}}, {})
    assert runtime_of(cluster, storage_uri="s3://models/b") is None


def test_a_runtime_that_the_cluster_lacks_is_not_named(cluster):
    del cluster.objects["clusterservingruntimes"]["items"][1]
    assert runtime_of(cluster, storage_uri="s3://models/a", format="pytorch") is None


def test_a_deploy_lists_the_runtimes_once_for_a_whole_graph(cluster, tmp_path):
    cluster.objects["m"] = stored_service({"predictor": {}}, {})
    models = {name: DummyRegressor().fit([[0]], [0]) for name in ("a", "b", "c")}
    blend = graph.Graph({"mean": graph.ensemble(models, combine="mean"), **models})
    for deploys in (1, 2):
        cluster.client.deploy("m", blend, upload_to=f"file://{tmp_path}/store", wait=False)
        paths = [path for path, _, _ in cluster.seen]
        assert paths.count("servingruntimes") == paths.count("clusterservingruntimes") == deploys
