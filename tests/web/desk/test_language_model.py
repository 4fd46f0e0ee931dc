"""A real `serve` with a language model, seen from the desk, the ops page and the search page."""

import httpx
import pytest
from playwright.sync_api import expect

import storysofar
from tests.consumers.llm import ferry
from tests.servers import Worker, free_port, wait_for
from tests.servers.feeds import answer

KEY = "sk-very-secret-0123456789"


@pytest.fixture
def serve(llm, store_url, page, tmp_path):
    llm.grade, port = ferry.grade, free_port()
    llm.respond = lambda call: answer(f'{{"error": "bad key {KEY}"}}'.encode(), 401)
    storysofar.archive(ferry.ARTICLES, tmp_path / "a.db")
    command = ["serve", "--port", port, "--store", store_url, "--every", 0.1, "--archive", "a.db"]
    variables = llm.variables | {"STORYSOFAR_LLM_KEY": KEY, "STORYSOFAR_LOG_LEVEL": "debug"}
    with Worker(command, tmp_path / "serve.log", port=port, variables=variables) as worker:
        page.goto(wait_for(lambda: worker.events("open this link to sign in"))[0]["link"])
        worker.site = f"http://127.0.0.1:{port}"
        yield worker
    assert KEY not in worker.log.read_text()


def test_a_timeline_is_up_while_the_model_fails_and_improves_when_it_answers(
    serve, llm, stories, page
):
    stories.ingest("ferry", ferry.ARTICLES, sentences=1)
    page.goto(f"{serve.site}/stories/ferry/edit")
    lines, graded = page.locator("#entries .text"), page.locator("#entries .graded")
    expect(lines).to_have_text(ferry.WITHOUT_THE_MODEL)
    expect(graded).to_have_text(["Graded by the built-in reader"] * 3)
    (other := page.context.new_page()).goto(f"{serve.site}/search?q=ferry")
    expect(other.locator("#llm-note")).to_contain_text("the built-in reader stood in")
    other.goto(f"{serve.site}/ops")
    expect(other.locator("#language-models")).to_contain_text("check STORYSOFAR_LLM_KEY")
    expect(other.locator("#verdict")).to_contain_text("current timelines, but something needs")
    assert KEY not in other.content()

    llm.respond = llm.by_the_rules
    expect(lines).to_have_text(ferry.WITH_THE_MODEL)
    expect(graded).to_have_text(["Graded 3 of 3 by stand-in"] * 2)
    expect(other.locator("#language-models .tag")).to_have_text("working")
    assert "Graded" not in httpx.get(f"{serve.site}/stories/ferry").text
    other.goto(f"{serve.site}/search?q=ferry")
    expect(other.locator("#entries .text")).to_have_text(ferry.WITH_THE_MODEL)

    page.get_by_role("button", name="Turn the language model off").click()
    expect(lines).to_have_text(ferry.WITHOUT_THE_MODEL)
    expect(page.locator("#approval")).to_contain_text("No line is sent to the language model.")
    expect(graded).to_have_count(0)
