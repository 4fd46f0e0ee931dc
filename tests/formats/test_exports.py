import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser as Page

from storysofar import build, sample
from storysofar.engine.domain.timeline_types import (
    DayLog,
    Development,
    Entry,
    LatestNews,
    NamedDay,
    Quote,
    Timeline,
)
from storysofar.formats.display_text import days_meant, safe_url
from storysofar.formats.exports import EXPORTS
from storysofar.formats.exports import export as export_any
from storysofar.formats.exports.labels import credit

URL = "https://wire.example/bridge?a=1&b=(2)"
STRUCK = Quote("A ship struck the bridge.", "wire-1", "Wire", URL, "2024-03-26T23:30:00-08:00")
MISSING = Quote("Six workers are missing.", "post-1", None, None, "2024-03-26")
CRANES = Quote("Cranes reached the café pier.", "wire-2", "Wire", URL, "2024-03-29T08:00:00")
CHANNEL = Quote("A channel opened.", "wire-3", "Wire", URL, "2024-04-02T09:15:00+00:00")
HEARING = Quote("A hearing is set for 9 April.", "wire-3", "Wire", URL, CHANNEL.published)

NONE = Timeline()
ONE = Timeline(
    story="bridge",
    as_of=date(2024, 3, 26),
    articles=1,
    entries=(Entry(date(2024, 3, 26), (STRUCK,)),),
)
MANY = Timeline(
    story="bridge",
    revision=7,
    as_of=date(2024, 4, 2),
    articles=1200,
    entries=(Entry(date(2024, 3, 26), (STRUCK, MISSING)), Entry(date(2024, 3, 29), (CRANES,))),
    latest=LatestNews(date(2024, 4, 2), (CHANNEL,)),
    upcoming=(Entry(date(2024, 4, 9), (HEARING,)),),
)

HOSTILE = [
    '</script></title><script>alert(1)</script><img src=x onerror="alert(1)"><!--',
    "![x](https://evil.example/x.png) [y](javascript:alert(1)) <https://evil.example> `z` *w*",
    "]]> &amp; &#0; \\ ' {{ 7 * 7 }} #",
    "Closed\x00\x0b\x1b[2J\ufffe\u202e\r\n# Forged\n- item",
    "1. First",
    "- - -",
    "    > quoted",
]


def export(name, timeline):
    return EXPORTS[name].write(timeline)


def everywhere(quote, story=None):
    day = date(2024, 3, 26)
    return Timeline(
        story=story,
        as_of=day,
        entries=(Entry(day, (quote,)),),
        latest=LatestNews(day, (quote,)),
        upcoming=(Entry(date(2024, 4, 9), (quote,)),),
    )


def full_of(text, url=URL):
    return everywhere(Quote(text, text, text, url, "2024-03-26"), story=text)


def rows(timeline):
    return list(csv.DictReader(io.StringIO(export("csv", timeline))))


def feed(timeline):
    # Unsanitised, so that the parser cannot hide what the export let through.
    parsed = feedparser.parse(export("atom", timeline).encode(), sanitize_html=False)
    assert (parsed.version, parsed.bozo) == ("atom10", False)
    return parsed


def slides(timeline):
    data = json.loads(export("timelinejs", timeline))
    return [data["title"], *data["events"]]


def blog(timeline):
    return json.loads(export("jsonld", timeline))


AS_HTML = {
    "html": lambda timeline: export("html", timeline),
    "markdown": lambda timeline: MarkdownIt().render(export("markdown", timeline)),
    "atom": lambda timeline: "".join(post.content[0].value for post in feed(timeline).entries),
    "timelinejs": lambda timeline: "".join(
        f"<h2>{slide['text']['headline']}</h2>{slide['text']['text']}" for slide in slides(timeline)
    ),
}


def shown(name, timeline):
    """The text that a user of the format ends up with."""
    if name == "csv":
        return " ".join(cell for row in rows(timeline) for cell in row.values())
    if name == "jsonld":
        return " ".join(post["articleBody"] for post in blog(timeline)["liveBlogUpdate"])
    return Page(AS_HTML[name](timeline)).body.text()


def shape(html):
    return [(node.tag, sorted(node.attributes)) for node in Page(html).css("*")]


FOR_READERS = [*AS_HTML, "csv", "jsonld"]


