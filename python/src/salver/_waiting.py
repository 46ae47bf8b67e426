"""Waits until one generation of a service serves, in the mode that it asks for."""

from collections.abc import Iterator
from typing import Any

from ._display import Progress
from ._kube import MODE_ANNOTATION
from .errors import NotFoundError, RolloutError, WaitTimeoutError
from .history import KEPT_FIELDS
from .resources import Resource
from .types import Condition, InferenceService

UNSEEN = "Waiting for the controller to see the change."


class DefaultTimeout(float):
    """Marks the default timeout, which does not end a wait while a candidate is being judged."""


def condition(isvc: InferenceService, kind: str) -> Condition | None:
    """Return a condition only if it describes the current generation and annotations."""
    if not isvc.status or isvc.status.observed_generation != isvc.metadata.generation:
        return None
    annotations = isvc.metadata.annotations or {}
    if any(annotations.get(key, "") != value for key, value in (isvc.status.observed_annotations or {}).items()):
        return None
    return next((c for c in isvc.status.conditions or [] if c.type == kind), None)


def requested_mode(isvc: InferenceService) -> str | None:
    mode = (isvc.metadata.annotations or {}).get(MODE_ANNOTATION)
    return mode and mode.strip().lower()


def is_ready(isvc: InferenceService) -> bool:
    ready = condition(isvc, "Ready")
    # An older manager does not say which annotations it saw, so Ready may still describe the old mode.
    return bool(ready and ready.status == "True" and isvc.status and requested_mode(isvc) in (None, isvc.status.mode))


def desired_state(isvc: InferenceService) -> Any:
    """Return the spec and the mode, without the scale and the rollout's limits, which may change during a wait."""
    spec = {name: {k: x for k, x in part.items() if k not in KEPT_FIELDS} for name, part in isvc.spec.to_dict().items()}
    return spec, requested_mode(isvc)


def wait(
    services: Resource[InferenceService],
    wanted: InferenceService,
    *,
    timeout: float | None,
    shown: bool,
    through_stalls: bool,
    may_stop: bool,
) -> InferenceService:
    name = wanted.metadata.name or ""
    progress, reason = Progress(name, shown), ""

    def is_done(isvc: InferenceService) -> bool:
        nonlocal reason
        if desired_state(isvc) != desired_state(wanted):
            raise RolloutError(f"{name} was changed by someone else before it was ready", "Superseded")
        ready = condition(isvc, "Ready")
        reason, message = (ready.reason, ready.message) if ready else ("", UNSEEN)
        if is_ready(isvc):
            progress.show(f"Ready at {isvc.status and isvc.status.url}")
            return True
        stopped = reason == "Stopped" and isvc.status is not None and requested_mode(isvc) in (None, isvc.status.mode)
        if (condition(isvc, "Stalled") and not through_stalls) or (stopped and not may_stop):
            raise RolloutError(f"{name}: {reason}: {message}", reason)
        progress.show(UNSEEN if ready and ready.status == "True" else message)
        return stopped

    def changes() -> Iterator[InferenceService]:
        services.get(name, namespace=wanted.metadata.namespace)  # a watch does not report a missing service
        again = True
        while again:
            again = False
            for event in services.watch(name, namespace=wanted.metadata.namespace, timeout=timeout):
                if event.type == "DELETED" or event.object.metadata.uid != wanted.metadata.uid:
                    raise NotFoundError(f"{name} was deleted before it was ready", 404)
                yield event.object
                again = again or (reason == "Judging" and isinstance(timeout, DefaultTimeout))

    try:
        for isvc in changes():
            if is_done(isvc):
                return isvc
    finally:
        progress.close()
    state = f"{reason}: {progress.last}" if reason else progress.last
    raise WaitTimeoutError(
        f"{name} is not ready after {timeout:g} s, and its rollout goes on. Its last state: {state}", reason
    )
