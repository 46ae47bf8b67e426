"""salver predict --to, and the SDK's large tables."""

import asyncio
import io
import json
import re
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgboost
from conftest import customers, salver
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from salver import AsyncPredictor, ModelWarning, PredictionError, Predictor, export

frame, labels = customers(40_000)
WRITE = {
    "csv": lambda rows, path: rows.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n"),
    "parquet": lambda rows, path: rows.to_parquet(path, row_group_size=15_000),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True, date_format="iso"),
}
READ = {
    "csv": lambda path: pd.read_csv(path, dtype={"id": str}, float_precision="round_trip"),
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.DataFrame(map(json.loads, path.read_text().splitlines())),
}


def score(server, source, to, *flags, **options):
    return salver("predict", "m", "--url", server.url, "-d", source, "--to", to, *flags, **options)


def booster():
    columns = ["plan", "fee", "tickets"]
    return xgboost.XGBClassifier(n_estimators=5, enable_categorical=True).fit(frame[columns], labels == "yes"), columns


def test_each_format_gives_the_librarys_answers_in_order(serve, pipeline, tmp_path):
    server = serve(pipeline, "--max-body=200KiB", example=frame.head(200))
    for source, to in [("csv", "parquet"), ("parquet", "jsonl"), ("jsonl", "csv")]:
        WRITE[source](frame.assign(note="x"), path := tmp_path / f"in.{source}")
        run = score(server, path, out := tmp_path / f"out.{to}", "--keep", "id", "--model-output", "predict_proba")
        got = READ[to](out)
        assert list(got) == ["id", "probability_no", "probability_yes"] and got.id.tolist() == frame.id.tolist()
        np.testing.assert_allclose(got.iloc[:, 1:], pipeline.predict_proba(frame), rtol=1e-12)
        assert run.stderr.count('"note"') == 1 and "Scored 40,000 rows" in run.stderr


def test_a_model_on_this_machine_explains_itself_and_keeps_each_columns_type(tmp_path):
    model, columns = booster()
    export(model, tmp_path / "model")
    frame.set_index("id").to_parquet(source := tmp_path / "in.parquet")
    kept, out = ["id", "joined", "tickets"], tmp_path / "out.parquet"
    salver("predict", "--model", tmp_path / "model", "-d", source, "--keep", ",".join(kept), "--explain", "--to", out)
    got = pd.read_parquet(out, dtype_backend="numpy_nullable")
    assert list(got) == [*kept, "prediction", "base_value", *(f"contribution_{name}" for name in columns)]
    assert got.joined.equals(frame.joined) and got.tickets.equals(frame.tickets)
    assert got.prediction.tolist() == model.predict(frame[columns]).tolist()
    own = model.get_booster().predict(xgboost.DMatrix(frame[columns], enable_categorical=True), pred_contribs=True)
    np.testing.assert_allclose(got.iloc[:, [5, 6, 7, 4]].astype(float), own, atol=1e-5)


def test_a_bad_row_stops_everything_or_keeps_its_place(serve, pipeline, tmp_path):
    server, out = serve(pipeline, example=frame.head(200)), tmp_path / "scores" / "out.csv"
    out.parent.mkdir()
    out.write_text("the last run's")
    bad = frame.astype({"fee": object})
    bad.loc[30_000, "fee"], bad.loc[35_000, "fee"] = 5000, "unknown"
    bad.to_csv(source := tmp_path / "in.csv", index=False)
    assert re.search("line 30002: .*the fee is too high", score(server, source, out, code=1).stderr)
    bad.loc[:34_000].astype({"fee": float}).to_parquet(tmp_path / "in.parquet")
    assert "row 30001: " in score(server, tmp_path / "in.parquet", out, code=1).stderr
    assert "all of the first" in score(server, source, out, "--on-error=keep", "--model-output=no", code=1).stderr
    assert list(out.parent.iterdir()) == [out] and out.read_text() == "the last run's"

    with source.open("a") as file:
        file.write("short,row\n")
    assert "3 rows failed" in score(server, source, out, "--keep", "id", "--on-error", "keep", code=1).stderr
    got = READ["csv"](out)
    assert got.error.dropna().index.tolist() == got.index[got.prediction.isna()].tolist() == [30_000, 35_000, 40_000]
    assert got.prediction.dropna().tolist() == np.delete(pipeline.predict(frame), [30_000, 35_000]).tolist()


def test_text_stays_text_in_a_spreadsheet(serve, tmp_path):
    model, columns = booster()
    ids = ["=1+1", "@SUM(A1)", " -2+3", "+49301234", "-1.5", "a=b"]
    rows, server = frame[columns].head(6).assign(**{"=id": ids}).to_csv(index=False), serve(model)
    run = score(server, "-", "-", "--keep", "=id", input=rows)
    escaped = ["'=1+1", "'@SUM(A1)", "' -2+3", *ids[3:]]
    assert pd.read_csv(io.StringIO(run.stdout))["'=id"].tolist() == escaped and "before 4 cells" in run.stderr
    run = score(server, "-", "-", "--keep", "=id", "--escape-formulas=false", input=rows)
    assert pd.read_csv(io.StringIO(run.stdout))["=id"].tolist() == ids


