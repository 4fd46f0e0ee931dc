"""axe-core on every page, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import storysofar
from storysofar import sample
from storysofar.formats.input_reading import read_file
from tests.newsroom import sample_records
from tests.wire import WIRE, name_of

PUBLIC = ["/front", "/stories/flood", "/stories/flood?day=2024-03-12", "/stories/flood?compact=1"]
STAFF = [
    *("/", "/ops", "/docs", "/found", "/search?q=flood", "/subscribers", "/access", "/sign-in"),
    *("/site/settings", "/stories/flood/settings", "/stories/none", "/stories/flood/edit"),
]


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


def test_no_page_has_a_serious_fault(stories, server, page, receiver, tmp_path):
    records = [*sample_records()[:9], *read_file(sample.FIRST_DAY)]
    storysofar.archive(records, archive := tmp_path / "news.archive")
    stories.route(WIRE)
    stories.ingest("flood", [*records[:-4], {"text": "No date."}], standfirst="What we know.")
    stories.configure("flood", featured=True)
    stories.configure("flood", approval=True)
    stories.ingest("flood", records)
    stories.edit("flood", "post", text=sample.POST, at=sample.POST_AT, pin=True)
    stories.configure_site(name="The Gazette", accent="#ffcc00", masthead="#7799aa")
    stories.alerts.add("flood", receiver.url())
    stories.add_token("Night desk", "edit")
    site, axe, faults = server(archive=str(archive)).base_url, Axe(), {}

    def check(name, schemes=("light",)):
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for scheme in schemes:
            page.emulate_media(color_scheme=scheme)
            for each in axe.run(page).response["violations"]:
                if each["impact"] in ("serious", "critical"):
                    faults[name, scheme, each["id"]] = each["nodes"][0]["html"][:200]

    for path in (*PUBLIC, f"/found/{name_of(stories, 'strike-1')}", *STAFF):
        page.goto(f"{site}{path}")
        check(path, ("dark", "light") if path in (*PUBLIC, "/ops") else ("light",))
    page.get_by_role("button", name="Read the source").first.click()
    expect(page.locator("#source mark")).to_be_visible()
    check("the source", ("dark",))
    page.get_by_role("button", name="Other sentences").first.click()
    expect(page.locator("#picking")).to_be_visible()
    check("the picker")
    assert faults == {}
