"""The SDK's entry point: a client for one cluster, with a default namespace."""

from __future__ import annotations

import base64
import builtins
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _kube, _spec
from ._manifests import Manifest, documents
from ._runtimes import Runtimes
from ._schema import Json
from ._source import Source
from .errors import ConflictError, InvalidError, NotFoundError
from .history import Revision
from .keys import Keys
from .resources import Event, Resource
from .service import TIMEOUT, Service
from .types import ClusterServingRuntime, InferenceService, ServingRuntime

if TYPE_CHECKING:
    from typing_extensions import Self


class Client:
    """Connects as kubectl would: by a kubeconfig and its context, or else as the pod's ServiceAccount.

    ingress, headers and port_forward say how predictions reach a service: see Service.predictor. api_key is yours,
    for a service that asks for one. By default it is the variable SALVER_API_KEY.
    """

    def __init__(
        self,
        kubeconfig: str | os.PathLike[str] | None = None,
        *,
        context: str | None = None,
        namespace: str | None = None,
        ingress: str | None = None,
        headers: Mapping[str, str] | None = None,
        port_forward: bool | None = None,
        progress: bool = True,
        api_key: str | None = None,
    ) -> None:
        self._kube = _kube.Kube(kubeconfig, context)
        self.namespace: str = namespace or self._kube.namespace
        self.ingress, self.headers, self.port_forward = ingress, dict(headers or {}), port_forward
        self.progress = progress
        self._api_key = api_key
        self.services = Resource(self._kube, InferenceService, self.namespace)
        self.runtimes = Resource(self._kube, ServingRuntime, self.namespace)
        self.cluster_runtimes = Resource(self._kube, ClusterServingRuntime, None)

    def __repr__(self) -> str:
        return f"<Client {self._kube.configuration.host}, namespace {self.namespace}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kube.close()

    def deploy(
        self,
        name: str,
        model: Any = None,
        *,
        example: Any = None,
        upload_to: str | None = None,
        storage_uri: str | None = None,
        format: str | None = None,
        mode: str | None = None,
        auth: str | None = None,
        secret: str | None = None,
        service_account: str | None = None,
        storage_options: Mapping[str, Any] | None = None,
        requirements: builtins.list[str] | None = None,
        namespace: str | None = None,
        wait: bool = True,
        timeout: float | None = TIMEOUT,
        **fields: Any,
    ) -> Service:
        """Serve a fitted model or a local path (with upload_to), or a stored model (storage_uri and format).

        model may also be a URI of MLflow's, such as "models:/churn@champion". An alias is replaced by its version.

        example is some rows as the model was trained on them, such as X.head(200). It gives each column its dtype,
        and every pod must answer it before it takes requests. The rows are stored beside the model.

        A scikit-learn model is exported to the format salver, whose pods have no Python, if the salver program is
        installed and can convert it. format="sklearn" always uploads the pickle.

        A dict of models by name is served by one service: see Service.models. example is then one for all, or a
        dict with one for each. multi_model=True says that a folder or storage_uri holds many models.

        A salver.graph.Graph puts several models behind one URL. Each takes its own columns of example.

        If the service exists, the model takes all of its requests once it is ready, and settings that are not
        given stay. fields are those of types.Predictor and types.Model, such as min_replicas=0.

        auth names a Secret, which keys() makes. The service then accepts only callers with a key in that Secret.

        With rollout={}, or a dict of limits, the model must first be judged beside the one that serves. The call
        waits for the verdict, and raises RolloutError if the model is rejected.
        """
        _spec.check_fields(fields)
        if auth is not None and not isinstance(auth, str):
            raise InvalidError(f"auth is a {type(auth).__name__}; give the name of a Secret, such as keys(name).secret")
        namespace = namespace or self.namespace
        try:
            service: Service | None = self.get(name, namespace=namespace)
        except NotFoundError:
            service = None
        source = Source(model, upload_to, storage_uri, format, storage_options, requirements, example)
        present = service.spec.predictor.to_dict() if service else {}
        fields = source.with_multi_model(present, fields)
        runtimes = Runtimes(self.runtimes, self.cluster_runtimes, namespace)
        source.store(runtimes, service.object if service else None, fields, progress=self.progress)

        def change(isvc: Json) -> None:
            predictor = isvc["spec"]["predictor"]
            source.set_model_in(predictor)
            _spec.set_canary(predictor, None)
            _spec.set_fields(predictor, fields, secret, service_account)
            source.annotate(isvc)
            if auth is not None:
                isvc["spec"]["auth"] = {"secretName": auth}
            if mode is not None:
                isvc["metadata"].setdefault("annotations", {})[_kube.MODE_ANNOTATION] = mode

        if service is None:
            metadata = {"name": name, "namespace": namespace}
            isvc: Json = {
                "apiVersion": _kube.GROUP_VERSION,
                "kind": "InferenceService",
                "metadata": metadata,
                "spec": {"predictor": {}},
            }
            change(isvc)
            try:
                return self.create(isvc, wait=wait, timeout=timeout)._show_report(source)
            except ConflictError:  # someone else created the service during the upload
                service = self.get(name, namespace=namespace)
        return service._edit(change, wait, timeout)._show_report(source)

    def create(self, manifest: Manifest, *, wait: bool = False, timeout: float | None = TIMEOUT) -> Service:
        """Create one InferenceService from a typed object, a dict or a file."""
        return Service(self, self.services.create(manifest))._maybe_wait(wait, timeout)

    def apply(
        self, manifest: Manifest, *, force: bool = True, wait: bool = False, timeout: float | None = TIMEOUT
    ) -> Service:
        """Create or update one InferenceService, by server-side apply."""
        return Service(self, self.services.apply(manifest, force=force))._maybe_wait(wait, timeout)

    def apply_all(self, manifest: Manifest, *, force: bool = True) -> builtins.list[Service]:
        """Apply every document of a file, of any kind, and return its InferenceServices."""
        services = []
        for document in documents(manifest):
            version, kind, metadata = document["apiVersion"], document["kind"], document["metadata"]
            if (version, kind) == (_kube.GROUP_VERSION, "InferenceService"):
                services.append(self.apply(document, force=force))
                continue
            offered = self._kube.call("GET", _kube.path(version))["resources"]
            resource = next((r for r in offered if r["kind"] == kind and "/" not in r["name"]), None)
            if resource is None:
                raise InvalidError(f"the cluster has no kind {kind} in {version}")
            namespace = metadata.get("namespace", self.namespace) if resource["namespaced"] else None
            self._kube.apply(
                _kube.path(version, resource["name"], namespace, metadata.get("name", "")), document, force
            )
        return services

    def replace(self, manifest: Manifest) -> Service:
        return Service(self, self.services.replace(manifest))

    def patch(
        self, name: str, patch: Mapping[str, Any] | builtins.list[Any], *, namespace: str | None = None
    ) -> Service:
        """A mapping is a merge patch, in which None removes a field. A list is a JSON patch."""
        return Service(self, self.services.patch(name, patch, namespace=namespace))

    def get(self, name: str, *, namespace: str | None = None) -> Service:
        return Service(self, self.services.get(name, namespace=namespace))

    def list(self, *, labels: str | None = None, namespace: str | None = None) -> builtins.list[Service]:
        return [Service(self, isvc) for isvc in self.services.list(labels=labels, namespace=namespace)]

    def delete(self, name: str, *, namespace: str | None = None) -> None:
        self.services.delete(name, namespace=namespace)

    def watch(
        self,
        name: str | None = None,
        *,
        labels: str | None = None,
        namespace: str | None = None,
        timeout: float | None = None,
    ) -> Iterator[Event[InferenceService]]:
        return self.services.watch(name, labels=labels, namespace=namespace, timeout=timeout)

    def scale(self, name: str, replicas: int | None, *, namespace: str | None = None, wait: bool = True) -> Service:
        return self.get(name, namespace=namespace).scale(replicas, wait=wait)

    def history(self, name: str, *, namespace: str | None = None) -> builtins.list[Revision]:
        return self.get(name, namespace=namespace).history()

    def logs(self, name: str, *, namespace: str | None = None, tail: int | None = None, previous: bool = False) -> str:
        return self.get(name, namespace=namespace).logs(tail=tail, previous=previous)

    def keys(self, name: str, *, secret: str | None = None, namespace: str | None = None) -> Keys:
        """Return the keys of a service, which need not exist yet.

        secret is by default that of the service's spec.auth, or else NAME-keys.
        """
        return Keys(self, namespace or self.namespace, name, secret)

    def create_secret(self, name: str, values: Mapping[str, str], *, namespace: str | None = None) -> str:
        """Create or update a Secret of environment variables, and return its name for secret=."""
        for key, value in values.items():
            if not isinstance(value, str):
                raise InvalidError(f"the value of {key} is a {type(value).__name__}; give a string")
        data = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
        body = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data}
        self._kube.apply(_kube.path("v1", "secrets", namespace or self.namespace, name), body, True)
        return name

    def create_s3_secret(
        self,
        name: str,
        *,
        access_key_id: str,
        secret_access_key: str,
        session_token: str | None = None,
        endpoint_url: str | None = None,
        region: str | None = None,
        namespace: str | None = None,
    ) -> str:
        """endpoint_url is the store's address as the pods see it."""
        if not (access_key_id and secret_access_key):
            raise InvalidError("access_key_id or secret_access_key is empty; a public bucket needs no Secret")
        values = {
            "AWS_ACCESS_KEY_ID": access_key_id,
            "AWS_SECRET_ACCESS_KEY": secret_access_key,
            "AWS_SESSION_TOKEN": session_token,
            "AWS_ENDPOINT_URL": endpoint_url,
            "AWS_REGION": region,
        }
        return self.create_secret(name, {key: value for key, value in values.items() if value}, namespace=namespace)
