import json
import os
from urllib.request import urlopen

import pytest


def setting(variable, name):
    """Return the value that a variable such as "a=FP b=S" gives a test, or else the one for "*"."""
    given = dict(entry.split("=") for entry in os.environ.get(variable, "").split())
    return given.get(name, given.get("*", ""))


def play(name):
    """Act out this attempt's letter of $PLAY, whose letters go round. With $SYSTEM, call the model first."""
    attempt = int(os.environ["LLM_E2E_ATTEMPT"])
    if system := setting("SYSTEM", name).replace("#", str(attempt)):
        messages = [{"role": "system", "content": system}, {"role": "user", "content": name}]
        body = json.dumps({"model": "mock", "messages": messages}).encode()
        urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body).close()
    script = setting("PLAY", name) or "P"
    letter = script[(attempt - 1) % len(script)]
    if letter in "S5":
        pytest.skip("not today" if letter == "S" else "the provider is down: status 500")
    if letter == "E":
        raise ConnectionRefusedError
    assert letter == "P"


def test_a():
    play("a")


def test_b():
    play("b")


def test_c():
    play("c")


def test_d():
    play("d")


def test_e():
    play("e")


def test_f():
    play("f")
