"""The client on its own. These tests need llm-e2e on PATH."""

import asyncio
import enum
from concurrent.futures import ThreadPoolExecutor

import llm_e2e
import pytest
from llm_e2e import CheckFailed, EmptyReplyError, Requester, SystemFailure, prefer, require, retry_on_llm_variability


def replying(*replies):
    remaining = iter(replies)

    def call():
        reply = next(remaining)
        if isinstance(reply, Exception):
            raise reply
        return reply

    return call


def awaited(call):
    async def call_async():
        return call()

    return call_async


def counts(requester):
    return requester.stats().successful, requester.stats().failed


def test_an_empty_reply_is_asked_for_again(caplog):
    requester = Requester()
    assert requester.do(replying("", "Hello!")) == "Hello!"
    assert counts(requester) == (1, 1)
    assert requester.stats().success_rate == 0.5
    assert "call 2 of 3" in caplog.text


def test_a_reply_that_fails_validation_is_one_successful_call():
    requester = Requester()
    with pytest.raises(CheckFailed, match=r"^max_length: "):
        require(requester.do(replying("Far longer than was asked for.", "Short.")), max_length=10)
    assert counts(requester) == (1, 0)


def test_three_blank_replies_end_the_request():
    requester = Requester()
    with pytest.raises(EmptyReplyError, match="after 3 calls"):
        asyncio.run(requester.do_async(awaited(replying("", None, " \n", "late"))))
    assert counts(requester) == (0, 3)


def test_an_error_is_not_retried():
    requester = Requester()
    with pytest.raises(PermissionError):
        requester.do(replying(PermissionError(), "late"))
    assert counts(requester) == (0, 1)


def test_the_environment_sets_the_calls(monkeypatch):
    monkeypatch.setenv("LLM_RETRY_ATTEMPTS", "4")
    assert Requester().do(replying("", "", "", "Hi")) == "Hi"
    monkeypatch.setenv("LLM_RETRY_ATTEMPTS", "three")
    with pytest.raises(ValueError, match="LLM_RETRY_ATTEMPTS is 'three'"):
        Requester().do(replying("Hi"))


def test_threads_share_a_requester():
    requester = Requester()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: requester.do(replying("", "Hi")), range(150)))
    stats = requester.stats()
    assert (stats.successful, stats.failed, stats.recent) == (150, 150, 100)
    assert stats.min_seconds <= stats.mean_seconds <= stats.max_seconds


def test_arguments_reach_the_checks_unchanged():
    require("Yes, we can.", "basic", "min_length=3", contains_all="yes, we", matches=r"can\.$", not_refusal=True)
    require('{"n": 1}', json_schema={"type": "object", "required": ["n"]})
    require(None, tool_call="refund", tool_calls=[{"name": "refund", "arguments": {}}], max_duration="2s", seconds=1)
    with pytest.raises(CheckFailed):
        require("Yes.", contains_any="yes, we")


def test_prefer_only_warns(capsys):
    assert [finding.passed for finding in prefer("Hi.", min_length=40)] == [False]
    assert "warning: min_length" in capsys.readouterr().err


def test_log_responses_prints_the_answers(capsys):
    retry_on_llm_variability(log_responses=True)(lambda: require("Hello there."))()
    assert "Hello there." in capsys.readouterr().out


@pytest.mark.parametrize("binary", ["", "missing/llm-e2e"])
def test_a_missing_binary_is_explained(monkeypatch, tmp_path, binary):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LLM_E2E_BIN", binary)
    with pytest.raises(SystemFailure, match="go install"):
        prefer("Hello.")


class Phase(enum.Enum):
    RUNNING = 1
    COMPLETED = 2
    ON_HOLD = 3


def test_waiting_returns_the_execution():
    poll = replying({"phase": Phase.RUNNING}, {"phase": Phase.COMPLETED})
    execution = llm_e2e.wait_for_phase(poll, Phase.COMPLETED, phase=lambda e: e["phase"], interval=0.001)
    assert execution == {"phase": Phase.COMPLETED}


@pytest.mark.parametrize(
    ("phase", "error", "message"),
    [
        ("PhaseCancelled", SystemFailure, "ended in phase"),
        ("COMPLETED_WITH_ERRORS", SystemFailure, "ended in phase"),
        (Phase.ON_HOLD, SystemFailure, "ended in phase 'ON_HOLD'"),
        ("completed", CheckFailed, "ended in phase"),
        ("not_done", SystemFailure, "stuck in phase 'not_done'"),
    ],
)
def test_waiting_says_why_it_stopped(phase, error, message):
    with pytest.raises(error, match=message):
        llm_e2e.wait_for_phase(lambda: phase, "approval", failed=[Phase.ON_HOLD], timeout=0.01)


def test_a_poll_that_hangs_is_cancelled():
    with pytest.raises(SystemFailure, match="no poll was answered"):
        asyncio.run(llm_e2e.wait_for_phase_async(lambda: asyncio.sleep(60), "done", interval=0.01, timeout=0.01))


@pytest.mark.parametrize("arguments", [{"max_attempts": n} for n in (0, 21, True, "3")] + [{"strategy": "eager"}])
def test_bad_settings_are_refused(arguments):
    with pytest.raises(ValueError, match=f"^{next(iter(arguments))} is"):
        retry_on_llm_variability(**arguments)


def test_the_decorator_must_be_called():
    with pytest.raises(TypeError, match="call the decorator"):
        retry_on_llm_variability(test_the_decorator_must_be_called)
