"""Follow docs/tutorial.md as a reader would.

An `sh` block is run, and a `text` block is what it printed. A quotation is what the live page comes
to show, with anything that is struck out gone from it. The blocks that install storysofar and
activate its environment are left out: the environment that runs the tests stands in for them.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from selectolax.lexbor import LexborHTMLParser

from tests.servers import Missing, Process, free_port, wait_for

pytestmark = pytest.mark.xdist_group("tutorial")

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"
STEP = re.compile(r"^```(\w+)\n(.*?)^```|((?:^>[^\n]*\n)+)", re.MULTILINE | re.DOTALL)
STRUCK = re.compile(r"~~(.+?)~~")
PATIENCE = 300  # seconds; only a failure waits this long


def words(text):
    return " ".join(text.split())


def fetch(url, **options):
    return httpx.get(url, timeout=PATIENCE, **options).raise_for_status()


def shows(url, quotation):
    page = words(LexborHTMLParser(fetch(url).text).css_first("main").text(separator=" "))
    wanted = (words(STRUCK.sub("", line.removeprefix(">"))) for line in quotation.splitlines())
    gone = STRUCK.findall(quotation)
    return all(line in page for line in wanted) and not any(text in page for text in gone)


def installed(program):
    if not (path := shutil.which(program)):
        raise Missing(f"{program} is not installed; try `apt install {program}`")
    return path


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The reader's folder, the story's address and the page's text, with the server running."""
    installed("curl")
    folder, port = tmp_path_factory.mktemp("tutorial"), free_port()
    text = TUTORIAL.read_text(encoding="utf-8").replace("127.0.0.1:8000", f"127.0.0.1:{port}")
    story = re.search(r"Open <(http.+?)>", text)[1]
    variables = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "STORYSOFAR_PORT": str(port),
        "no_proxy": "127.0.0.1",
    }
    with ExitStack() as running:
        printed = ""
        for language, block, quotation in STEP.findall(text):
            if quotation:
                wait_for(partial(shows, story, quotation), PATIENCE, what=quotation)
            elif language == "text":
                assert words(printed).endswith(words(block))
            elif block.startswith("storysofar serve"):
                command = ["sh", "-c", f"exec {block}"]
                running.enter_context(
                    Process(command, folder / "serve.log", port=port, variables=variables)
                )
            elif "bin/activate" not in block:
                printed = subprocess.check_output(
                    ["sh", "-ec", block],
                    cwd=folder,
                    env=os.environ | variables,
                    encoding="utf-8",
                    timeout=PATIENCE,
                )
        yield folder, story, text


def test_the_tutorial_ends_with_a_corrected_and_edited_story(followed):
    _, story, _ = followed
    timeline = fetch(f"{story}/timeline").json()
    assert timeline["articles"] == 4
    assert [entry["date"][-2:] for entry in timeline["entries"]] == ["10", "11", "12", "13", "15"]


def test_every_address_to_open_answers(followed):
    folder, _, text = followed
    link = re.search(r'"link": ?"(.+?)"', (folder / "serve.log").read_text())[1]
    cookies = httpx.get(link, timeout=PATIENCE).cookies
    for url in re.findall(r'(?:<|src=")(http://127[^>"]+)', text):
        fetch(url, cookies=cookies)


def test_the_readers_own_page_embeds_the_story(followed):
    folder, story, _ = followed
    own, chromium = folder / "front-page.html", installed("chromium")
    milliseconds = PATIENCE * 1000
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, timeout=milliseconds).new_page()
        page.set_default_timeout(milliseconds)

        page.goto(story)
        snippet = wait_for(page.locator("#embed").input_value, PATIENCE)
        assert snippet in own.read_text(encoding="utf-8")

        page.goto(own.as_uri())
        framed = page.frame_locator("iframe").locator("main")
        expect(framed).to_contain_text("140 families", timeout=milliseconds)
        page.wait_for_function("() => document.querySelector('iframe').style.height !== '800px'")