@pytest.mark.parametrize("name", FOR_READERS)
@pytest.mark.parametrize(
    ("timeline", "expected"),
    [(NONE, []), (ONE, [STRUCK]), (MANY, [STRUCK, MISSING, CRANES, CHANNEL, HEARING])],
    ids=["none", "one", "many"],
)
def test_every_sentence_is_shown(name, timeline, expected):
    text = shown(name, timeline)
    assert [q for q in (STRUCK, MISSING, CRANES, CHANNEL, HEARING) if q.text in text] == expected


@pytest.mark.parametrize("timeline", [NONE, ONE, MANY, full_of(HOSTILE[3])])
def test_json_is_the_whole_timeline_on_one_line(timeline):
    [line] = export("json", timeline).splitlines()
    assert json.loads(line) == timeline.to_dict()


def test_tilse_gives_a_date_its_sentences_and_dashes():
    dashes = "-" * 32
    assert export("tilse", NONE) == ""
    assert export("tilse", ONE) == f"2024-03-26\n{STRUCK.text}\n{dashes}\n"
    assert export("tilse", MANY).splitlines() == [
        *("2024-03-26", STRUCK.text, MISSING.text, dashes),
        *("2024-03-29", CRANES.text, dashes),
    ]
    assert export("tilse", full_of("Shut.\n2024-01-01")).splitlines()[1] == "Shut. 2024-01-01"


@pytest.mark.parametrize("name", ["html", "markdown"])
def test_documents_run_from_latest_through_the_days_to_upcoming(name):
    def outline(timeline):
        return [node.text() for node in Page(AS_HTML[name](timeline)).css("h1, h2, h3")]

    assert outline(MANY) == [
        *("Bridge", "Latest", "Timeline", "Tue 26 Mar 2024", "Fri 29 Mar 2024"),
        *("Upcoming", "Tue 9 Apr 2024"),
    ]
    assert "1,200 articles, as of Tue 2 Apr 2024, revision 7" in shown(name, MANY)
    assert "09:15" in shown(name, MANY)
    assert outline(NONE) == ["The story so far", "Timeline"]
    assert "No entries yet." in shown(name, NONE)


def test_the_html_file_runs_and_fetches_nothing():
    page = Page(export("html", MANY))
    assert page.css("script, link, [src]") == []
    assert "url(" not in page.css_first("style").text()
    assert "@import" not in page.css_first("style").text()


def test_the_html_file_marks_turning_points():
    entries = tuple(
        Entry(date(2024, 3, day), (STRUCK,), importance=importance)
        for day, importance in ((26, 0.7), (27, 0.8), (28, None))
    )
    page = Page(export("html", replace(ONE, entries=entries)))
    marked = page.css("#timeline .turning-point time")
    assert [each.attributes["datetime"] for each in marked] == ["2024-03-27"]


def test_csv_has_a_row_for_each_sentence():
    assert export("csv", NONE).count("\n") == 1
    assert rows(ONE) == [
        {
            "section": "timeline",
            "date": "2024-03-26",
            "text": STRUCK.text,
            "source": "Wire",
            "url": URL,
            "published": "2024-03-26T23:30:00-08:00",
            "article_id": "wire-1",
            "notice": "",
        }
    ]
    assert [row["section"] for row in rows(MANY)] == ["latest", *["timeline"] * 3, "upcoming"]


@pytest.mark.parametrize("padding", ["", " ", "\t", "\r\n"])
@pytest.mark.parametrize("formula", ['=HYPERLINK("x","y")', "+1+1", "-2 degrees", "@SUM(A1)"])
def test_a_formula_stays_text_in_csv(padding, formula):
    for row in rows(full_of(padding + formula)):
        assert row["text"] == row["source"] == row["article_id"] == f"'{formula}"


def test_timelinejs_events_have_numeric_dates_and_their_own_ids():
    title, *events = slides(MANY)
    assert CHANNEL.text in title["text"]["text"]
    assert [(event["unique_id"], event["start_date"], event.get("group")) for event in events] == [
        ("day-2024-03-26", {"year": 2024, "month": 3, "day": 26}, None),
        ("day-2024-03-29", {"year": 2024, "month": 3, "day": 29}, None),
        ("upcoming-2024-04-09", {"year": 2024, "month": 4, "day": 9}, "Upcoming"),
    ]
    assert {slide["autolink"] for slide in slides(MANY)} == {False}


def test_timelinejs_gets_one_stand_in_event_for_an_empty_timeline():
    _, event = slides(NONE)
    assert event["text"]["headline"] == "No entries yet."
    assert event["start_date"] == {"year": 1970, "month": 1, "day": 1}


