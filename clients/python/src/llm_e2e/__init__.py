"""Retries, validators and waits for tests of LLM applications.

Everything here works under plain pytest or unittest. Under `llm-e2e run`, what a test checks,
counts and asks for also reaches the run's reports.
"""

from ._checks import Finding, prefer, require
from ._errors import CheckFailed, EmptyReplyError, SystemFailure
from ._plugin import attempts, tokens
from ._requester import Requester, RequestStats
from ._retry import retry_on_llm_variability
from ._wait import wait_for_phase, wait_for_phase_async

__all__ = [
    "CheckFailed",
    "EmptyReplyError",
    "Finding",
    "RequestStats",
    "Requester",
    "SystemFailure",
    "attempts",
    "prefer",
    "require",
    "retry_on_llm_variability",
    "tokens",
    "wait_for_phase",
    "wait_for_phase_async",
]
