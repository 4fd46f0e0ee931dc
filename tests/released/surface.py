"""Everything that a program can name, one line each, found by asking the running product."""

import dataclasses
import inspect
import re

import httpx
import typer.main

import storysofar
from storysofar.cli import app
from storysofar.engine import dates
from tests.released import fields, printed, records
from tests.servers import Worker, free_port, wait_for

EXPORTS = ("json", "jsonld", "timelinejs", "csv", "markdown", "html", "atom", "tilse")
OPTIONS = {
    "dates": 3,
    "sentences": 1,
    "start": "2024-01-01",
    "end": "2025-01-01",
    "keywords": "ferry",
    "method": "sdf",
    "timezone": "Europe/Oslo",
}


def surface(inputs, scratch):
    return {
        *_flags("storysofar", typer.main.get_command(app)),
        *_python(inputs, scratch),
        *_commands_json(inputs, scratch),
        *_http(inputs, scratch),
    }


def _flags(name, command):
    yield f"command {name}"
    for option in command.params:
        flags = (flag for flag in (*option.opts, *option.secondary_opts) if flag[0] == "-")
        yield from (f"flag {name} {flag}" for flag in flags)
    for inner, each in getattr(command, "commands", {}).items():
        yield from _flags(f"{name} {inner}", each)


def _python(inputs, scratch):
    named = {name: getattr(storysofar, name) for name in storysofar.__all__}
    methods = inspect.getmembers(storysofar.Stories, inspect.isfunction)
    named |= {f"Stories.{name}": method for name, method in methods if name[0] != "_"}
    for name, value in (named | {"engine.dates.tag": dates.tag}).items():
        yield f"python {name}"
        if inspect.isfunction(value) or value is storysofar.Article:
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                if each.kind is not each.VAR_KEYWORD:
                    yield f"python {name}({each.name}=)"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"python {name}({each.name} at {place})"

    ferry, archive = records(inputs / "ferry.jsonl"), scratch / "python.archive"
    with storysofar.connect(scratch / "python.db") as stories:
        results = {
            "build": storysofar.build(ferry, **OPTIONS),
            "archive": storysofar.archive(ferry, archive),
            "search": storysofar.search("ferry", archive),
            "ingest": stories.ingest("ferry", [*ferry, {}]),
            "publish": stories.publish("ferry"),
            "route": stories.route(ferry),
            "coverage": stories.coverage("ferry"),
            "edit": stories.edit("ferry", "reword", day="2024-03-26", text="A ferry sank."),
            "edits": stories.edits("ferry"),
        }
    for name, result in results.items():
        yield from _attributes(f"python {name}()", result)


def _attributes(path, value):
    if isinstance(value, list | tuple):
        for each in value:
            yield from _attributes(f"{path}[]", each)
    elif dataclasses.is_dataclass(value):
        for name in (name for name in dir(value) if name[0] != "_"):
            yield f"{path}.{name}"
            yield from _attributes(f"{path}.{name}", getattr(value, name))


def _commands_json(inputs, scratch):
    ferry, store = inputs / "ferry.jsonl", ("--store", scratch / "commands.db", "--json")
    (one := scratch / "one.jsonl").write_text(ferry.read_text().splitlines()[0])
    yield from _json("tag", printed("tag", one))
    yield from _json("ingest", printed("ingest", ferry, "--story", "ferry", *store))
    yield from _json("route", printed("route", ferry, *store))
    yield from _json("stories", printed("stories", *store))
    archive = scratch / "commands.archive"
    yield from _json("archive", printed("archive", ferry, "--archive", archive, "--json"))


def _http(inputs, scratch):
    port, ferry = free_port(), (inputs / "ferry.jsonl").read_bytes() + b"{}\n"
    arguments = ["serve", "--port", port, "--every", 0.05, "--archive", scratch / "http.archive"]
    with (
        Worker(arguments, scratch / "serve.log", port=port, variables={"STORYSOFAR_TOKEN": "t"}),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
    ):
        client.headers["Authorization"] = "Bearer t"
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            for method, route in methods.items():
                yield f"route {method.upper()} {path}"
                for each in route.get("parameters", ()):
                    yield f"route {method.upper()} {path} {each['in']} {each['name']}"

        def ask(method, path, **request):
            answer = client.request(method, path, **request).raise_for_status()
            return _json(f"{method} {path}", answer.json())

        story = "/stories/ferry"
        yield from ask("POST", f"{story}/articles", content=ferry)
        wait_for(lambda: client.get(f"{story}/timeline").json()["revision"])
        yield from ask("POST", f"{story}/follow", json={"query": "ferry"})
        yield from ask("POST", "/articles", content=ferry)
        yield from ask("GET", "/search?q=ferry")
        reword = {"kind": "reword", "day": "2024-03-26", "text": "A ferry sank.", "by": "desk"}
        yield from ask("POST", f"{story}/edits", json=reword)
        yield from ask("GET", f"{story}/edits")
        yield from ask("GET", "/ops?format=json")
        for format in EXPORTS:
            answer = client.get(f"{story}/timeline?format={format}").raise_for_status()
            yield f"export {format} {answer.headers['content-type']}"
            if "json" in answer.headers["content-type"]:
                yield from _json(f"export {format}", answer.json())
            elif format == "csv":
                header = answer.text.splitlines()[0].split(",")
                yield from (f"export csv {name} at {place}" for place, name in enumerate(header))
        for name in re.findall(r"# TYPE (storysofar_\w+ \w+)", client.get("/metrics").text):
            yield f"metric {name}"


def _json(name, value):
    """Each field and every object on the way to it, so that filling an empty one loses nothing."""
    for path, _ in fields(value):
        steps = re.sub(r"\[\d+\]", "", path).split(".")
        yield from (f"json {name} {'.'.join(steps[:end])}" for end in range(2, len(steps) + 1))
