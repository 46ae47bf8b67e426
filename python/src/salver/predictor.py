"""Prediction clients. They need only a URL, and no access to Kubernetes."""

from __future__ import annotations

import functools
import time
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _names, keys

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._calls import Calls, Flow
    from ._forward import Forward

# How many models' metadata one client keeps. Any other model's is fetched again.
MODELS_KEPT = 2048


class _Base:
    def __init__(
        self,
        url: str,
        name: str,
        *,
        ingress: str | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 300,
        verify: Any = True,
        api_key: str | None = None,
        _tunnel: Forward | None = None,
        _expected: tuple[set[str | None], float] | None = None,
    ) -> None:
        """With ingress, requests go to that address under url's host name. timeout bounds a call with its retries.

        verify is True, False or an ssl.SSLContext. api_key is by default the variable SALVER_API_KEY.
        """
        from ._calls import Calls

        self.url, self.name = url, name
        # The finalizer is registered first, so that the port-forward closes even if Calls raises.
        self._close_tunnel = weakref.finalize(self, _tunnel.close if _tunnel else lambda: None)
        headers = keys._with_key(headers or {}, api_key)
        self._calls = Calls(url, name, ingress, headers, timeout, _tunnel, _expected)
        self._other_calls = functools.lru_cache(MODELS_KEPT)(
            functools.partial(
                Calls,
                url,
                ingress=ingress,
                headers=headers,
                timeout=timeout,
                tunnel=_tunnel,
                expected=_expected,
            )
        )
        # A proxy of the user's cannot reach this machine's port-forward.
        self._open({"verify": verify, "trust_env": _tunnel is None})

    def _open(self, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def _calls_to(self, model: str | int | None) -> Calls:
        return self._calls if model is None else self._other_calls(_names.text_of(model))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} at {self.url}>"


class Predictor(_Base):
    """Calls a model over V2 with binary tensors. Threads may share it.

    On a server with many models, a call's model= takes the place of name, over the same connections.
    """

    def _open(self, options: dict[str, Any]) -> None:
        import httpx

        self._http = httpx.Client(**options)

    def _run_all(self, flows: list[Flow]) -> list[Any]:
        from concurrent.futures import ThreadPoolExecutor

        from ._parts import PARALLEL

        # After an error, map starts no more flows.
        with ThreadPoolExecutor(PARALLEL) as threads:
            return list(threads.map(self._run, flows))

    def _run(self, flow: Flow) -> Any:
        import httpx

        result: Any = None
        while True:
            try:
                step = flow.send(result)
            except StopIteration as end:
                return end.value
            if isinstance(step, list):
                result = self._run_all(step)
                continue
            if not isinstance(step, httpx.Request):
                time.sleep(step)
                continue
            try:
                result = self._http.send(step)
            except httpx.TransportError as error:
                result = error

    def predict(
        self,
        rows: Any,
        *,
        model: str | int | None = None,
        output: str | list[str] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Any:
        """A DataFrame gives a Series or a DataFrame with its index, and a list a list.

        An array, or a table of Polars or Arrow, gives an array. A large table goes in several requests.

        params are those of an MLflow model's signature.
        """
        return self._run(self._calls_to(model).predict(rows, output, params))

    def predict_proba(self, rows: Any, *, model: str | int | None = None) -> Any:
        """Return a probability for each class, in the order of the estimator's classes_."""
        return self.predict(rows, model=model, output="predict_proba")

    def explain(self, rows: Any, *, model: str | int | None = None) -> Any:
        """Return each column's contribution and then the base value, as XGBoost's pred_contribs lays them out."""
        return self._run(self._calls_to(model).explain(rows))

    def metadata(self, *, model: str | int | None = None) -> dict[str, Any]:
        """Return the model's platform, inputs and outputs."""
        return dict(self._run(self._calls_to(model).metadata()))

    def models(self) -> list[str]:
        """Return the names of the server's models."""
        return list(self._run(self._calls.models()))

    def close(self) -> None:
        self._http.close()
        self._close_tunnel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncPredictor(_Base):
    """Predictor for asyncio."""

    def _open(self, options: dict[str, Any]) -> None:
        import httpx

        self._http = httpx.AsyncClient(**options)

    async def _run_all(self, flows: list[Flow]) -> list[Any]:
        import asyncio

        from ._parts import PARALLEL

        async def run(flow: Flow) -> Any:
            async with slots:
                return await self._run(flow)

        slots = asyncio.Semaphore(PARALLEL)
        tasks = [asyncio.ensure_future(run(flow)) for flow in flows]
        try:
            return [await task for task in tasks]
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, flow: Flow) -> Any:
        import asyncio

        import httpx

        result: Any = None
        while True:
            try:
                step = flow.send(result)
            except StopIteration as end:
                return end.value
            if isinstance(step, list):
                result = await self._run_all(step)
                continue
            try:
                result = await (self._http.send(step) if isinstance(step, httpx.Request) else asyncio.sleep(step))
            except httpx.TransportError as error:
                result = error

    async def predict(
        self,
        rows: Any,
        *,
        model: str | int | None = None,
        output: str | list[str] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Any:
        return await self._run(self._calls_to(model).predict(rows, output, params))

    async def predict_proba(self, rows: Any, *, model: str | int | None = None) -> Any:
        return await self.predict(rows, model=model, output="predict_proba")

    async def explain(self, rows: Any, *, model: str | int | None = None) -> Any:
        return await self._run(self._calls_to(model).explain(rows))

    async def metadata(self, *, model: str | int | None = None) -> dict[str, Any]:
        return dict(await self._run(self._calls_to(model).metadata()))

    async def models(self) -> list[str]:
        return list(await self._run(self._calls.models()))

    async def close(self) -> None:
        await self._http.aclose()
        self._close_tunnel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
