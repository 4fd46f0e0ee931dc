import pytest

from storysofar.engine.english.cleaning.clutter import body_sentences

SANK = "A ferry sank off Port Ellery."


def sentences(text):
    return [sentence for _, _, sentence in body_sentences(text)]


@pytest.mark.parametrize(
    "note",
    [
        "Correction: An earlier version said that 14 had died. The toll is 11.",
        "CORRECTION (March 27, 2024): We named the wrong captain.",
        "(Editor’s note: The captain was not charged.)",
        "• This article was amended on 27 March 2024. Eleven died, and not 14.",
        "An earlier version of this story said that 14 had died.",
    ],
)
@pytest.mark.parametrize("layout", ["{0}\n\n{1}", "{1}\n\n{0}", "{0} {1}"])
def test_a_note_about_the_article_is_not_news(note, layout):
    assert sentences(layout.format(SANK, note)) == [SANK]


def test_a_note_that_opens_the_only_paragraph_leaves_the_report():
    assert sentences(f"Editor's note: This has been updated. {SANK}") == [SANK]


@pytest.mark.parametrize(
    "news",
    [
        "Corrections officers walked out of the jail.",
        "An earlier version of the bill set a higher fine.",
        "The report was amended by the committee.",
    ],
)
def test_news_of_corrections_is_news(news):
    assert sentences(f"{SANK}\n\n{news}") == [SANK, news]
