"""Chooses how this process reaches a service: by its external URL, its in-cluster address or a port-forward."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ._kube import Kube
from .errors import InvalidError, UnreachableError
from .types import ComponentStatus, InferenceService, TrafficTarget

if TYPE_CHECKING:
    from ._forward import Forward

# For this long after Ready, an ingress may still send requests to the previous revision.
ROUTE_SECONDS = 10


def components(isvc: InferenceService) -> dict[str, ComponentStatus]:
    return (isvc.status.components if isvc.status else None) or {}


def entry_component(isvc: InferenceService) -> str:
    """Return the component that receives the service's requests."""
    return "transformer" if "transformer" in isvc.spec.to_dict() else "predictor"


def targets(isvc: InferenceService) -> list[TrafficTarget]:
    component = components(isvc).get(entry_component(isvc))
    return component.traffic or [] if component else []


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


@dataclass
class Router:
    """Finds the route to one service. Where isvc lacks an address, reload reads the service again."""

    kube: Kube
    namespace: str
    name: str
    isvc: InferenceService
    reload: Callable[[], InferenceService]
    # When a wait last saw the service become ready, by time.monotonic.
    ready_at: float | None

    def target(self, side: str) -> TrafficTarget:
        if side not in ("latest", "prev"):
            raise InvalidError(f'side is {side!r}; use "latest" or "prev"')
        if not any(t.tag == side and t.url for t in targets(self.isvc)):
            self.isvc = self.reload()
        for found in targets(self.isvc):
            if found.tag == side and found.url:
                return found
        component = entry_component(self.isvc)
        raise InvalidError(
            f"{self.name} has no side {side!r}, as no canary of its {component} is ready; leave side out"
        )

    def side_address(self, side_url: str, service_url: str, address: str) -> str:
        """Return the in-cluster address of a canary's side, or side_url if the status does not reveal it.

        Knative names the side by the cluster's tag template, and puts that name into the cluster's domain template.
        The URLs of the component and the service show what the domain template puts before and after a name.
        """
        component = entry_component(self.isvc)
        component_host = host(components(self.isvc)[component].url or "")
        for name in re.finditer(re.escape(f"{self.name}-{component}"), component_host):
            before, after = component_host[: name.start()], component_host[name.end() :]
            side = re.fullmatch(f"{re.escape(before)}([^.]+){re.escape(after)}", host(side_url))
            if side and before + self.name + after == host(service_url):
                return address.replace(f"//{self.name}.", f"//{side[1]}.", 1)
        return side_url

    def forward(self, template: str | None, port: int = 0) -> Forward:
        from ._forward import Forward

        return Forward(self.kube, self.namespace, self.name, entry_component(self.isvc), template, port)

    def predictor_arguments(self, side: str | None, options: dict[str, Any]) -> dict[str, Any]:
        """Return the arguments for a Predictor. options must have the keys ingress and port_forward."""
        if not (self.isvc.status and self.isvc.status.url):
            self.isvc = self.reload()
        chosen = self.target(side) if side else None
        status = self.isvc.status
        if not status or not status.url or not status.address:
            raise UnreachableError(f"{self.name} has no URL yet; wait() says why")
        external, internal = status.url, status.address.url
        is_exposed = host(external) != host(internal)  # with Knative's cluster-local TLS, only the schemes differ
        if chosen and chosen.url:
            external, internal = chosen.url, self.side_address(chosen.url, external, internal)

        options = dict(options)
        forwarded = options.pop("port_forward")
        if forwarded is None:
            forwarded = not (is_exposed or self.kube.inside or options["ingress"])
        if forwarded:
            if not chosen and any(t.tag for t in targets(self.isvc)):
                self.isvc = self.reload()
                chosen = next((t for t in targets(self.isvc) if t.tag and t.percent == 100), None)
            if not chosen and any(t.tag for t in targets(self.isvc)):
                raise InvalidError("a port-forward reaches one pod and cannot split a canary's requests; give side=")
            tunnel = self.forward(chosen.template if chosen else None)
            return {**options, "url": tunnel.url, "ingress": None, "_tunnel": tunnel}

        if self.ready_at is not None and time.monotonic() < self.ready_at + ROUTE_SECONDS:
            revisions = {t.revision_name or t.template for t in ([chosen] if chosen else targets(self.isvc))}
            options["_expected"] = (revisions, self.ready_at + ROUTE_SECONDS)
        direct = self.kube.inside and not options["ingress"]
        return {**options, "url": internal if direct else external}
