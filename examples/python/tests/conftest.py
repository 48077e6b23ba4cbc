import os

import pytest
import standin
from assistant import Assistant


def pytest_terminal_summary(terminalreporter):
    if not os.environ.get("LLM_BASE_URL"):
        terminalreporter.line(f"LLM_BASE_URL is not set, so the model was SIMULATED, from {standin.ANSWERS.name}")


@pytest.fixture(scope="session")
def support():
    """The assistant. A session's fixture starts once, however often its tests are retried."""
    if os.environ.get("LLM_BASE_URL"):
        yield Assistant.from_env()
        return
    with standin.serve() as url, pytest.MonkeyPatch.context() as environment:
        environment.setenv("LLM_BASE_URL", url)
        environment.setenv("LLM_MODEL", "simulated-model")
        assistant = Assistant.from_env()
        environment.undo()
        yield assistant
