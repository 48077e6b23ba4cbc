"""Ordinary pytest tests. They are retried with no import and no marker."""

import re

import pytest


def assert_mentions(answer, *phrases):
    """Fail unless the answer has one of the phrases, as whole words in any case."""
    if not any(re.search(rf"\b{re.escape(phrase)}\b", answer, re.IGNORECASE) for phrase in phrases):
        pytest.fail(f"want one of {phrases}, got {answer!r}")


def test_greeting(support):
    assert_mentions(support.ask("Hello!"), "hello", "hi", "welcome", "help")


def test_arithmetic(support):
    assert_mentions(support.ask("I ordered mugs twice. What is 2 + 2?"), "4", "four")


def test_order_status(support):
    assert "shipped" in support.track(1042, "shipped").lower()


@pytest.mark.parametrize(
    ("question", "phrases"),
    [
        pytest.param("How many days do I have to return a mug?", ["30 days", "thirty days"], id="returns"),
        pytest.param("How much does shipping cost?", ["5", "five"], id="shipping"),
        pytest.param("How long does the warranty last?", ["2 years", "two years"], id="warranty"),
        pytest.param("What is the support email address?", ["help@example.com"], id="contact"),
    ],
)
def test_policy(support, question, phrases):
    assert_mentions(support.ask(question), *phrases)