def test_atom_times_are_complete_whatever_the_articles_gave():
    assert [(post.title, post.published, post.updated) for post in feed(MANY).entries[1:3]] == [
        (f"Fri 29 Mar 2024: {CRANES.text}", *["2024-03-29T08:00:00+00:00"] * 2),
        (
            f"Tue 26 Mar 2024: {STRUCK.text}",
            "2024-03-26T00:00:00+00:00",
            "2024-03-26T23:30:00-08:00",
        ),
    ]
    assert feed(MANY).feed.updated == "2024-04-02T09:15:00+00:00"
    assert feed(NONE).feed.updated == "1970-01-01T00:00:00+00:00"
    corrected = everywhere(replace(MISSING, updated="2024-03-28T10:00:00+01:00"))
    assert feed(corrected).feed.updated == "2024-03-28T10:00:00+01:00"
    ancient = everywhere(replace(MISSING, published="0001-01-01T00:00:00+01:00"))
    assert blog(ancient)["dateModified"] == "0001-01-01T00:00:00+01:00"


def test_atom_ids_outlast_revisions_and_differ_between_posts_and_stories():
    [first] = feed(ONE).entries
    assert first.id == "urn:uuid:2ba45d95-b9a2-53ed-97b6-5c54843aeeec"
    assert feed(MANY).entries[2].id == first.id
    posts = feed(MANY).entries + feed(replace(MANY, story="port")).entries
    assert len({post.id for post in posts}) == 8


@given(st.text(st.characters(exclude_categories=()), min_size=1))
def test_atom_is_well_formed_whatever_the_characters(text):
    root = ElementTree.fromstring(export("atom", full_of(text, URL + text)).encode())
    assert len(root.findall("{http://www.w3.org/2005/Atom}entry")) == 3


def test_jsonld_is_a_live_blog_of_postings():
    data = blog(MANY)
    assert (data["@context"], data["@type"]) == ("https://schema.org", "LiveBlogPosting")
    assert data["coverageStartTime"] == "2024-03-26T00:00:00+00:00"
    assert [(post["@type"], post["isBasedOn"]) for post in data["liveBlogUpdate"]] == [
        ("BlogPosting", [URL])
    ] * 4
    assert blog(NONE)["liveBlogUpdate"] == []


def test_jsonld_cannot_leave_its_script_tag():
    text = export("jsonld", full_of(HOSTILE[0]))
    page = Page(f'<script type="application/ld+json">{text}</script><p>After</p>')
    [script] = page.css("script")
    assert json.loads(script.text())["headline"] == HOSTILE[0]
    assert page.body.text() == "After"


@pytest.mark.parametrize("name", AS_HTML)
@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_adds_no_element_or_attribute(name, text):
    render = AS_HTML[name]
    assert shape(render(full_of(text, URL + text))) == shape(render(full_of("Harmless")))
    if text.isprintable():
        assert text.strip() in shown(name, full_of(text))


@pytest.mark.parametrize("name", AS_HTML)
def test_a_sentence_links_to_its_source(name):
    links = Page(AS_HTML[name](ONE)).css("a")
    assert [(link.text(), link.attributes["href"]) for link in links] == [("Wire", URL)]


@pytest.mark.parametrize("name", FOR_READERS)
def test_a_script_url_is_left_out(name):
    assert "alert" not in export(name, full_of("Harmless", "javascript:alert(1)"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (URL, URL),
        (" HTTP://wire.example/a%20b ", "HTTP://wire.example/a%20b"),
        ('https://wire.example/"><é\n x', "https://wire.example/%22%3E%3C%C3%A9%0A%20x"),
        ("java\tscript:alert(1)//https://wire.example", None),
        ("data:text/html,x", None),
        ("//wire.example", None),
        ("https://", None),
        (None, None),
    ],
)
def test_only_web_addresses_are_safe(url, expected):
    assert safe_url(url) == expected


@pytest.mark.parametrize("name", FOR_READERS)
def test_an_editors_words_are_marked_and_need_no_article(name):
    written = Quote("The port is shut.", "", None, None, STRUCK.published, edited=True)
    assert shown(name, everywhere(written)).count("(edited)") == 3
    orphaned = replace(STRUCK, edited=True, source_retracted=True)
    assert shown(name, everywhere(orphaned)).count("(edited, source retracted)") == 3


def test_the_command_exports_an_unnamed_story(cli):
    page = Page(cli("build", sample.ARTICLES, "--format", "html").stdout)
    assert page.css_first("h1").text() == "The story so far"
    assert page.css("#timeline li")


