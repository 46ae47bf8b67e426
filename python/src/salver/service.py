"""One InferenceService: its state, its rollouts and its predictions."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timezone
from typing import Any, Literal, Protocol, TypeVar

from . import _display, _kube, _names, _pods, _report, _routes, _spec, _waiting, history
from ._kube import Kube
from ._runtimes import Runtimes
from ._schema import Json
from ._source import Source
from .comparison import Comparison
from .errors import InvalidError, NotFoundError, PredictionError, SalverError
from .evidence import Evidence
from .keys import Keys
from .predictor import AsyncPredictor, Predictor
from .resources import Resource
from .types import ClusterServingRuntime, InferenceService, InferenceServiceSpec, InferenceServiceStatus, ServingRuntime

Side = Literal["latest", "prev"]
TIMEOUT: float = _waiting.DefaultTimeout(600)
PREDICTOR = "predictor"
PROMOTE, RETRY = "serving.salver.dev/promote", "serving.salver.dev/retry"
_P = TypeVar("_P", Predictor, AsyncPredictor)


class _Client(Protocol):
    """The part of a Client that a Service uses. A Service sees later changes to these settings."""

    _kube: Kube
    _api_key: str | None
    namespace: str
    ingress: str | None
    headers: dict[str, str]
    port_forward: bool | None
    progress: bool
    services: Resource[InferenceService]
    runtimes: Resource[ServingRuntime]
    cluster_runtimes: Resource[ClusterServingRuntime]

    def delete(self, name: str, *, namespace: str | None = None) -> None: ...


class Service:
    """The service as it was last read. Its own changes and refresh() read it again."""

    def __init__(self, client: _Client, isvc: InferenceService, *, mode_changed: bool = False) -> None:
        del mode_changed  # accepted only for compatibility, because the status names its own mode
        self._client = client
        self.object = isvc
        self.name: str = isvc.metadata.name or ""
        self.namespace: str = isvc.metadata.namespace or client.namespace
        self._predictors: dict[Side | None, Predictor] = {}
        self._ready_at: float | None = None

    @property
    def spec(self) -> InferenceServiceSpec:
        return self.object.spec

    @property
    def status(self) -> InferenceServiceStatus:
        return self.object.status or InferenceServiceStatus()

    @property
    def url(self) -> str | None:
        return self.status.url

    @property
    def ready(self) -> bool:
        return _waiting.is_ready(self.object)

    def _summary(self) -> dict[str, object]:
        ready, predictor = _waiting.condition(self.object, "Ready"), self.spec.predictor.to_dict()
        key = history.model_key(predictor)
        return {
            "Service": f"{self.namespace}/{self.name}",
            "State": "Ready" if self.ready else ready.reason if ready and ready.status != "True" else "Pending",
            "Mode": self.status.mode,
            "Traffic": self.status.traffic_summary,
            "URL": self.url,
            "Format": _spec.format_of(predictor),
            "Models" if _spec.serves_many(predictor) else "Model": key
            and _display.safe_to_show(predictor[key]["storageUri"]),
            "Pods": self.status.replicas,
            "Message": ready and ready.message,
        }

    def __repr__(self) -> str:
        name, *facts = list(self._summary().values())[:5]
        return f"<Service {name}: {', '.join(str(fact) for fact in facts if fact)}>"

    def _repr_html_(self) -> str:
        return _display.table(self._summary().items())

    def _update(self, isvc: InferenceService) -> Service:
        self.object = isvc
        self.close()  # an open connection could still lead to an old pod or the old mode
        return self

    def _reload(self) -> InferenceService:
        """Read the service again. Unlike refresh, this keeps the prediction connections open."""
        self.object = self._client.services.get(self.name, namespace=self.namespace)
        return self.object

    def refresh(self) -> Service:
        return self._update(self._reload())

    def wait(self, timeout: float | None = TIMEOUT, *, through_stalls: bool = False) -> Service:
        """Return once the spec that this object holds is ready, in its mode.

        A stall raises RolloutError at once. With through_stalls the wait goes on, such as for an unfinished upload.
        Unless you give a timeout, the wait lasts as long as a judged rollout does.
        """
        return self._wait(timeout, through_stalls, may_stop=False)

    def _wait(self, timeout: float | None, through_stalls: bool, may_stop: bool) -> Service:
        self._update(
            _waiting.wait(
                self._client.services,
                self.object,
                timeout=timeout,
                shown=self._client.progress,
                through_stalls=through_stalls,
                may_stop=may_stop,
            )
        )
        self._ready_at = time.monotonic()
        return self

    def _maybe_wait(self, wait: bool, timeout: float | None) -> Service:
        return self._wait(timeout, False, may_stop=self.spec.predictor.replicas == 0) if wait else self

    def _edit(self, change: Callable[[Json], None], wait: bool, timeout: float | None) -> Service:
        """Apply a change to the latest object, and retry on a conflict."""

        def attempt() -> None:
            change(isvc := self.refresh().object.to_dict())
            self._update(self._client.services.replace(isvc))

        _kube.until_no_conflict(attempt)
        return self._maybe_wait(wait, timeout)

    def _show_report(self, source: Source) -> Service:
        """Show the engine and the warnings of a model that has just been deployed."""

        def fetch() -> Json:
            internal_key = ""  # this key already works while the callers' new keys have not reached the pods
            if self.spec.auth:
                with contextlib.suppress(SalverError):
                    internal_key = self.keys()._internal_key()
            api_key = internal_key or self._client._api_key
            return _report.fetch_state(self._client._kube, self.object, api_key, self.predictor)

        fitted, progress = source.is_all_fitted(), self._client.progress
        _report.show(self.object, fetch, expected_engine=source.engine, types_checked=fitted, progress=progress)
        return self

    def canary(
        self,
        model: Any = None,
        *,
        percent: int,
        example: Any = None,
        upload_to: str | None = None,
        storage_uri: str | None = None,
        format: str | None = None,
        secret: str | None = None,
        service_account: str | None = None,
        storage_options: Mapping[str, Any] | None = None,
        requirements: list[str] | None = None,
        wait: bool = True,
        timeout: float | None = TIMEOUT,
        **fields: Any,
    ) -> Service:
        """Give a new model or new settings a share of the requests. With only percent, change the share."""
        _spec.check_fields(fields)
        present = self.refresh().spec.predictor.to_dict()
        if not self.history():
            raise InvalidError(f"{self.name} has never been ready, so a canary would take every request; wait() first")
        source = Source(model, upload_to, storage_uri, format, storage_options, requirements, example)
        if has_model := bool(model is not None or example is not None or storage_uri or upload_to or format):
            fields = source.with_multi_model(present, fields)
            runtimes = Runtimes(self._client.runtimes, self._client.cluster_runtimes, self.namespace)
            source.store(runtimes, self.object, fields, progress=self._client.progress)
        elif not (fields or secret or service_account or history.CANARY in present):
            raise InvalidError(f"{self.name} has no canary whose share could change; give a model or storage_uri=")

        def change(isvc: Json) -> None:
            predictor = isvc["spec"][PREDICTOR]
            if has_model:
                source.set_model_in(predictor)
            _spec.set_fields(predictor, fields, secret, service_account)
            _spec.set_canary(predictor, percent)
            if has_model:
                source.annotate(isvc)

        self._edit(change, wait, timeout)
        return self._show_report(source) if has_model else self

    def promote(self, *, component: str = PREDICTOR, wait: bool = True, timeout: float | None = TIMEOUT) -> Service:
        """Give the candidate every request, whatever its share or its verdict."""

        def change(isvc: Json) -> None:
            if component == PREDICTOR and (candidate := self._pending_candidate()):
                isvc["metadata"].setdefault("annotations", {})[PROMOTE] = candidate
            elif history.CANARY not in isvc["spec"].get(component, {}):
                raise InvalidError(f"the {component} of {self.name} has no canary, so there is nothing to promote")
            _spec.set_canary(isvc["spec"][component], None)

        return self._edit(change, wait, timeout)

    def retry(self, *, wait: bool = True, timeout: float | None = TIMEOUT) -> Service:
        """Judge the candidate again, from the first step."""

        def change(isvc: Json) -> None:
            if not (candidate := self._pending_candidate()):
                raise InvalidError(
                    f"{self.name} has no candidate that is judged or rejected, so there is nothing to retry"
                )
            isvc["metadata"].setdefault("annotations", {})[RETRY] = (
                f"{candidate}/{datetime.now(timezone.utc).isoformat()}"
            )

        return self._edit(change, wait, timeout)

    def _pending_candidate(self) -> str | None:
        """Return the template hash of a candidate that is being judged or was rejected, or None."""
        if self.spec.predictor.rollout is None:
            return None
        if self.status.observed_generation != self.object.metadata.generation:
            raise InvalidError(f"the manager has not seen the latest spec of {self.name}; try again in a moment")
        status = _routes.components(self.object)[PREDICTOR]
        return status.template if status.rollout and status.template != status.baseline_template else None

    def evidence(self) -> Evidence:
        """Return what the latest judged rollout has found. A notebook draws both sides' answers."""
        self._reload()
        status = _routes.components(self.object).get(PREDICTOR)
        if not status or not status.rollout:
            raise InvalidError(f"{self.name} has no judged candidate; deploy a new model with rollout={{}}")
        return Evidence._of(status.rollout)

    def compare(
        self,
        rows: Any,
        *,
        max_disagreement_percent: float | None = None,
        tolerance: float | None = None,
        model: str | int | None = None,
        output: str | None = None,
    ) -> Comparison:
        """Send the rows to both sides of a canary, and report as "salver compare" does.

        The limits are those of the service's rollout block, or else its defaults.
        """
        from ._comparing import compare

        given = {"maxDisagreementPercent": max_disagreement_percent, "tolerance": tolerance}
        limits = self.refresh().spec.predictor.to_dict().get("rollout", {})
        status = _routes.components(self.object).get(PREDICTOR)
        if "transformer" in self.spec.to_dict() and status and status.template != status.baseline_template:
            raise InvalidError("the transformer hides the predictor's two sides; use evidence(), or salver compare")
        rejected = status and status.rollout and status.rollout.phase == "Rejected"
        if rejected or not any(target.tag == "latest" for target in _routes.targets(self.object)):
            raise InvalidError(f"{self.name} has no canary that runs; use salver compare on the two models' files")
        limits |= {name: value for name, value in given.items() if value is not None}
        return compare(
            self._cached_predictor("prev"), self._cached_predictor("latest"), rows, limits, model=model, output=output
        )

    def rollback(
        self, to: int | None = None, *, component: str | None = None, wait: bool = True, timeout: float | None = TIMEOUT
    ) -> Service:
        """End a canary or a failed rollout, or else go back to the model before. to is a number in history().

        component is the predictor by default, and must be given while a transformer or an explainer is in a rollout.
        """

        def change(isvc: Json) -> None:
            name = history.rollback_component(isvc, component)
            target = history.rollback_target(self.history(component=name), isvc, name, to)
            isvc["spec"][name] = history.restored(target, isvc["spec"][name])

        return self._edit(change, wait, timeout)

    def restart(self, *, wait: bool = True, timeout: float | None = TIMEOUT) -> Service:
        """Start new pods of the same spec, such as after you correct a Secret."""
        stamp = {"serving.salver.dev/restarted-at": datetime.now(timezone.utc).isoformat()}
        return self._edit(
            lambda isvc: isvc["spec"][PREDICTOR].setdefault("annotations", {}).update(stamp), wait, timeout
        )

    def scale(self, replicas: int | None, *, wait: bool = True, timeout: float | None = TIMEOUT) -> Service:
        """Pin the number of pods, as kubectl scale does. None returns control to the autoscaler."""
        patch = {"spec": {PREDICTOR: {"replicas": replicas}}}
        return self._update(self._client.services.patch(self.name, patch, namespace=self.namespace))._maybe_wait(
            wait, timeout
        )

    def delete(self) -> None:
        self.close()
        self._client.delete(self.name, namespace=self.namespace)

    def history(self, *, component: str = PREDICTOR) -> list[history.Revision]:
        """Return what has served at 100%, oldest first."""
        return history.read(self._client._kube, self.object, component)

    def keys(self, *, secret: str | None = None) -> Keys:
        """Return the callers' keys, to add, list and revoke: see Client.keys."""
        return Keys(self._client, self.namespace, self.name, secret)

    def logs(self, *, component: str = PREDICTOR, tail: int | None = None, previous: bool = False) -> str:
        """Return each pod's log under its name. previous gives the log from before the container's last crash."""
        kube, spec, parts = self._client._kube, self.spec.to_dict().get(component, {}), []
        for pod in kube.pods(self.namespace, self.name, component):
            name = pod["metadata"]["name"]
            query = {"container": _pods.serving_container(pod, spec)["name"], "tailLines": tail, "previous": previous}
            try:
                text = b"".join(kube.lines(_kube.path("v1", "pods", self.namespace, name) + "/log", 60, **query))
                parts.append(f"==> {name} <==\n{text.decode(errors='replace')}")
            except (InvalidError, NotFoundError) as error:  # the pod has not started, or was just deleted
                parts.append(f"==> {name} <==\n{error}\n")
        return "".join(parts)

    def models(self, *, side: Side | None = None) -> list[str]:
        """Return the names of the models that the service has. Pass one as model=."""
        return self._cached_predictor(side).models()

    def predict(
        self,
        rows: Any,
        *,
        model: str | int | None = None,
        side: Side | None = None,
        output: str | list[str] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Any:
        """Return what the model's own predict would. model picks one of many, and side one side of a canary."""
        with self._predictor_for(side, model) as predictor:
            return predictor.predict(rows, model=model, output=output, params=params)

    def predict_proba(self, rows: Any, *, model: str | int | None = None, side: Side | None = None) -> Any:
        with self._predictor_for(side, model) as predictor:
            return predictor.predict_proba(rows, model=model)

    def explain(self, rows: Any, *, model: str | int | None = None, side: Side | None = None) -> Any:
        with self._predictor_for(side, model) as predictor:
            return predictor.explain(rows, model=model)

    @contextlib.contextmanager
    def _predictor_for(self, side: Side | None, model: str | int | None) -> Iterator[Predictor]:
        """Explain a 404 that a missing model= causes.

        The request is sent first, because a single model may still serve while the spec already has many.
        """
        try:
            yield self._cached_predictor(side)
        except PredictionError as error:
            if model is None and error.status == 404 and _spec.serves_many(self.spec.predictor.to_dict()):
                names = _names.abbreviated(self.models(side=side)) or "none at present"
                raise InvalidError(f"{self.name} serves many models: say which with model=. It has {names}") from None
            raise

    def _cached_predictor(self, side: Side | None) -> Predictor:
        if side not in self._predictors:
            self._predictors[side] = self.predictor(side)
        return self._predictors[side]

    def predictor(self, side: Side | None = None, *, model: str | int | None = None, **options: Any) -> Predictor:
        """Return a prediction client of your own. The options are Predictor's, and port_forward.

        On a service with many models, model is the default for the client's calls.

        With an ingress, requests go there under the service's host name. Otherwise they go to the in-cluster
        address from a pod, and from outside to the external URL or, where there is none, through a port-forward.
        """
        return self._connect(Predictor, side, model, options)

    def async_predictor(
        self, side: Side | None = None, *, model: str | int | None = None, **options: Any
    ) -> AsyncPredictor:
        return self._connect(AsyncPredictor, side, model, options)

    def _connect(self, kind: type[_P], side: Side | None, model: str | int | None, options: dict[str, Any]) -> _P:
        if model is not None and "name" in options:
            raise InvalidError("model and name both name the model to call; give only model")
        client, name = self._client, self.name if model is None else _names.text_of(model)
        defaults = {"ingress": client.ingress, "port_forward": client.port_forward, "api_key": client._api_key}
        headers = {**client.headers, **(options.get("headers") or {})}
        arguments = self._router().predictor_arguments(side, {"name": name, **defaults, **options, "headers": headers})
        try:
            return kind(**arguments)
        except TypeError:  # an option is unknown, so no predictor exists that would close the port-forward
            if "_tunnel" in arguments:
                arguments["_tunnel"].close()
            raise

    def _router(self) -> _routes.Router:
        return _routes.Router(self._client._kube, self.namespace, self.name, self.object, self._reload, self._ready_at)

    @contextlib.contextmanager
    def port_forward(self, port: int = 0) -> Iterator[str]:
        """Give a URL on 127.0.0.1 that leads to a ready pod, for any client."""
        with contextlib.closing(self._router().forward(None, port)) as forward:
            yield forward.url

    def close(self) -> None:
        """Close the connections that predictions have opened."""
        while self._predictors:
            self._predictors.popitem()[1].close()
