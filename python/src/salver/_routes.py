"""Finds the way from this process to a service."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from .errors import InvalidError, UnreachableError
from .types import TrafficTarget

if TYPE_CHECKING:
    from ._forward import Forward
    from .predictor import AsyncPredictor, Predictor
    from .service import Service, Side

Caller = TypeVar("Caller", "Predictor", "AsyncPredictor")

# How long after Ready an ingress may still send requests to the revision before.
ROUTE_SECONDS = 10


def front(service: Service) -> str:
    return "transformer" if "transformer" in service.spec.to_dict() else "predictor"


def targets(service: Service) -> list[TrafficTarget]:
    component = (service.status.components or {}).get(front(service))
    return component.traffic or [] if component else []


def target(service: Service, side: Side) -> TrafficTarget:
    if side not in ("latest", "prev"):
        raise InvalidError(f'side is {side!r}; use "latest" or "prev"')
    if not any(t.tag == side and t.url for t in targets(service)):
        service.object = service._client.services.get(service.name, namespace=service.namespace)
    for found in targets(service):
        if found.tag == side and found.url:
            return found
    raise InvalidError(
        f"{service.name} has no side {side!r}, as no canary of its {front(service)} is ready; leave side out"
    )


def forward(service: Service, template: str | None, port: int = 0) -> Forward:
    from ._forward import Forward

    return Forward(service._client._kube, service.namespace, service.name, front(service), template, port)


def connect(kind: type[Caller], service: Service, side: Side | None, options: dict[str, Any]) -> Caller:
    given = arguments(service, side, options)
    try:
        return kind(**given)
    except TypeError:  # an unknown option, and so no client that would close the port-forward
        if "_tunnel" in given:
            given["_tunnel"].close()
        raise


def arguments(service: Service, side: Side | None, options: dict[str, Any]) -> dict[str, Any]:
    """Return those of a Predictor."""
    client = service._client
    if not service.url:
        service.object = client.services.get(service.name, namespace=service.namespace)
    chosen = side and target(service, side)
    if not service.url or not service.status.address:
        raise UnreachableError(f"{service.name} has no URL yet; wait() says why")
    external, internal = service.url, service.status.address.url
    is_exposed = external != internal
    if chosen and chosen.url:
        external = chosen.url
        label = urlsplit(external).netloc.partition(".")[0]
        internal = internal.replace(f"//{service.name}.", f"//{label}.", 1)

    options = {"name": service.name, "ingress": client.ingress, **options}
    options["headers"] = {**client.headers, **(options.get("headers") or {})}
    forwarded = options.pop("port_forward", client.port_forward)
    if forwarded is None:
        forwarded = not (is_exposed or client._kube.inside or options["ingress"])
    if forwarded:
        if not chosen and any(t.tag for t in targets(service)):
            raise InvalidError("a port-forward reaches one pod and cannot split a canary's requests; give side=")
        tunnel = forward(service, chosen.template if chosen else None)
        return {**options, "url": tunnel.url, "ingress": None, "_tunnel": tunnel}

    if service._became_ready is not None and time.monotonic() < service._became_ready + ROUTE_SECONDS:
        revisions = {t.revision_name or t.template for t in ([chosen] if chosen else targets(service))}
        options["_expected"] = (revisions, service._became_ready + ROUTE_SECONDS)
    direct = client._kube.inside and not options["ingress"]
    return {**options, "url": internal if direct else external}
