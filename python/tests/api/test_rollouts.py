import itertools
import sys
import threading
import time

import pytest
from conftest import manifest

from salver import InvalidError, NotFoundError, RolloutError, WaitTimeoutError
from salver._waiting import DefaultTimeout


def deploy(client, name, model, **options):
    return client.deploy(name, storage_uri=f"s3://models/{model}", format="xgboost", **options)


def served(service):
    return [revision.storage_uri.removeprefix("s3://models/") for revision in service.history()]


def test_canary_promotion_and_rollback(client, name):
    service = deploy(client, name, "a", env={"A": 1}, max_replicas=3)
    with pytest.raises(InvalidError, match="only revision"):
        service.rollback()
    service.canary(storage_uri="s3://models/b", percent=10)
    assert repr(service).startswith(
        f"<Service {client.namespace}/{name}: Ready, knative, 90% prev, 10% latest, http://"
    )
    assert service.predictor("prev").url == f"http://prev-{name}-predictor.{client.namespace}.example.test"
    assert service.canary(percent=50).status.traffic_summary == "50% prev, 50% latest"
    assert service.rollback().spec.predictor.model.storage_uri == "s3://models/a"
    with pytest.raises(InvalidError, match="no side"):
        service.predictor("latest")

    assert served(service.canary(storage_uri="s3://models/c", percent=0).promote()) == ["a", "c"]
    assert (service.spec.predictor.model.env[0].value, service.spec.predictor.max_replicas) == ("1", 3)
    assert served(service.scale(2).rollback()) == ["c", "a"] and service.spec.predictor.replicas == 2
    assert served(service.rollback(to=2)) == ["a", "c"]
    with pytest.raises(InvalidError, match="nothing to promote"):
        service.promote()


def test_deploy_ends_a_canary_and_keeps_other_settings(client, name):
    client.apply(
        manifest(name, xgboost={"storageUri": "s3://models/a", "args": ["-v"], "runtime": "salver-trees"}), wait=True
    )
    client.get(name).canary(storage_uri="s3://models/b", percent=10)
    predictor = client.deploy(name, storage_uri="s3://models/c", format="onnx").spec.predictor
    assert predictor.to_dict() == {
        "model": {"modelFormat": {"name": "onnx"}, "storageUri": "s3://models/c", "args": ["-v"]}
    }


def test_a_failure_raises_at_once_and_a_timeout_has_the_last_state(client, name):
    service = deploy(client, name, "a")
    with pytest.raises(RolloutError, match="ModelNotFound: .*s3://models/broken") as failed:
        deploy(client, name, "broken", timeout=None)
    assert failed.value.reason == "ModelNotFound"
    with pytest.raises(WaitTimeoutError, match="last state: ModelNotFound"):
        service.refresh().wait(0.5, through_stalls=True)
    with pytest.raises(WaitTimeoutError, match="after 3 s.*Progressing"):
        deploy(client, name, "slow", timeout=3)
    assert served(service.rollback()) == ["a"] and service.ready


def test_waiting_is_for_this_generation_in_this_mode(client, name):
    service = deploy(client, name, "a")
    generation = service.object.metadata.generation
    assert deploy(client, name, "a", mode=" Raw ").status.mode == "raw"
    with pytest.raises(RolloutError, match="UnknownMode"):
        deploy(client, name, "a", mode="rwa")
    assert deploy(client, name, "a", mode="raw").object.metadata.generation == generation
    assert not service.scale(0).ready
    with pytest.raises(RolloutError, match="Stopped"):
        service.wait()
    service.scale(None)
    assert client.patch(name, {"metadata": {"annotations": None}}).wait().status.mode == "knative"

    slow = deploy(client, name, "slow", wait=False)
    deploy(client, name, "b")
    with pytest.raises(RolloutError, match="changed by someone else"):
        slow.wait()
    client.delete(name)
    with pytest.raises(NotFoundError):
        slow.wait()


def test_a_watch_survives_a_drop_and_an_expiry(client, name, monkeypatch):
    real, calls = client._kube.lines, itertools.count()

    def faulty(url, seconds, **query):
        match next(calls):
            case 0:
                yield next(real(url, seconds, **query))[:50]
            case 1:
                yield next(real(url, seconds, **query))
            case 2:
                client.delete(name)
                client.create(manifest(name + "b"))
                yield b'{"type": "ERROR", "object": {"kind": "Status", "code": 410, "message": "too old"}}'
            case _:
                yield from real(url, seconds, **query)

    client.create(manifest(name), wait=True)
    monkeypatch.setattr(client._kube, "lines", faulty)
    events = ((event.type, event.object.metadata.name) for event in client.watch(timeout=60))
    assert next(events) == ("ADDED", name)
    client.patch(name, {"metadata": {"labels": {"a": "b"}}})
    assert list(itertools.islice(events, 3)) == [("MODIFIED", name), ("DELETED", name), ("ADDED", name + "b")]
    client.patch(name + "b", {"metadata": {"labels": {"a": "b"}}})
    assert next(events) == ("MODIFIED", name + "b")


def test_progress_and_the_table_keep_text_as_text(client, name, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    service = deploy(client, name, "<b>a")
    assert f"Ready at {service.url}"[:20] in capsys.readouterr().err
    assert "s3://models/&lt;b&gt;a" in service._repr_html_()
    assert "hunter2" not in client.deploy(name, storage_uri="https://host/a?key=hunter2")._repr_html_()


def test_the_address_fits_where_the_client_is(client, name):
    service = deploy(client, name, "a").canary(storage_uri="s3://models/b", percent=10)
    assert service.predictor().url == f"http://{name}.{client.namespace}.example.test"
    client._kube.inside = True
    assert service.predictor().url == f"http://{name}.{client.namespace}.svc.cluster.local"
    assert service.predictor("latest").url == f"http://latest-{name}-predictor.{client.namespace}.svc.cluster.local"
    assert service.predictor(ingress="127.0.0.1:1").url == service.url
    with pytest.raises(InvalidError, match="cannot split"):
        service.predictor(port_forward=True)


def test_a_misspelt_option_leaves_no_port_forward_open(client, name):
    service = deploy(client, name, "a")
    before = set(threading.enumerate())
    for make in service.predictor, service.async_predictor:
        with pytest.raises(TypeError, match="timeuot"):
            make(port_forward=True, timeuot=1)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_a_judged_rollout_outlasts_the_usual_timeout_and_can_be_promoted_by_hand(client, name):
    with pytest.raises(InvalidError, match="did you mean 'min_requests'"):
        deploy(client, name, "a", rollout={"min_request": 5})
    service = deploy(client, name, "a", rollout={})
    assert service.spec.predictor.to_dict()["rollout"] == {}
    with pytest.raises(InvalidError, match="no judged candidate"):
        service.evidence()
    service = deploy(client, name, "b", rollout={"max_error_percent": 0.5, "minRequests": 9}, wait=False)
    while "Judging" not in repr(service.refresh()):
        time.sleep(0.05)
    with pytest.raises(WaitTimeoutError, match="Judging"):
        service.wait(1)
    assert "Waiting for traffic" in repr(service.evidence()) and "<table>" in service.evidence()._repr_html_()
    service.retry(wait=False)

    (promoting := threading.Timer(4, client.get(name).promote)).start()
    assert served(service.wait(DefaultTimeout(2))) == ["a", "b"]
    promoting.join()
    assert service.rollback().spec.predictor.rollout.to_dict() == {"maxErrorPercent": 0.5, "minRequests": 9}
    with pytest.raises(InvalidError, match="nothing to retry"):
        service.retry()
