"""The SDK's first example, and each way to reach a service. It is run with a kubeconfig for the spec's namespace."""

import asyncio
import time
import urllib.request

import lightgbm
import numpy as np
import pandas as pd
import xgboost

from salver import Client, RolloutError

frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["age", "fee"])
model = xgboost.XGBClassifier(n_estimators=5).fit(frame, frame["age"] > 0)
better_model = lightgbm.LGBMClassifier(n_estimators=5, verbose=-1).fit(frame, np.where(frame["fee"] > 0, "yes", "no"))


def expect(answer, fitted):
    assert answer.tolist() == fitted.predict(frame).tolist()


client = Client()
svc = client.deploy("churn", model, upload_to="s3://models/churn")
expect(svc.predict(frame), model)
np.testing.assert_allclose(svc.predict_proba(frame), model.predict_proba(frame), rtol=1e-5)
svc.canary(better_model, percent=10, upload_to="s3://models/churn")
expect(svc.predict(frame, side="latest"), better_model)
expect(svc.predict(frame, side="prev"), model)
svc.promote()
expect(svc.predict(frame), better_model)
uri = svc.history()[-1].storage_uri
batch = client.deploy("batch", storage_uri=uri, format="lightgbm", mode="raw")

# Raw mode has no external URL, so from outside a pod this is a port-forward.
assert batch.predictor().url.startswith("http://127.0.0.1:")
expect(batch.predict(frame), better_model)
assert len(batch.predict(pd.concat([frame] * 1000))) == 200_000
with batch.port_forward() as url:
    assert b'"ready":true' in urllib.request.urlopen(url + "/v1/models/batch").read()
assert '"msg":"ready"' in batch.logs()
expect(batch.predictor(port_forward=False).predict(frame), better_model)
expect(client.deploy("batch", model, upload_to="s3://models/churn").predict(frame), model)

try:
    svc.canary(storage_uri="s3://models/absent", percent=50)
    raise AssertionError("an absent model became ready")
except RolloutError as error:
    assert error.reason == "ModelNotFound" and "s3://models/absent" in str(error), error
svc.rollback()


async def through_the_ingress():
    async with svc.async_predictor(ingress="10.96.0.80") as predictor:
        return await predictor.predict(frame)


expect(asyncio.run(through_the_ingress()), better_model)

client.patch("churn", {"metadata": {"annotations": {"autoscaling.knative.dev/window": "6s"}}})
svc.scale(0)
while svc.refresh().status.replicas:
    time.sleep(1)
expect(svc.predict(frame), better_model)
