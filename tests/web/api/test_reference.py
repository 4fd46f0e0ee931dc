import re

from selectolax.lexbor import LexborHTMLParser

from scripts.examples import answered
from storysofar.web.api.examples import load_examples
from tests.released import fields
from tests.servers.process import program


def shape(example):
    paths = {re.sub(r"\[\d+\]", "", path) for path, _ in fields(example.answer)}
    return example.method, example.path, example.status, example.media_type, paths


def test_every_example_runs_and_gets_the_answer_that_is_shown(tmp_path):
    """If an answer has changed on purpose, run `python -m scripts.examples`."""
    program("curl", "install it")
    got = list(answered(tmp_path))
    assert list(map(shape, got)) == list(map(shape, load_examples()))
    assert all(example.status < 300 for example in got)


def test_every_route_has_an_example_and_the_page_shows_them_with_the_articles_fields(server):
    client = server(anonymous=True)
    client.headers["Authorization"] = "Bearer secret"
    api, page = client.get("/openapi.json").json(), LexborHTMLParser(client.get("/docs").text)
    routes = [route for methods in api["paths"].values() for route in methods.values()]
    commands = [route["x-codeSamples"][0]["source"] for route in routes]
    assert sorted(commands) == sorted(each.text() for each in page.css("pre.command"))
    for route, command in zip(routes, commands, strict=True):
        assert ("Authorization: Bearer" in command) == ("security" in route)
    named = {each.text() for each in page.css("td:first-child code")}
    assert (
        {"published", "text"} <= named == set(api["components"]["schemas"]["Article"]["properties"])
    )
