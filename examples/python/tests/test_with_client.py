"""Tests that use the optional client, so that reports show each check and each answer."""

import pytest
from llm_e2e import Requester, prefer, require, retry_on_llm_variability


def test_code_sample(support):
    answer = Requester().do(lambda: support.ask("Write a Python function that adds two prices."))
    require(answer, "basic", contains_any=["def ", "lambda"])


@pytest.mark.parametrize(("language", "word"), [("French", "merci"), ("Spanish", "gracias")])
@retry_on_llm_variability(max_attempts=5, log_responses=True)
def test_translation(support, language, word):
    answer = support.translate("thank you", language)
    require(answer, "basic", contains_any=word)
    prefer(answer, max_length=80)
