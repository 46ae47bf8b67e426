"""Real servers on loopback: "make build" writes bin/salver."""

import base64
import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from salver import Client, Predictor, _locations, _saving, _upload

ROOT = Path(__file__).parents[3]
os.environ["OMP_NUM_THREADS"] = "1"
# What a test saves must not depend on the PATH. test_exports.py names the program.
os.environ["SALVER_PROGRAM"] = ""


def program(env, name):
    return Path(subprocess.check_output([ROOT / "hack/env", env], text=True).strip(), "bin", name)


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def serve(tmp_path):
    """Save and upload a model, or a dict of them, as deploy does, serve it, and return a client."""
    with contextlib.ExitStack() as stack:

        def start(model, *flags, example=None, upload_to=None, storage_options=None):
            many = isinstance(model, dict)
            saved = (_locations if many else _saving).save(model, None, [], dict, example)
            flags += ("--multi-model",) * many
            uri = _upload.upload(saved.files, upload_to or f"file://{tmp_path}/store", storage_options or {})
            command = [ROOT / "bin/salver", "serve", "--name=m", "--port=0", "--workers=1", "--python", sys.executable]
            server = stack.enter_context(
                running(*command, "--format", saved.format, *flags, uri, stderr=subprocess.PIPE, text=True, cwd="/")
            )
            log = ""
            while "msg=ready" not in log:
                log += (line := server.stderr.readline())
                assert line, log
            client = stack.enter_context(Predictor("http://" + re.search(r"address=(\S+)", log)[1], "m"))
            client.pid = server.pid
            return client

        yield start


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def await_port(address):
    for _ in range(600):
        with contextlib.suppress(OSError), socket.create_connection(tuple(address.split(":"))):
            return
        time.sleep(0.1)
    pytest.fail(f"nothing listens on {address}")


@pytest.fixture
def azurite(tmp_path, monkeypatch):
    """Return the storage options of the account "acme", which has the container "models". Lead the server there too."""
    import adlfs

    for variable in [name for name in os.environ if name.startswith("AZ")]:
        monkeypatch.delenv(variable)
    address, key = free_address(), base64.b64encode(b"test-only").decode()
    service = f"http://{address}/acme"
    options = {"connection_string": f"AccountName=acme;AccountKey={key};BlobEndpoint={service}"}
    for name, value in {"SERVICE_URL": service, "STORAGE_ACCOUNT": "acme", "STORAGE_ACCESS_KEY": key}.items():
        monkeypatch.setenv("AZURE_" + name, value)
    emulator = program("azurite", "azurite-blob")
    flags = "--inMemoryPersistence --silent --disableTelemetry --skipApiVersionCheck --blobHost 127.0.0.1 --blobPort"
    env = {"AZURITE_ACCOUNTS": f"acme:{key}", "PATH": emulator.parent}
    with running(emulator, *flags.split(), address.partition(":")[2], env=env, cwd=tmp_path):
        await_port(address)
        adlfs.AzureBlobFileSystem(skip_instance_cache=True, **options).mkdir("models")
        yield options


@pytest.fixture
def minio(tmp_path, monkeypatch):
    """Return the storage options of a store that has the bucket "models"."""
    import s3fs

    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    address = free_address()
    options = {"key": "salver", "secret": "test-only", "endpoint_url": f"http://{address}"}
    env = {
        "MINIO_ROOT_USER": "salver",
        "MINIO_ROOT_PASSWORD": "test-only",
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }
    with running(
        program("s3", "minio"),
        "server",
        "--quiet",
        "--address",
        address,
        tmp_path / "data",
        env={**env, "HOME": tmp_path},
    ):
        await_port(address)
        s3fs.S3FileSystem(**options).mkdir("models")
        yield options


@pytest.fixture
def api(tmp_path):
    """Stands in for an API server, for objects that are hard to get from a real one.

    It answers from api.objects, by a path's last part, and refuses the rest. api.seen has (part, query, headers).
    An object that is None gets a 404. api.client is connected with a token.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            part = url.path.rpartition("/")[2]
            query = dict(parse_qsl(url.query))
            server.seen.append((part, query, self.headers))
            if self.command != "GET":
                server.objects[part] = json.loads(self.rfile.read(int(self.headers["content-length"])))
            answer = server.objects.get(part, {"message": "forbidden"})
            if "labelSelector" in query and "items" in answer:
                labels = {tuple(pair.split("=")) for pair in query["labelSelector"].split(",")}
                answer = {"items": [item for item in answer["items"] if labels <= item["metadata"]["labels"].items()]}
            body = json.dumps(answer).encode()
            self.send_response(404 if answer is None else 200 if part in server.objects else 403)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_PUT = do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.objects, server.seen = {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "team"}}],
            "clusters": [{"name": "test", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
            "users": [{"name": "test", "user": {"token": "test-only"}}],
        }
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        with Client(tmp_path / "kubeconfig") as server.client:
            yield server
        server.shutdown()


def stored_service(spec: dict, status: dict) -> dict:
    """Return the service "m" as an API server would."""
    return {
        "apiVersion": "serving.salver.dev/v1beta1",
        "kind": "InferenceService",
        "metadata": {"name": "m", "namespace": "team", "uid": "ours", "generation": 2, "resourceVersion": "1"},
        "spec": spec,
        "status": status,
    }
