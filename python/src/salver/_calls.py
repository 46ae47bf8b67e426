"""What a prediction sends and how it retries, with no I/O, so that both clients share it.

A flow is a generator that a client drives. It yields one of three things:
- a request, and receives the response or the transport error;
- a number of seconds to sleep;
- a list of flows to run concurrently, and receives their results.
"""

import contextlib
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from typing import Any
from urllib.parse import quote

import httpx

from . import _explanations, _parts, _rows, _tensors
from ._forward import Forward
from ._schema import Json
from ._warnings import warn
from .errors import InvalidError, PredictionError, UnreachableError

Flow = Generator[httpx.Request | float | list[Any], Any, Any]
REVISION = "salver-revision"
KEY_CHALLENGE = 'Bearer realm="salver"'
REFUSED_KEY = "the service refuses the key; check it, or wait a minute or two if it is new"
# How long a failed connection is retried. A new route or endpoint appears within this time.
CONNECT_SECONDS = 15
# After a 400, metadata that is older than this is fetched again.
METADATA_TTL_SECONDS = 10
# The most attempts to fetch one revision's metadata, and to send one request.
MAX_MISSES, MAX_SENDS = 40, 6
# The platforms whose one prediction is called "predict".
PREDICT_PLATFORMS = {*_rows.TABULAR, "mlflow", "pytorch", "tensorflow", "huggingface", "python"}


class Calls:
    def __init__(
        self,
        url: str,
        name: str,
        ingress: str | None,
        headers: Mapping[str, str],
        timeout: float,
        tunnel: Forward | None,
        expected: tuple[set[str | None], float] | None,
    ) -> None:
        address = httpx.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise InvalidError(f"{url!r} is not an http:// or https:// URL")
        for header, value in headers.items():
            # httpx would repeat the value, which may be a token, in its error.
            if not isinstance(value, str) or not re.fullmatch(r"([!-~]([ -~]*[!-~])?)?", value):
                raise InvalidError(f"the header {header!r} must be ASCII text, with no line break or space around it")
        self.name, self.timeout, self.tunnel, self.expected = quote(name, safe=""), timeout, tunnel, expected
        self.base, self.host, self.headers = url.rstrip("/"), address.host, httpx.Headers(headers)
        if ingress:
            self.base = (ingress if "://" in ingress else f"{address.scheme}://{ingress}").rstrip("/")
            self.headers.setdefault("host", address.netloc.decode())
        # The model's metadata, from which the next request is built.
        self.signature: Json | None = None
        # Each revision's metadata, the number of attempts to fetch it, and the time of the last fetch.
        self.revisions: dict[str | None, Json] = {}
        self.misses: Counter[str | None] = Counter()
        self.fetched_at = 0.0

    def send(self, path: str, body: bytes | None, deadline: float, headers: Mapping[str, str] | None = None) -> Flow:
        """Send a request, and retry while the service is starting or overloaded. Predictions are safe to repeat."""
        start, pause = time.monotonic(), 0.05
        while True:
            left = max(deadline - time.monotonic(), 0.001)
            limits = httpx.Timeout(left, connect=min(left, 5)).as_dict()
            result = yield httpx.Request(
                "GET" if body is None else "POST",
                self.base + path,
                content=body,
                headers={**self.headers, **(headers or {})},
                extensions={"timeout": limits, "sni_hostname": self.host},
            )
            now = time.monotonic()
            if isinstance(result, httpx.TransportError):
                retry = now < start + CONNECT_SECONDS and not isinstance(result, httpx.UnsupportedProtocol)
            elif result.status_code == 404 and REVISION not in result.headers:  # the ingress has no route yet
                retry = now < start + CONNECT_SECONDS
            elif self.expected and now < self.expected[1] and REVISION in result.headers:
                retry = result.headers[REVISION] not in self.expected[0] | {"local"} or result.status_code in (429, 503)
            else:
                retry = result.status_code in (429, 502, 503)
            if retry and now + pause < deadline:
                yield pause
                pause = min(2 * pause, 1)
            elif isinstance(result, httpx.TransportError):
                raise self.unreachable(result) from result
            else:
                return result

    def unreachable(self, error: httpx.TransportError) -> UnreachableError:
        if self.tunnel and self.tunnel.error:
            return UnreachableError(str(self.tunnel.error))
        if isinstance(error, (httpx.ReadTimeout, httpx.PoolTimeout)):
            return UnreachableError(f"{self.base} did not answer within the timeout of {self.timeout:g} s")
        return UnreachableError(
            f"{self.base} cannot be reached ({error}); give the client ingress= or port_forward=True"
        )

    def models(self) -> Flow:
        response = yield from self.send("/v1/models", None, time.monotonic() + self.timeout)
        return as_json(raise_for_status(response).content).get("models") or []

    def metadata(self, deadline: float | None = None) -> Flow:
        response = yield from self.send(f"/v2/models/{self.name}", None, deadline or time.monotonic() + self.timeout)
        self.signature = as_json(raise_for_status(response).content)
        self.revisions[response.headers.get(REVISION)], self.fetched_at = self.signature, time.monotonic()
        return self.signature

    def metadata_of_revision(self, response: httpx.Response, deadline: float) -> Flow:
        """Return the metadata of the revision that answered, or None.

        The attempts are limited. If a canary's sides alternate, a metadata request after each failure would always
        reach the working side, and the next prediction the failing side.
        """
        revision = response.headers.get(REVISION)
        if (
            revision in self.revisions
            and response.status_code == 400
            and time.monotonic() > self.fetched_at + METADATA_TTL_SECONDS
        ):
            yield from self.metadata(deadline)  # a server on this machine may have been given another model
        for _ in range(4 if response.status_code in (200, 400) else 0):
            if revision in self.revisions or self.misses[revision] >= MAX_MISSES:
                break
            self.misses[revision] += 1
            yield from self.metadata(deadline)
        return self.revisions.get(revision)

    def exchange(self, build: Any) -> Flow:
        """Build a request from the metadata and send it. Rebuild it if the answering revision's signature differs."""
        deadline = time.monotonic() + self.timeout
        signature = self.signature or (yield from self.metadata(deadline))
        request = build(signature)
        for attempt in range(MAX_SENDS):
            path, body, headers = request
            response = yield from self.send(path, body, deadline, headers)
            actual = yield from self.metadata_of_revision(response, deadline)
            self.signature = actual or self.signature
            if (
                actual in (None, signature)
                or response.status_code not in (200, 400)
                or (rebuilt := build(actual)) == request
            ):
                break
            if attempt % 2 == 0:  # each request is sent twice, in case a canary's sides alternate
                signature, request = actual, rebuilt
        return raise_for_status(response)

    def in_parts(self, rows: Any, request_part: Callable[[Any, Callable[[str], None]], Flow]) -> Flow:
        """request_part takes some rows and a callback for warnings. Each distinct warning is issued once."""
        signature = self.signature or (yield from self.metadata())
        messages: dict[str, None] = {}
        answer = yield from _parts.send(rows, signature, lambda part: request_part(part, messages.setdefault))
        for message in messages:
            warn(message)
        return answer

    def predict(self, rows: Any, output: str | list[str] | None, params: Mapping[str, Any] | None = None) -> Flow:
        def request_part(part: Any, on_warning: Callable[[str], None]) -> Flow:
            def build(signature: Json) -> tuple[str, bytes, dict[str, str]]:
                inputs, wanted = _rows.to_inputs(part, signature, on_warning), output or default_output(signature)
                return f"/v2/models/{self.name}/infer", *_tensors.encode(
                    inputs, wanted, _rows.to_json("params", params)
                )

            response = yield from self.exchange(build)
            length = int(response.headers.get(_tensors.HEADER_LENGTH, len(response.content)))
            outputs = _tensors.decode(as_json(response.content[:length]), memoryview(response.content)[length:])
            return _rows.to_result(part, outputs), response.headers.get(REVISION)

        return (yield from self.in_parts(rows, request_part))

    def explain(self, rows: Any) -> Flow:
        def request_part(part: Any, on_warning: Callable[[str], None]) -> Flow:
            def build(signature: Json) -> tuple[str, bytes, dict[str, str]]:
                body = json.dumps(_explanations.request(part, signature, on_warning)).encode()
                return f"/v1/models/{self.name}:explain", body, {"content-type": "application/json"}

            response = yield from self.exchange(build)
            return _explanations.to_result(part, as_json(response.content)), response.headers.get(REVISION)

        return (yield from self.in_parts(rows, request_part))


