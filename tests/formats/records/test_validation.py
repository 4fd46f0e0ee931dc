import re
from datetime import UTC, date, datetime, timedelta

import pytest

import storysofar
from storysofar.engine.domain.incoming_records import Retraction
from storysofar.formats.input_limits import MAX_ARTICLE
from storysofar.formats.input_reading import read_body
from tests.newsroom import check

GOOD = {"published": "2024-03-26", "text": "A ferry sank off Port Ellery."}
NEXT_WEEK = (datetime.now(UTC) + timedelta(days=7)).isoformat()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"published": None}, "no publication date"),
        ({"published": "last Tuesday"}, "'published' is not a date"),
        ({"published": "2024-02-30"}, "'published' is not a date"),
        ({"published": NEXT_WEEK}, "'published' is .* more than two days in the future"),
        ({"updated": NEXT_WEEK}, "'updated' is .* more than two days in the future"),
        ({"embargoed": NEXT_WEEK}, "under embargo"),
        ({"text": " \n"}, "the article is empty"),
        ({"text": {"main": "A ferry sank."}}, "'text' must be text"),
        ({"text": "x" * (MAX_ARTICLE + 1)}, "the limit is 1,000,000"),
        ({"text": "Caf\udce9 owners fled."}, "UTF-8"),
        ({"status": "retracted"}, "a retraction needs"),
        ({"id": "a", "pubstatus": "withheld", "published": None}, "needs a 'versioncreated'"),
        ({"embargoedUntil": NEXT_WEEK}, "under embargo"),
        ({"title": "[Removed]"}, "placeholder"),
        ({"text": "ferry " * 4_000}, "a sentence is over the limit"),
        ({"text": "<div>" * 300 + "A ferry sank."}, "nested over the limit"),
        ({"text": f"<a {'b ' * 2_001}>A ferry sank.</a>"}, "2,000 attributes"),
        ({"text": "Un ferry se hundió el lunes en la costa de Ellery."}, "another language"),
        ({"text": "Die Fähre ist am Montag vor der Küste gesunken."}, "another language"),
        ({"text": "", "title": "Паром затонул у берега"}, "another language"),
        ({"text": "渡轮周一在港口附近沉没。"}, "another language"),
    ],
)
def test_an_unusable_record_is_rejected_with_its_cause(fields, cause):
    assert re.search(cause, check("here", GOOD | fields).reason)


@pytest.mark.parametrize("line", [b'{"text": ', b"[" * 100_000, b"9" * 5_000, b"\xc3\x28\xfd"])
def test_broken_json_is_rejected(line):
    assert next(read_body(line)).reason.startswith("not valid JSON")


def identity(**fields):
    return check("here", GOOD | fields).item.id


def test_identity_is_the_id_else_the_url_without_tracking_else_the_content():
    assert identity(id=7, url="https://gazette.example/a") == "7"
    tracked = "https://gazette.example/a?page=2&utm_source=feed&fbclid=x"
    assert identity(url=tracked) == "https://gazette.example/a?page=2"
    assert identity() == identity(extra="ignored") != identity(text="The ferry was raised.")


def test_an_embargo_that_has_ended_is_no_obstacle():
    assert identity(id="a", embargoed="2024-03-26T06:00Z") == "a"


def item(**fields):
    return check("here", GOOD | fields).item


@pytest.mark.parametrize(
    "text",
    [
        "FERRY SINKS OFF LA PAZ, UN SAYS",
        "Qtr net 1,204,000 vs 988,000\nRevs 12.1 mln vs 9.8 mln",
        "Ursula von der Leyen, Oscar de la Renta, Jan van den Berg",
        "“No hay nada que hacer en la costa,” he said of the wreck that was found at the pier.",
        "Ferry 東京丸 sinks",
        "AT&T <T> and Phillips <P> fell; see ?page=2&copy=1 if 3 < 4.",
    ],
)
def test_plain_english_of_any_kind_passes_unchanged(text):
    assert item(text=text).text == text


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("<h2>Ferry</h2><p>It <b>sank</b>\nfast.<br>Six died.", "Ferry|It sank fast.|Six died."),
        ("<nav>Home</nav><script>f()</script><p>Sunk.<figcaption>Photo</figcaption>", "Sunk."),
        ("It <em>sank</em>.\n\nSix died.", "It sank.|Six died."),
        ("&lt;p&gt;Marsh &amp;amp; Sons&lt;/p&gt;", "Marsh & Sons"),
        ("Marsh &lt;MS> fell.&#3;", "Marsh <MS> fell."),
        ("It sank. Then U.S. Gov. Reyes sa… [+2795 chars]", "It sank."),
        ("It sank off the co… [+2795 chars]", "The summary."),
    ],
)
def test_markup_and_cut_off_sentences_are_removed(given, text):
    assert item(text=given, description="The summary.").text == text.replace("|", "\n\n")


def test_a_wire_cancels_for_good_and_withholds_until_a_later_version():
    notice = {"uri": "urn:a", "versionCreated": "2024-03-26T09:00Z"}
    since = datetime(2024, 3, 26, 9, tzinfo=UTC)
    assert check("here", notice | {"pubStatus": "canceled"}).item == Retraction("urn:a")
    assert check("here", notice | {"pubStatus": "withheld"}).item == Retraction("urn:a", since)


def test_an_article_may_name_only_so_many_days():
    days = [date(2020, 1, 1) + timedelta(days=n) for n in range(501)]
    sailings = [f"A ferry sailed on {day.day} {day:%B %Y}. " for day in days]
    assert item(text="".join(sailings[:500]))
    assert "names 501 days" in check("here", GOOD | {"text": "".join(sailings)}).reason


def test_an_empty_cell_from_pandas_is_a_missing_field():
    record = {"published": "2024-03-26", "url": float("nan"), "text": "A ferry sank in a gale."}
    assert storysofar.build([record]).articles == 1
