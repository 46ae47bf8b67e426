"""The templates that have served at 100%, as the controller records them."""

from dataclasses import dataclass, field
from typing import Any

from . import _kube
from ._display import safe_to_show
from ._schema import Json, plain
from .errors import InvalidError, SalverError
from .types import InferenceService

FORMAT_VERSION = 1
SCALE_FIELDS = ("replicas", "minReplicas", "maxReplicas", "scaleMetric", "scaleTarget")
# History omits these fields, and a rollback keeps their current values.
KEPT_FIELDS = (*SCALE_FIELDS, "rollout")
CANARY = "canaryTrafficPercent"


@dataclass(frozen=True)
class Revision:
    number: int
    template: str
    first_served: str
    baseline: bool
    # The component as it was written, without its scale.
    spec: Json = field(repr=False)
    # The Secret of spec.auth that it ran with, if any.
    keys: str | None = None

    @property
    def storage_uri(self) -> str | None:
        key = model_key(self.spec)
        return self.spec[key]["storageUri"] if key else None

    def __repr__(self) -> str:
        shown = {name: value for name, value in vars(self).items() if name != "spec" and value is not None}
        shown["storage_uri"] = safe_to_show(self.storage_uri)
        return f"Revision({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def model_key(component: Json) -> str | None:
    """Return "model", or the shorthand that stands for it."""
    return next((key for key, value in component.items() if isinstance(value, dict) and "storageUri" in value), None)


def _controller(entry: Json) -> str | None:
    """Return the UID of the owner that controls an entry. Other owners, such as a backup tool, do not count."""
    return next((ref["uid"] for ref in entry["metadata"].get("ownerReferences", []) if ref.get("controller")), None)


def order(entry: Json) -> tuple[int, str, bool, str]:
    """As in the controller, an entry from a backup comes after another of the same number."""
    metadata = entry["metadata"]
    restored = not _controller(entry) or "serving.salver.dev/restored" in metadata.get("annotations", {})
    return entry["revision"], metadata["creationTimestamp"], restored, metadata["name"]


def read(kube: _kube.Kube, isvc: InferenceService, component: str) -> list[Revision]:
    """Return the oldest first. Entries of a deleted service of the same name are left out."""
    metadata = isvc.metadata
    selector = f"{_kube.SERVICE_LABEL}={metadata.name},{_kube.COMPONENT_LABEL}={component}"
    url = _kube.path("apps/v1", "controllerrevisions", metadata.namespace)
    entries = [
        entry
        for entry in kube.call("GET", url, labelSelector=selector)["items"]
        if _controller(entry) in (None, metadata.uid) and "deletionTimestamp" not in entry["metadata"]
    ]
    entries.sort(key=order)
    for entry in entries:
        if entry["data"].get("formatVersion") != FORMAT_VERSION:
            raise SalverError(f"the history entry {entry['metadata']['name']} has a newer format; upgrade this package")
    return [
        Revision(
            e["revision"],
            e["data"]["template"]["hash"],
            e["metadata"]["creationTimestamp"],
            e is entries[-1],
            e["data"]["spec"],
            keys_of(e["data"]["template"]),
        )
        for e in entries
    ]


def keys_of(template: Json) -> str | None:
    volumes = template.get("spec", {}).get("volumes", [])
    return next((v["secret"]["secretName"] for v in volumes if v["name"] == "salver-spec-auth" and "secret" in v), None)


def is_scaling(annotation: str) -> bool:
    return annotation.startswith("autoscaling.knative.dev/") and annotation != "autoscaling.knative.dev/class"


def recorded(component: Json) -> Json:
    """Return the part of a component that history keeps."""
    kept: Json = {key: plain(value) for key, value in component.items() if key not in (*KEPT_FIELDS, CANARY)}
    kept["annotations"] = {key: x for key, x in kept.get("annotations", {}).items() if not is_scaling(key)}
    return {key: value for key, value in kept.items() if value not in ({}, []) or key == "batcher"}


def restored(revision: Revision, current: Json) -> Json:
    """Return a revision's spec with the current scale and rollout block, but with no canary."""
    spec: Json = plain(revision.spec) | {key: current[key] for key in KEPT_FIELDS if key in current}
    if scaling := {key: value for key, value in current.get("annotations", {}).items() if is_scaling(key)}:
        spec["annotations"] = spec.get("annotations", {}) | scaling
    return spec


def rollback_component(isvc: Json, named: str | None) -> str:
    """Return the component to roll back. While another component is in a rollout, the caller must name one."""
    if named:
        return named.lower()
    for other in ("transformer", "explainer"):
        status = isvc.get("status", {}).get("components", {}).get(other, {})
        if other in isvc["spec"] and status.get("template") != status.get("baselineTemplate"):
            name = isvc["metadata"]["name"]
            raise InvalidError(f"the {other} of {name} is in a rollout: say which component you mean with component=")
    return "predictor"


def rollback_target(revisions: list[Revision], isvc: Json, component: str, number: int | None) -> Revision:
    """Return the revision to restore. By default it is the baseline, or the one before if the spec is the baseline."""
    name, spec = isvc["metadata"]["name"], isvc["spec"].get(component)
    if spec is None:
        raise InvalidError(f"{name} has no {component}")
    if not revisions:
        raise InvalidError(f"{name} has no history: none of its models has been ready yet")
    status: dict[str, Any] = isvc.get("status", {})
    observed = status.get("observedGeneration") == isvc["metadata"]["generation"]
    # The status's template hash also matches a spec that is equivalent but written differently.
    settled = recorded(spec) == recorded(revisions[-1].spec) or (
        observed and status.get("components", {}).get(component, {}).get("template") == revisions[-1].template
    )
    # A rollback keeps the current keys, so it skips revisions that differ only in their keys.
    earlier = [r for r in revisions[:-1] if r.spec != revisions[-1].spec or r.keys == revisions[-1].keys]
    if number is not None:
        # If two revisions have the same number, the status refers to the later one.
        target = next((revision for revision in reversed(revisions) if revision.number == number), None)
        if target is None:
            raise InvalidError(f"{name} has no revision {number}; it has {[r.number for r in revisions]}")
    elif not settled:
        target = revisions[-1]
    elif not earlier:
        raise InvalidError(f"{name} runs its only revision, so there is nothing to go back to")
    else:
        target = earlier[-1]
    if not target.baseline and CANARY not in spec and recorded(target.spec) == recorded(spec):
        raise InvalidError(f"revision {target.number} differs from {name} only in its runtime; change the runtime back")
    return target
