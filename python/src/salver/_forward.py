"""A port on 127.0.0.1 that leads to one of a service's pods, through the Kubernetes API."""

import contextlib
import socket
import threading
from typing import Any

from ._kube import GROUP_VERSION, Kube, path
from ._pods import serving_container
from .errors import SalverError, UnreachableError

TEMPLATE_LABEL = "serving.salver.dev/template"


class Forward:
    """A port-forward. Each connection picks a pod again, so the port-forward keeps working after a rollout."""

    def __init__(
        self, kube: Kube, namespace: str, service: str, component: str, template: str | None, port: int
    ) -> None:
        self._kube, self._where, self._template = kube, (namespace, service, component), template
        # Why the last connection could not be made.
        self.error: SalverError | None = None
        self._listener = socket.create_server(("127.0.0.1", port))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):  # the listener has closed
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _pick(self) -> tuple[str, int]:
        """Return a ready pod's name, and its server's port."""
        namespace, service, component = self._where
        isvc = self._kube.call("GET", path(GROUP_VERSION, "inferenceservices", namespace, service))
        traffic = isvc.get("status", {}).get("components", {}).get(component, {}).get("traffic", [])
        templates = {self._template} if self._template else {t.get("template") for t in traffic if t["percent"]}
        for pod in self._kube.pods(*self._where):
            ready = any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"].get("conditions", []))
            if (
                ready
                and pod["metadata"]["labels"].get(TEMPLATE_LABEL) in templates
                and "deletionTimestamp" not in pod["metadata"]
            ):
                container = serving_container(pod, isvc["spec"].get(component, {}))
                return pod["metadata"]["name"], container["ports"][0]["containerPort"]
        raise UnreachableError(f"{service} has no ready pod to forward to; a port-forward cannot wake it from zero")

    def _connect(self) -> Any:
        from kubernetes import client, stream

        pod, port = self._pick()
        # portforward patches the ApiClient that it is given, so each connection needs its own.
        api = client.CoreV1Api(client.ApiClient(self._kube.configuration))
        forward: Any = stream.portforward
        try:
            tunnel = forward(api.connect_get_namespaced_pod_portforward, pod, self._where[0], ports=str(port))
        except (client.ApiException, AttributeError) as error:
            # kubernetes 36 fails with an AttributeError while it handles the ApiException.
            cause = error.__context__ if isinstance(error, AttributeError) else error
            if not isinstance(cause, client.ApiException):
                raise
            raise UnreachableError(
                f"the port-forward was refused (it needs pods/portforward): {cause.reason}"
            ) from None
        return tunnel.socket(port)

    def _serve(self, local: socket.socket) -> None:
        with local:
            try:
                remote, self.error = self._connect(), None
            except SalverError as error:
                self.error = error
                return
            local.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with contextlib.closing(remote):
                answers = threading.Thread(target=copy, args=(remote, local), daemon=True)
                answers.start()
                copy(local, remote)
                answers.join()


def copy(source: Any, sink: Any) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
