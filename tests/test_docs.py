import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from storysofar.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"](docs/{page.name}) |" not in prose(readme)] == []


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from ((f"{name} {inner}", each) for inner, each in commands(command))


def test_every_command_and_option_is_in_the_manual():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"storysofar {name}" in manual
        for flag in (flag for option in command.params for flag in option.opts if flag[0] == "-"):
            assert f"`{flag}" in manual or f"[{flag}" in manual, f"{name} {flag}"


def test_the_library_page_runs(tmp_path):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    code = "".join(block.partition("```")[0] for block in page.split("```python")[1:])
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "2024-03-26 A container ship" in printed
