from datetime import UTC, date, datetime

from storysofar.engine.domain.alert_types import Alert
from storysofar.engine.domain.timeline_types import Quote
from storysofar.formats.exports.alert_text import body_of, title_of

AT = datetime(2024, 3, 26, 9, 5, tzinfo=UTC)
COMMON = {"story": "ferry", "at": AT, "day": date(2024, 3, 26), "page": "https://live.example/f"}


def toll(number):
    text = f"The ferry's death toll rose to {number}, police said."
    line = Quote(text, "a", "Gazette", "https://news.example/a", "2024-03-26T09:00:00Z")
    return Alert(id=str(number), kind="major", line=line, **COMMON)


def test_one_alert_has_its_words_credit_time_and_links():
    assert title_of([toll(4)]) == "Ferry"
    assert body_of([toll(4)], 1000) == (
        "The ferry's death toll rose to 4, police said.\n"
        "— Gazette, Tue 26 Mar 2024 09:00 https://news.example/a\n\n"
        "The story so far: https://live.example/f"
    )


def test_a_message_that_must_be_short_keeps_corrections_and_the_newest():
    notice = Alert(id="n", kind="retracted", about="x", about_at=AT, outlets=("Bugle",), **COMMON)
    body = body_of([notice, *map(toll, range(4, 40))], 420)
    assert len(body) <= 420
    assert body.startswith("Correction: the alert of 09:05 UTC on Tue 26 Mar 2024, from Bugle, has")
    assert "rose to 39" in body and body.endswith("34 other updates did not fit in this message.")


def test_no_sentence_is_cut():
    assert (
        body_of([toll(4)], 80) == "There is news, too long for this service. https://live.example/f"
    )
