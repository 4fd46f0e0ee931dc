import pytest

from storysofar.engine.language import has_keyword
from storysofar.engine.similarity.sentence_analysis import KeywordTest, analyse

TEXTS = [
    "Ferries were held in port.",
    "The WHO warned of an oil spill.",
    "Oil was spilled by Theresa May's yacht.",
    "Healthcare.gov crashed for 2,000 people.",
    "Same-sex couples married.",
    "A gas well exploded at 7 in the morning.",
    "Seven were hurt.",
]


@pytest.mark.parametrize(
    "keyword",
    [
        "ferry",
        "WHO",
        "oil spill",
        "Theresa May",
        "healthcare.gov",
        "same-sex",
        "2,000",
        "Wells",
        "seven",
        "7",
    ],
)
def test_keywords_are_found_by_terms_as_they_are_in_the_text(keyword):
    expected = [has_keyword(text, (keyword,)) for text in TEXTS]
    assert sum(expected) == 1
    assert [KeywordTest((keyword,))(text, analyse(text)) for text in TEXTS] == expected