def default_output(signature: Json) -> str | None:
    """Name the prediction, so that the service's --output does not change what predict means."""
    names = [output["name"] for output in signature.get("outputs") or []]
    if signature.get("platform") == "graph":
        return "predict" if "predict" in names else None
    from_skl2onnx = names[1:2] in (["probabilities"], ["output_probability"]) and names[2:] in ([], ["class_labels"])
    return (
        "predict"
        if signature.get("platform") in PREDICT_PLATFORMS or (signature.get("platform") == "onnx" and from_skl2onnx)
        else None
    )


def as_json(body: bytes) -> Json:
    try:
        answer: Json = json.loads(body)
    except ValueError:
        raise PredictionError(f"the answer is not JSON, as from a login page: {body[:200]!r}") from None
    return answer


def raise_for_status(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    message = response.text[:500].strip()
    with contextlib.suppress(ValueError, KeyError, TypeError):
        message = response.json()["error"]
    if response.headers.get("www-authenticate") == KEY_CHALLENGE:
        sent = "authorization" in response.request.headers
        message = REFUSED_KEY if sent else "the service asks for a key; give api_key=, or set SALVER_API_KEY"
    revision = response.headers.get(REVISION)
    source = f"HTTP {response.status_code}" + (f" from the revision {revision}" if revision else "")
    raise PredictionError(f"{message or response.reason_phrase} ({source})", response.status_code, revision)