@pytest.fixture
def troubled(serve):
    """A proxy that drops, refuses and relabels requests in turn, as a cluster may."""
    server, count = serve(booster()[0]), iter(range(10**6))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            # Only predictions take turns, or the GETs of a client that reconnects could take all the good ones.
            turn = next(count) if body else 0
            if body and turn % 4 == 0:
                return
            headers = {name: x for name, x in self.headers.items() if name.lower().startswith("inference")}
            answer = httpx.request(self.command, server.url + self.path, content=body, headers=headers)
            self.send_response(429 if body and turn % 4 == 1 else answer.status_code)
            for name, value in (dict(answer.headers) | {"salver-revision": f"m-{turn % 2}"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with Predictor(f"http://127.0.0.1:{proxy.server_port}", "m") as predictor:
            yield predictor
        proxy.shutdown()


def test_faults_on_the_way_are_waited_out_and_two_revisions_are_named(troubled, tmp_path):
    (model, columns), many = booster(), pd.concat([frame] * 8)
    many.to_parquet(tmp_path / "in.parquet")
    assert "More than one revision" in score(troubled, tmp_path / "in.parquet", tmp_path / "out.parquet").stderr
    assert pd.read_parquet(tmp_path / "out.parquet").prediction.tolist() == model.predict(many[columns]).tolist()
    many[:100].to_parquet(tmp_path / "in.parquet")
    score(troubled, tmp_path / "in.parquet", tmp_path / "out.parquet", "--explain", "--timeout=1m")
    with pytest.warns(ModelWarning, match="more than one revision"):
        assert troubled.predict(many[columns]).tolist() == model.predict(many[columns]).tolist()


def test_the_sdk_takes_a_large_table_as_the_user_holds_it(serve, pipeline):
    server = serve(pipeline, "--max-body=500KiB", example=frame.head(200))
    held, expected = frame.assign(note="x").set_axis(frame.index[::-1]), pipeline.predict_proba(frame)
    for rows in (held, pl.from_pandas(held), pa.Table.from_pandas(held, preserve_index=False)):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            got = server.predict_proba(rows)
        np.testing.assert_allclose(got, expected, rtol=1e-12)
        assert [re.search("note$|went in", str(one.message))[0] for one in caught] == ["went in", "note"]
        assert rows is not held or got.index.equals(held.index)
    with pytest.raises(PredictionError, match='row 39999, column "tickets"'):
        server.predict(frame.assign(tickets=np.r_[np.zeros(39_999), 0.5]))


def test_a_step_that_looks_across_rows_is_not_given_chunks_unasked(serve):
    rows = frame[["fee"]].fillna(0)
    model = make_pipeline(FunctionTransformer(lambda x: x - x.mean()), Ridge()).fit(rows, rows.fee)
    server = serve(model, "--max-body=100KiB", example=rows.head(50))
    with pytest.raises(PredictionError, match="changes with the rows beside it"):
        server.predict(rows)
    text = rows.to_csv(index=False)
    assert "changes with the rows beside it" in score(server, "-", "-", input=text, code=1).stderr
    assert "Scored 40,000" in score(server, "-", "-", "--check-chunks=false", input=text).stderr
    assert "Scored 100 " in score(server, "-", "-", input=rows.head(100).to_csv(index=False)).stderr


def test_a_subclass_of_pipeline_gets_the_columns_that_its_steps_drop(serve):
    class Gated(Pipeline):
        def predict(self, rows):
            return np.where(rows.active, super().predict(rows), "idle")

    rows = frame[["fee", "active"]].head(200)
    steps = [("columns", make_column_transformer((SimpleImputer(), ["fee"]))), ("last", LogisticRegression())]
    model = Gated(steps).fit(rows, labels[:200])
    run = score(serve(model, example=rows), "-", "-", input=rows.to_csv(index=False))
    assert run.stdout.split()[1:] == model.predict(rows).tolist()


def test_the_sdk_sends_parts_side_by_side(serve):
    model, columns = booster()
    server, many = serve(model, "--max-body=2MiB"), pd.concat([frame[columns]] * 5)

    async def predict():
        async with AsyncPredictor(server.url, "m") as predictor:
            return await predictor.predict_proba(many)

    assert np.array_equal(asyncio.run(predict()), model.predict_proba(many))
    sparse = [{"plan": "pro", "fee": 1.0, "tickets": 2}] + [{"plan": "pro", "fee": 1.0}] * 100_000
    assert len(server.predict(sparse)) == len(sparse)
    own = model.get_booster().predict(xgboost.DMatrix(many[:100_000], enable_categorical=True), pred_contribs=True)
    np.testing.assert_allclose(server.explain(many[:100_000]), own, atol=1e-5)


@pytest.mark.parametrize("engine", ["--native=true", "--native=false"])
def test_a_column_that_the_pipeline_drops_can_be_left_out(serve, engine):
    rows = frame.assign(number=np.arange(len(frame))).head(500)
    columns = make_column_transformer((OneHotEncoder(), ["plan"]), (SimpleImputer(), ["fee"]))
    model = make_pipeline(columns, LogisticRegression()).fit(rows, labels[:500])
    server = serve(model, engine, example=rows.head(200))
    state = httpx.get(f"{server.url}/v1/models/m").json()
    assert state["engine"] == ("native" if engine.endswith("true") else "python"), state
    answer = httpx.post(f"{server.url}/v1/models/m:predict", json={"instances": [{"plan": "pro", "fee": 2.0}]})
    assert answer.json() == {"predictions": model.predict(rows[:1].assign(plan="pro", fee=2.0)).tolist()}
    assert server.predict(rows.drop(columns=["id", "number"])).tolist() == model.predict(rows).tolist()
    run = score(server, "-", "-", input=rows.assign(number="any").to_csv(index=False))
    assert run.stdout.split()[1:] == model.predict(rows).tolist() and '"number"' in run.stderr
    assert server.metadata()["classes"] == ["no", "yes"]
