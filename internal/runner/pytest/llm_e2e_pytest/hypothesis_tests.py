"""Prepares a Hypothesis test for a retry."""

from __future__ import annotations

import sys
from typing import Any

import pytest


def prepare_retry(item: pytest.Item) -> None:
    """Let the test run on a new instance of its class, and make it meet the input that failed."""
    hypothesis: Any = sys.modules.get("hypothesis")
    if hypothesis is None or not isinstance(item, pytest.Function):
        return
    test: Any = getattr(item.cls, item.originalname, None) if item.cls else item.obj
    settings = getattr(test, "_hypothesis_internal_use_settings", None)
    if not isinstance(settings, hypothesis.settings):
        return
    # Hypothesis does the same for a parametrized method: https://github.com/HypothesisWorks/hypothesis/issues/3733
    check = getattr(hypothesis.HealthCheck, "differing_executors", None)
    if check is not None and check not in settings.suppress_health_check:
        suppressed = [*settings.suppress_health_check, check]
        vars(test)["_hypothesis_internal_use_settings"] = hypothesis.settings(
            settings, suppress_health_check=suppressed
        )
    # With no database to replay the failure from, new random inputs could miss it and pass.
    seed = getattr(test, "_hypothesis_internal_use_generated_seed", None)
    if settings.database is None and seed is not None:
        vars(test)["_hypothesis_internal_use_seed"] = seed