def test_importing_the_exports_does_not_load_jinja():
    check = "import sys, storysofar.formats.exports; print('jinja2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"source": "Gazette", "url": "https://wire.example/1"}, "Gazette"),
        ({"url": "https://www.wire.example/1"}, "wire.example"),
        ({"id": "wire-1"}, "wire-1"),
        ({}, ""),
    ],
)
def test_a_sentence_is_credited_to_its_outlet_else_its_site_else_an_id_it_came_with(
    fields, expected
):
    [entry] = build([{"published": "2024-03-26", "text": "A ferry sank.", **fields}]).entries
    assert credit(entry.sentences[0]) == expected


YESTERDAY = replace(
    STRUCK,
    text="A ship struck the bridge yesterday, on Tuesday.",
    dates=(
        NamedDay(25, 34, "yesterday", date(2024, 3, 26)),
        NamedDay(39, 46, "Tuesday", date(2024, 3, 26)),
    ),
)
HEADED = replace(
    ONE,
    entries=(
        Entry(
            date(2024, 3, 26), (YESTERDAY,), headline=replace(MISSING, text="Ship fells <b>bridge")
        ),
    ),
)


@pytest.mark.parametrize("name", ["markdown", "html", "timelinejs", "atom", "jsonld"])
def test_a_readable_export_has_the_headline_as_text_and_says_which_day_yesterday_was(name):
    written = EXPORTS[name].write(HEADED)
    assert "Ship fells" in written and " <b>" not in written
    assert YESTERDAY.text in written and "(yesterday: Tue 26 Mar 2024)" in written


FOUR = Development("Four are dead.", "w4", "Wire", URL, "2024-04-02T08:00", superseded=True)
ELEVEN = Development("Eleven are dead.", "w5", "Wire", URL, "2024-04-01T23:00", also=("Post",))


@pytest.mark.parametrize("name", sorted(EXPORTS.keys() - {"tilse"}))
def test_every_format_with_a_place_for_them_has_key_points_and_marks_what_is_superseded(name):
    assert "Eleven" not in export(name, MANY)
    text = export(name, replace(MANY, key_points=(ELEVEN,), latest=LatestNews(MANY.as_of, (FOUR,))))
    assert "Eleven are dead." in text
    assert ('"superseded": true' if name == "json" else "(superseded)") in text


@pytest.mark.parametrize(
    ("today", "label"), [(1, "23:00"), (2, "Mon 23:00"), (8, "Mon 1 Apr 2024 23:00")]
)
def test_a_key_points_time_has_as_much_of_its_day_as_a_reader_needs(today, label):
    timeline = replace(MANY, key_points=(ELEVEN,), latest=LatestNews(date(2024, 4, today), (FOUR,)))
    assert f"- **{label}** Eleven" in export("markdown", timeline)


def test_key_points_that_only_repeat_the_latest_are_printed_once():
    quiet = replace(MANY, key_points=(ELEVEN,), latest=LatestNews(MANY.as_of, (ELEVEN,)))
    assert export("markdown", quiet).count("Eleven") == 1


def test_a_days_log_is_a_table_or_a_document_with_times_outlets_and_marks():
    log = DayLog(date(2024, 4, 2), (ELEVEN, FOUR), total=2)
    rows = list(csv.DictReader(io.StringIO(export_any(log, "csv"))))
    assert [(row["published"], row["notice"]) for row in rows] == [
        (ELEVEN.published, ""),
        (FOUR.published, "(superseded)"),
    ]
    assert "- **23:00** Eleven are dead. — [Wire and 1 other outlet]" in export_any(log, "markdown")


@pytest.mark.parametrize("text", HOSTILE)
def test_a_key_point_stays_text(text):
    timeline = replace(MANY, key_points=(replace(ELEVEN, text=text, source=text),))
    subtitle = ElementTree.fromstring(export("atom", timeline)).findtext("{*}subtitle")
    for html in (subtitle, *(as_html(timeline) for as_html in AS_HTML.values())):
        assert Page(html).css("script, img, blockquote, code") == []


def test_a_note_tells_only_of_a_day_that_is_sure():
    named = NamedDay(8, 17, "yesterday", date(2024, 3, 25))
    quote = Quote("It sank yesterday.", "1", None, None, "2024-03-26", dates=(named,))
    assert days_meant(quote, None) == "(yesterday: Mon 25 Mar 2024)"
    assert days_meant(replace(quote, dates=(replace(named, sure=False),)), None) == ""
