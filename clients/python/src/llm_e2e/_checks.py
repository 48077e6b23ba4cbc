"""Validators. They have one implementation, `llm-e2e check`, which this module runs."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from ._errors import CheckFailed, SystemFailure
from ._plugin import note

_BINARY_VARIABLE = "LLM_E2E_BIN"
_HOW_TO_INSTALL = (
    "install it with `go install github.com/org/llm-e2e-action/cmd/llm-e2e@latest`, "
    f"then put it on PATH or name it in {_BINARY_VARIABLE}"
)
# Keywords that describe the answer instead of naming a check.
_FACTS = ("tool_calls", "seconds")

# True while a test with log_responses runs. Answers are then printed, unless the plugin records them.
printing_answers: ContextVar[bool] = ContextVar("llm_e2e_printing_answers", default=False)


@dataclass(frozen=True)
class Finding:
    """The result of one check on an answer."""

    name: str
    passed: bool
    reason: str = ""
    kind: str = ""
    """Set if the check failed through a system error, such as a judge that could not be reached."""


def require(answer: str | None, /, *checks: str, **with_arguments: object) -> list[Finding]:
    """Raise `CheckFailed` unless the answer passes every check, by default "basic".

        require(reply, "basic", contains_any=["refund", "return"], min_length=40)

    `llm-e2e check --help` lists the checks. The keywords tool_calls and seconds are the
    input of the checks tool_call and max_duration. An answer that is itself a provider's error
    message, or a judge that cannot be reached, raises `SystemFailure` instead.
    """
    __tracebackhide__ = True
    findings = _evaluate(answer, checks, with_arguments, required=True)
    failed = [finding for finding in findings if not finding.passed]
    for finding in failed:
        if finding.kind:
            raise SystemFailure(f"{finding.name}: {finding.reason}", finding.kind, "check")
    if failed:
        raise CheckFailed("; ".join(f"{finding.name}: {finding.reason}" for finding in failed))
    return findings


def prefer(answer: str | None, /, *checks: str, **with_arguments: object) -> list[Finding]:
    """Like `require`, but a check that fails is only a warning."""
    __tracebackhide__ = True
    return _evaluate(answer, checks, with_arguments, required=False)


def _evaluate(
    answer: object, checks: tuple[str, ...], with_arguments: Mapping[str, object], *, required: bool
) -> list[Finding]:
    # The SDKs give None for a reply with no text.
    answer = "" if answer is None else answer
    if not isinstance(answer, str):
        raise TypeError(f"the answer is a {type(answer).__name__}; pass its text")
    facts = {name: value for name, value in with_arguments.items() if name in _FACTS}
    specs = [_spec(name, value) for name, value in with_arguments.items() if name not in _FACTS]
    findings = _run({"id": "answer", "text": answer, **facts}, [*checks, *specs])
    records = [{"name": f.name, "passed": f.passed, "required": required, "reason": f.reason} for f in findings]
    if not note(checks=records, answers=[answer]):
        if printing_answers.get():
            print(f"llm_e2e: the answer was {answer!r}")
        for finding in findings:
            if not (required or finding.passed):
                # Not warnings.warn: a suite that turns warnings into errors would fail.
                print(f"llm_e2e: warning: {finding.name}: {finding.reason}", file=sys.stderr)
    return findings


def _spec(name: str, value: object) -> str:
    if value is True:
        return name
    if isinstance(value, str):
        # Send a string as a list of one phrase, so that the command does not split it at its commas.
        is_list = name in ("contains_any", "contains_all", "not_contains", "not_error")
        return f"{name}={json.dumps([value]) if is_list else value}"
    return f"{name}={json.dumps(sorted(value) if isinstance(value, (set, frozenset)) else value)}"


def _run(sample: Mapping[str, object], specs: list[str]) -> list[Finding]:
    binary = os.environ.get(_BINARY_VARIABLE) or shutil.which("llm-e2e")
    if not binary:
        raise SystemFailure(f"checks need the llm-e2e command; {_HOW_TO_INSTALL}", "setup")
    try:
        done = subprocess.run(
            [binary, "check", "--jsonl", *(f"--check={spec}" for spec in specs)],
            input=json.dumps(sample) + "\n",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise SystemFailure(f"could not run {binary}: {error.strerror}; {_HOW_TO_INSTALL}", "setup") from None
    try:
        findings = [
            Finding(check["name"], check["passed"] is True, check.get("reason", ""), check.get("kind", ""))
            for check in json.loads(done.stdout)["checks"]
        ]
    except (ValueError, KeyError, TypeError):
        findings = []
    if not findings or (done.returncode == 0) != all(finding.passed for finding in findings):
        reason = done.stderr.strip() or f"{binary} exited with status {done.returncode}"
        raise SystemFailure(f"the checks gave no verdict: {reason}", "setup")
    return findings
