import json

import pytest

from tests.consumers.llm import ferry
from tests.newsroom import write_lines
from tests.servers.feeds import answer


@pytest.fixture
def articles(llm, tmp_path):
    llm.grade = ferry.grade
    return write_lines(tmp_path / "ferry.jsonl", ferry.ARTICLES)


def first_lines(done):
    return [entry["sentences"][0]["text"] for entry in json.loads(done.stdout)["entries"]]


def test_check_says_whether_the_model_is_fit(cli, llm):
    assert cli("llm", "check").returncode == 2
    passed = cli("llm", "check", **llm.variables)
    assert passed.stdout == "stand-in passed the check: it got 44 of 44 known answers right.\n"

    llm.respond = lambda call: llm.by_the_rules(call).replace('"grade":0', '"grade":3')
    failed = cli("llm", "check", **llm.variables)
    assert failed.returncode == 1 and "would print: Subscribe today" in failed.stdout


def test_build_waits_for_the_model_or_says_that_it_did_without(cli, llm, articles, tmp_path):
    (tmp_path / "s.toml").write_text(f'llm_url = "{llm.url}"\nllm_model = "m"\nllm_cache = "c"')
    built = cli("build", articles, "--format", "json", "--config", "s.toml")
    assert (first_lines(built), built.stderr) == (ferry.WITH_THE_MODEL, "")

    llm.respond = lambda call: answer(status=429, Retry_After="3600")
    without = cli("build", articles, "--format", "json", **llm.variables)
    assert (without.returncode, first_lines(without)) == (0, ferry.WITHOUT_THE_MODEL)
    assert "the built-in reader stood in" in without.stderr


def test_ingest_never_waits_and_ask_does(cli, llm, articles):
    cli("ingest", articles, "--story", "ferry", **llm.variables)
    assert llm.calls == []
    assert cli("llm", "ask", "ferry", **llm.variables).stdout == "ferry: revision 2\n"
    assert first_lines(cli("show", "ferry", "--format", "json")) == ferry.WITH_THE_MODEL
    assert "llm=off" in cli("stories", "configure", "ferry", "--llm", "off").stdout
    assert first_lines(cli("show", "ferry", "--format", "json")) == ferry.WITHOUT_THE_MODEL
