import dataclasses
import inspect
import re
from pathlib import Path
from typing import get_args

import pytest
import typer.main

import storysofar
from storysofar.cli import app

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
DOCS = ROOT / "docs"
PAGES = [ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
LIBRARY = DOCS / "integrators" / "library.md"


def prose(page):
    """A page without its code blocks, where a `#` is no heading and brackets make no link."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *(f"{slug}-{n}" for slug in slugs for n in range(1, slugs.count(slug)))}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES]
    assert [path for path in paths if f"]({path}) |" not in prose(README)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_path_that_a_page_names_exists(page):
    paths = re.findall(r"`((?:storysofar|tests|scripts|docker)/[\w./-]*)", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_row_of_the_layout_names_what_exists():
    page = prose(DOCS / "contributors" / "architecture.md")
    tables = re.findall(r"(?m)^\| `([\w/]+)…` .*\n((?:\|.*\n)+)", page)
    paths = [folder + name for folder, rows in tables for name in re.findall(r"`([\w./]+)`", rows)]
    paths = [path for path in paths if path.endswith(("/", ".py"))]
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from ((f"{name} {inner}", each) for inner, each in commands(command))


def test_every_command_and_option_is_in_the_manual():
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"storysofar {name}" in manual
        for flag in (flag for option in command.params for flag in option.opts if flag[0] == "-"):
            assert f"`{flag}" in manual or f"[{flag}" in manual, f"{name} {flag}"


def _is_ours(kind):
    return kind.__module__.startswith("storysofar")


def public():
    """Every exported name and every public member of an exported class, fields apart."""
    for name in storysofar.__all__:
        yield name, (thing := getattr(storysofar, name))
        if inspect.isclass(thing):
            for member, value in (
                item for kind in thing.__mro__ if _is_ours(kind) for item in vars(kind).items()
            ):
                if member[0] != "_" and member not in getattr(thing, "__dataclass_fields__", ()):
                    yield f"{name}.{member}", value


def parameters(thing):
    found = inspect.signature(thing).parameters.values() if inspect.isfunction(thing) else ()
    return [each for each in found if each.name != "self"]


def library_sections():
    _, *parts = re.split(r"(?m)^#+ (.+)", prose(LIBRARY))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def is_described(names):
    """Whether one section of the library's page names them all."""
    return any(all(f"`{name}`" in text for name in names) for text in library_sections().values())


@pytest.mark.parametrize("name", dict(public()))
def test_every_public_name_has_a_section_headed_by_its_signature(name):
    thing = dict(public())[name]
    plain = [each.replace(annotation=each.empty) for each in parameters(thing)]
    signature = inspect.Signature(plain) if inspect.isfunction(thing) else ""
    assert f"`{name}{signature}`" in list(library_sections())
    if dataclasses.is_dataclass(thing):
        assert is_described([field.name for field in dataclasses.fields(thing)])
    for each in parameters(thing):
        if each.kind is each.VAR_KEYWORD:
            [options] = get_args(each.annotation)
            assert is_described(list(options.__annotations__))


def shapes(value):
    """The field names of each dataclass in a value, however deep."""
    if dataclasses.is_dataclass(value):
        yield (names := tuple(field.name for field in dataclasses.fields(value)))
        value = [getattr(value, name) for name in names]
    if isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from shapes(each)


def test_the_library_page_runs_and_describes_what_is_returned(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    made = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", LIBRARY.read_text(encoding="utf-8")):
        exec(code, {}, made)
    assert "2024-03-26 A container ship" in capsys.readouterr().out
    assert [names for names in set(shapes(made)) if not is_described(names)] == []


def test_every_page_that_the_source_names_exists():
    folders = (ROOT / name for name in ("storysofar", "scripts", "benchmarks", "docker"))
    kinds = {".py", ".toml", ".html", ".yaml", ".yml"}
    files = (file for folder in folders for file in folder.rglob("*") if file.suffix in kinds)
    text = " ".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r"docs/[\w/-]+\.md", text))
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
