"""Everything that the SDK raises on purpose."""


class SalverError(Exception):
    """The base class of the SDK's exceptions."""


class ApiError(SalverError):
    """The Kubernetes API refused a call."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotFoundError(ApiError):
    """There is no such object."""


class ConflictError(ApiError):
    """The object exists already, or someone else has changed it."""


class ForbiddenError(ApiError):
    """The credentials are wrong, or lack the permission."""


class InvalidError(ApiError, ValueError):
    """An argument, a file or an object is wrong."""


class UnreachableError(SalverError):
    """The cluster, the store or the service cannot be reached."""


class RolloutError(SalverError):
    """The service will not become ready as it is. What served before still serves."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class WaitTimeoutError(SalverError, TimeoutError):
    """The wait is over, but the rollout goes on. The reason is the last one seen."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class PredictionError(SalverError):
    """The service answered with an error. revision names the one that did, if the answer says."""

    def __init__(self, message: str, status: int | None = None, revision: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.revision = revision


class ModelWarning(UserWarning):
    """The served model's answers may not be the model's own."""
