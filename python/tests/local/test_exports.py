"""When the SDK writes the format salver, when it keeps the pickle, and what it says of the engine."""

import logging
import pickle
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pytest
import xgboost
import yaml
from conftest import ROOT, stored_service
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import salver
from salver import InvalidError, _native, _report

rng = np.random.default_rng(0)
X = pd.DataFrame({"fee": rng.normal(size=60), "plan": rng.choice(["basic", "pro"], 60)})
MARK = "serving.salver.dev/exported-from"


def fit(seed):
    columns = make_column_transformer((StandardScaler(), ["fee"]), (OneHotEncoder(), ["plan"]))
    return make_pipeline(columns, LogisticRegression()).fit(X, np.random.default_rng(seed).integers(0, 2, len(X)))


MODEL = fit(0)
OWN = Pipeline([("mine", FunctionTransformer(lambda f: f[["fee"]])), ("last", LogisticRegression())]).fit(X, X.fee > 0)


@pytest.fixture(autouse=True)
def program(monkeypatch, caplog):
    monkeypatch.setenv("SALVER_PROGRAM", str(ROOT / "bin/salver"))
    caplog.set_level(logging.INFO, "salver")


def files(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()}


def test_an_export_needs_no_python_and_replaces_a_pickle(serve, tmp_path, caplog):
    folder = salver.export(MODEL, tmp_path / "m", example=X, format="sklearn")
    assert files(folder) == {"model.pkl", "requirements.txt", "salver-schema.json"}
    salver.export(MODEL, folder, example=X)
    assert files(folder) == {"model.salver"} and "with no Python" in caplog.text
    # Programs that were written for the pickle name its format.
    for flags in ([], ["--format=sklearn"]):
        client = serve(folder, "--python=/absent", *flags)
        np.testing.assert_allclose(client.predict_proba(X.iloc[:, ::-1]), MODEL.predict_proba(X))
    with pytest.raises(InvalidError, match="schema inside it"):
        salver.export(folder, tmp_path / "copy", example=X)

    salver.export(OWN, folder, example=X)
    assert files(folder) == {"model.pkl", "requirements.txt", "salver-schema.json"}
    assert "Python serves the model" in caplog.messages[-1] and "the step mine" in caplog.messages[-1]


def test_the_format_salver_is_written_or_refused(tmp_path):
    booster = xgboost.XGBRegressor(n_estimators=1).fit(X[["fee"]], X.fee)
    for model, options, words in [
        (OWN, {"example": X}, "the step mine"),
        (MODEL, {"requirements": ["numpy"]}, "no effect"),
        (booster, {}, "saved as xgboost"),
    ]:
        with pytest.raises(InvalidError, match=words):
            salver.export(model, tmp_path, format="salver", **options)
    assert not files(tmp_path)
    assert files(salver.export(booster, tmp_path)) == {"model.ubj"}


def test_requirements_and_files_keep_their_pickle(tmp_path):
    (tmp_path / "own.pkl").write_bytes(pickle.dumps(MODEL))
    assert files(salver.export(tmp_path / "own.pkl", tmp_path / "a")) == {"own.pkl"}
    assert files(salver.export(MODEL, tmp_path / "b", requirements=[])) == {"model.pkl"}


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "no salver program"),
        ("""echo 'Error: unknown command "export" for "salver"' >&2; exit 2""", "no salver program"),
        ("echo 'Error: the disk is full' >&2; exit 1", "salver export failed: the disk is full"),
        ("exit 0", "it wrote no model"),
    ],
)
def test_with_no_working_program_the_pickle_is_written(tmp_path, monkeypatch, caplog, script, words):
    monkeypatch.delenv("SALVER_PROGRAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    if script:
        (tmp_path / "salver").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "salver").chmod(0o755)
    assert "model.pkl" in files(salver.export(MODEL, tmp_path / "m")) and words in caplog.text
    with pytest.raises(InvalidError, match=words):
        salver.export(MODEL, tmp_path / "m", format="salver")


def test_a_variable_that_names_no_program_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SALVER_PROGRAM", str(tmp_path / "absent"))
    with pytest.raises(InvalidError, match="SALVER_PROGRAM is .*absent"):
        salver.export(MODEL, tmp_path)


def test_many_models_are_all_exported_or_all_pickled(serve, tmp_path, caplog, monkeypatch):
    models, folder = {"são paulo": MODEL, "v1.2": fit(1)}, tmp_path / "stores"
    assert files(salver.export(models, folder, example=X)) == {"são paulo/model.salver", "v1.2/model.salver"}
    client = serve(folder, "--multi-model", "--python=/absent")
    for name, model in models.items():
        np.testing.assert_allclose(client.predict_proba(X, model=name), model.predict_proba(X))

    def endings(many):
        return {Path(file).suffix for file in files(salver.export(many, folder, example=X))}

    assert endings(models | {"v1.2": OWN}) == {".pkl", ".json", ".txt"}
    assert 'the model "v1.2"' in caplog.text and "the step mine" in caplog.text
    monkeypatch.setattr(_native, "MAX_MODELS", 1)
    assert endings(models) == {".pkl", ".json", ".txt"} and 'format="salver"' in caplog.messages[-1]


