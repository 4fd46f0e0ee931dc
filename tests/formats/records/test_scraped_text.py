"""Text as scrapers, feeds and aggregators leave it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storysofar.formats.input_limits import MAX_ATTRIBUTES, MAX_LINE
from storysofar.formats.records.markup_stripping import plain_text
from tests.newsroom import article, check, read, rss

SANK = "A ferry sank off Port Ellery."


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("A **ferry** sank off [Port Ellery](https://gazette.example/a_(b)).", SANK),
        ("A _ferry_ sank off [Port Ellery][1].\n\n[1]: https://gazette.example/", SANK),
        (f"## Latest\n\n![The ferry](/a.jpg)\n\n> {SANK}", f"Latest\n\n{SANK}"),
        (f"The *Petrel* listed\n{SANK}", f"The Petrel listed\n\n{SANK}"),
        ("A *ferry* sank\noff Port Ellery.\n2019. That was it.", f"{SANK}\n\n2019. That was it."),
        ("The storm killed ~~fourteen~~ eleven.", "The storm killed eleven."),
        (r"The owner \(a bank\) paid \$4m.", "The owner (a bank) paid $4m."),
        ("He **said** f**k and s**t to Sentinel <S2>.", "He said f**k and s**t to Sentinel <S2>."),
        ("The millâ€™s owner, RenÃ©e GarcÃ\xada, fled.", "The mill’s owner, Renée García, fled."),
        ("â€œWe sank,â€ said Zoë.", "“We sank,” said Zoë."),
        ("JosA\u0303© fled\xa0â€“ by boat.", "José fled\xa0– by boat."),
        (f"\x1b[32m{SANK}\x1b[0m", SANK),
        ("The fine was &#194;&#163;2m.", "The fine was £2m."),
        (f"A ferry sank&{'amp;' * 40}nbsp;here.", "A ferry sank\xa0here."),
        (f'<p>{SANK} <a href="/1">Full story »</a></p>', SANK),
        ('<p>The owner was fined <a href="/1">Read More</a></p>', "The owner was fined"),
        (
            "The dam gave way near the … Continue reading Dam fails",
            "The dam gave way near the …",
        ),
    ],
)
def test_what_a_scraper_added_is_taken_off(given, expected):
    assert plain_text(given) == expected


@pytest.mark.parametrize(
    "text",
    [
        "M*A*S*H ran for 5 * 2 * 1 years, said @night_owl_7.",
        "He [the captain] (aged 50) fled.\n\n___\n\n- A list\n1. Another",
        "São Tomé’s naïve café served Æbleskiver.",
        '"We waited… See the story for what it is," she said. Police came.',
        "The minister urged children to read more.",
    ],
)
def test_plain_text_is_left_alone(text):
    assert plain_text(text) == text


def test_a_link_that_is_part_of_its_sentence_stays():
    html = '<p>Judges were told to <a href="/r">read the full report</a>.</p>'
    assert plain_text(html) == "Judges were told to read the full report."


PIECES = [
    "*",
    "**",
    "_",
    "[a](/b)",
    "`",
    "\\(",
    "&amp;",
    "<p>",
    "</p>",
    "Ã©",
    " Read More",
    "\n",
    " x",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_mending_twice_is_mending_once(text):
    assert plain_text(once := plain_text(text)) == once


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Gazette - Are you a robot?", "Click the box to let us know that you are not a robot."),
        ("404 Not Found", "The requested URL was not found on this server."),
        ("Access denied", ""),
        ("", "Sorry, you have been blocked. You are unable to access this site."),
        ("Ferry sinks off Ellery", "403 Forbidden"),
        ("Protected: The captain speaks", "This content is password protected."),
    ],
)
def test_an_error_page_is_rejected_and_so_replaces_no_article(title, text):
    assert "error page" in check("here", article("1", "2024-03-26", text, title=title)).reason


def test_a_headline_over_a_failed_download_is_kept_with_a_note():
    text = "Please enable JavaScript and cookies to continue."
    record = check("here", article("1", "2024-03-26", text, title="Ferry sinks off Ellery"))
    assert (record.item.title, record.item.text) == ("Ferry sinks off Ellery", "")
    assert "notice about the site" in record.note


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Access denied - aid turned back at the border", ""),
        ("Outage", "500 errors hit websites as the network failed on Tuesday."),
        ("Hackers strike", "Hackers blocked access to the server."),
        ("Access denied", "Inspectors were turned away from the quarry by its guards."),
        ("Protected: the seals of Ellery", "The council fenced off the beach where seals breed."),
    ],
)
def test_news_about_errors_is_news(title, text):
    assert check("here", article("1", "2024-03-26", text, title=title)).item.text == text


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("U . S . ship sinks , stranding 1 , 200", "U.S. ship sinks, stranding 1,200"),
        ("Owner fined $2 . 5 million ( report )", "Owner fined $2.5 million (report)"),
        ("On June 3 , 200 fled", "On June 3, 200 fled"),
        (
            "Ex - captain , a 61 - year - old , held - police",
            "Ex-captain, a 61-year-old, held - police",
        ),
        (
            "Toll rises to 12 , 300 injured in UK - 3 held",
            "Toll rises to 12, 300 injured in UK - 3 held",
        ),
        ("Ship sinks - 3 dead", "Ship sinks - 3 dead"),
    ],
)
def test_a_title_loses_the_spaces_round_its_punctuation(given, expected):
    assert check("here", {"published": "2024-03-26", "title": given}).item.title == expected


@pytest.mark.parametrize(
    ("fields", "outlet"),
    [
        ({"title": "Ferry sinks - Coast Times", "author": "Coast Times"}, "Coast Times"),
        ({"title": "Ferry sinks - Coast Times", "author": "A reporter"}, "Coast Times"),
        (
            {"title": "Ferry sinks - KEL - Channel 7", "author": "KEL - Channel 7"},
            "KEL - Channel 7",
        ),
        ({"author": "Coast Times"}, "Coast Times"),
        ({"author": "A reporter", "url": "https://www.coast.example/1"}, "coast.example"),
    ],
)
def test_an_aggregators_record_is_credited_to_its_outlet(fields, outlet):
    link = "https://news.google.com/rss/articles/1"
    record = {"publishedAt": "2024-03-26", "source": {"name": "Google News"}, "url": link}
    item = check("here", record | {"title": "Ferry sinks"} | fields).item
    assert (item.title, item.source) == ("Ferry sinks", outlet)


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("14:30", "14:30:00"),
        ("2.30pm", "14:30:00"),
        ("9 AM", "09:00:00"),
        ("0930", "09:30:00"),
        ("14:30:05 BST", "14:30:05+01:00"),
        ("1899-12-30 14:30:00", "14:30:00"),
        ("", "00:00:00"),
    ],
)
def test_a_time_in_its_own_column_joins_the_date(time, expected):
    [item] = read(f"Time,Date,Text\n{time},26/03/2024,{SANK}\n")
    assert item.published.isoformat() == f"2024-03-26T{expected}"


def test_a_time_that_cannot_be_read_leaves_the_date_and_a_note():
    record = check("here", {"Date": "2024-03-26", "Time": "teatime", "Text": SANK})
    assert (record.item.published.day, record.note) == (
        26,
        "'Time' is no time of day, such as 14:30",
    )


def test_an_article_with_no_id_is_found_under_the_hash_of_its_unmended_fields():
    unmended = check("here", {"Date": "2024-03-26", "Text": SANK}).item.id
    assert unmended in check("here", {"Date": "2024-03-26", "Time": "14:30", "Text": SANK}).aliases


@pytest.mark.parametrize("attribute", ["a{}", "a{}=1", 'a{} = "x=y z"'])
def test_a_tag_may_have_just_as_many_attributes_as_stated(attribute):
    for count in (MAX_ATTRIBUTES, MAX_ATTRIBUTES + 1):
        attributes = " ".join(map(attribute.format, range(count)))
        page = json.dumps({"published": "2024-03-26", "text": f"<p {attributes}>{SANK}</p>"})
        for [result] in map(read, (page, rss(f"<title {attributes}>{SANK}</title>"))):
            assert isinstance(result, str) == (count > MAX_ATTRIBUTES)


@pytest.mark.parametrize("before", ["", json.dumps(article("1", "2024-03-26", SANK)) + "\n"])
def test_a_record_may_be_just_as_long_as_stated(before):
    short = json.dumps(article("2", "2024-03-26", SANK, padding=""))
    for length in (MAX_LINE, MAX_LINE + 1):
        record = f'{short[:-2]}{"x" * (length - len(short))}"}}'
        assert isinstance(read(f"{before}{record}\n")[-1], str) == (length > MAX_LINE)
