import pytest

from salver import InvalidError, history


def test_a_rollback_names_a_component_that_the_service_lacks() -> None:
    isvc = {"metadata": {"name": "churn", "generation": 1}, "spec": {"predictor": {}}}
    with pytest.raises(InvalidError, match="churn has no transformer"):
        history.rollback_target([], isvc, "transformer", None)