@pytest.fixture
def deploy(api, tmp_path):
    """Deploy over the service "m", on a cluster with Salver's own runtimes. Return the model's spec."""
    runtimes = [yaml.safe_load((ROOT / f"config/runtimes/{name}.yaml").read_text()) for name in ("trees", "python")]
    api.objects |= {"servingruntimes": {"items": []}, "clusterservingruntimes": {"items": runtimes}}

    def over(present, model=MODEL, **options):
        if present:
            api.objects["m"] = stored_service({"predictor": present}, {})
        if "storage_uri" not in options:
            options |= {"model": model, "upload_to": f"file://{tmp_path}/store", "example": X}
        return api.client.deploy("m", wait=False, **options).spec.predictor.model

    return over


def has(format_name, **fields):
    return {"model": {"modelFormat": {"name": format_name}, "storageUri": "s3://models/a", **fields}}


@pytest.mark.parametrize(
    ("present", "options", "wanted"),
    [
        (has("sklearn"), {"format": "sklearn"}, "sklearn"),
        (has("sklearn"), {"requirements": []}, "sklearn"),
        (has("salver"), {"runtime": "salver-python"}, "sklearn"),
        (has("salver"), {"runtime_version": "v1"}, "sklearn"),
        (has("salver"), {"image": "mine"}, "sklearn"),
        (has("salver"), {"command": ["mine"]}, "sklearn"),
        (has("salver"), {"args": ["--native=false"]}, "sklearn"),
        ({"sklearn": {"storageUri": "s3://models/a", "image": "mine"}}, {}, "sklearn"),
        (has("xgboost", args=["--native=False"]), {}, "sklearn"),
        (has("sklearn", image="mine", args=["--native=0"]), {"image": None, "args": ["--workers=2"]}, "salver"),
        (has("xgboost", image="mine"), {}, "salver"),
        (has("sklearn", runtime="mine"), {"format": "salver"}, "salver"),
    ],
)
def test_deploy_exports_unless_a_setting_asks_for_the_pickle(deploy, present, options, wanted):
    model = deploy(present, **options)
    assert model.model_format.name == wanted
    assert {"salver": "model.salver", "sklearn": "model.pkl"}[wanted] in files(model.storage_uri[len("file://") :])
    assert wanted == "sklearn" or (model.image, model.runtime) == (None, None)


def test_deploy_keeps_the_pickle_unless_the_cluster_suits_an_export(deploy, api, caplog):
    def why():
        assert deploy(has("sklearn")).model_format.name == "sklearn"
        return caplog.messages[-1]

    other = yaml.safe_load((ROOT / "config/runtimes/others/mlserver.yaml").read_text())
    other["spec"]["supportedModelFormats"] = [{"name": "sklearn", "autoSelect": True}]
    api.objects["servingruntimes"]["items"].append(other)
    assert "the runtime mlserver serves the pickles" in why()
    del api.objects["clusterservingruntimes"]["items"][0]
    assert "no runtime for the format salver" in why()
    del api.objects["clusterservingruntimes"]
    assert "may not list the runtimes" in why()


def test_a_service_moves_between_an_export_and_a_pickle(deploy, api):
    def format_after(present=None, **options):
        return deploy(present, **options).model_format.name

    first = deploy(has("sklearn"))
    assert first.model_format.name == "salver" and api.objects["m"]["metadata"]["annotations"] == {MARK: "sklearn"}
    assert deploy(None, runtime_version=None).storage_uri == first.storage_uri
    assert format_after(storage_uri=first.storage_uri) == "salver"
    assert format_after(storage_uri="s3://models/may-be-a-pickle") == "sklearn"
    assert format_after(storage_uri="s3://models/model.salver") == "salver"
    assert format_after(storage_uri="s3://models/b", format="salver") == "salver"
    assert format_after(storage_uri="s3://models/c") == "salver"
    assert format_after(storage_uri="s3://models/model.joblib") == "sklearn"

    pinned = deploy(has("salver", runtimeVersion="v1"))
    assert (pinned.model_format.name, pinned.runtime_version) == ("salver", "v1")
    pickled = deploy(None, OWN)
    assert (pickled.model_format.name, pickled.runtime_version) == ("sklearn", None)


def test_the_pod_has_the_last_word_on_the_engine(serve):
    def told(model):
        state = httpx.get(serve(model, example=X).url + "/v1/models/m", trust_env=False).json()
        return _report.engine_of(state, "sklearn", "a guess")

    assert told(MODEL).startswith("The native engine serves")
    assert "the step mine" in told(OWN)
    assert _report.engine_of({}, "sklearn", "a guess") == "a guess"
