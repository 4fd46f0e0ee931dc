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


@pytest.mark.parametrize("after", [[], ["Divers reached it at dawn."]])
def test_a_note_that_corrects_nothing_leaves_the_news_in_its_paragraph(after):
    text = "\n\n".join([f"Editor's note: This may upset you. {SANK}", *after])
    assert sentences(text) == [SANK, *after]


@pytest.mark.parametrize(
    "news",
    [
        "Corrections officers walked out of the jail.",
        "An earlier version of the bill set a higher fine.",
        "The headline was changed after the minister complained.",
        "This report is usually revised twice.",
        "The report was amended by the committee.",
    ],
)
def test_news_of_corrections_is_news(news):
    assert sentences(f"{SANK}\n\n{news}") == [SANK, news]
