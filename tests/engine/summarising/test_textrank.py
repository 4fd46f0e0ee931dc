import pytest

from benchmarks.textbook import textbook_textrank
from storysofar.engine.language import sentence_spans, terms
from storysofar.engine.summarising.textrank import textrank
from tests.newsroom import sample_records


def sample_sentences():
    texts = [record["text"] for record in sample_records() if "text" in record]
    return [terms(text[start:end]) for text in texts for start, end in sentence_spans(text)]


@pytest.mark.parametrize("size", [6, 30, 200])
def test_ranks_equal_those_of_rank_bm25_and_networkx(size):
    sentences = [*sample_sentences()[:size], (), ("unrelated",), ("flood", "flood", "barrier")]
    expected = textbook_textrank([sorted({*each}) for each in sentences], tolerance=1e-13)
    assert len(set(expected)) > 3
    assert textrank(sentences) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "sentences", [[("bridg",)], [(), ()], [("bridg", "fell"), ("bridg", "fell")]]
)
def test_a_day_too_small_to_rank_is_a_tie(sentences):
    assert list(textrank(sentences)) == [1 / len(sentences)] * len(sentences)


def test_no_sentences_have_no_ranks():
    assert len(textrank([])) == 0
