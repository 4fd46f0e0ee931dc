from datetime import date

import pytest

from storysofar.engine.domain.errors import UnusableInput
from storysofar.evaluation.datasets import read_topics
from storysofar.evaluation.reference_readers import read_tilse

REFERENCE = {
    date(2024, 3, 4): ["A cargo ferry hits the harbour wall."],
    date(2024, 3, 8): ["Cranes raise the wreck."],
}


def test_a_topic_has_keywords_references_and_usable_articles(dataset):
    [topic] = read_topics(dataset)
    assert (topic.name, topic.keywords) == ("ferry", ("ferry", "wreck"))
    assert topic.references == {"gazette.example": REFERENCE}
    skipped = []
    assert len(list(topic.articles(skipped.append))) == 4
    assert len(skipped) == 1


def test_leaked_articles_are_read_only_on_request(dataset):
    [topic] = read_topics(dataset, leaked=True)
    assert len(list(topic.articles())) == 5


def test_a_topic_is_a_dataset_of_one(dataset):
    assert read_topics(dataset / "ferry") == read_topics(dataset)


def test_the_news_tls_layout_gives_the_same_topic(dataset, news_tls_dataset):
    [ours], [theirs] = read_topics(dataset), read_topics(news_tls_dataset, leaked=True)
    assert theirs.references == {"1": REFERENCE}
    assert [(a.published.date(), a.text) for a in theirs.articles()] == [
        (a.published.date(), a.text) for a in ours.articles()
    ]


def test_the_last_block_of_a_repeated_day_counts(tmp_path):
    file = tmp_path / "post.txt"
    file.write_text("2024-03-04\nA ferry lists.\n---\n\n2024-3-4\r\nA ferry sinks. \n---\n")
    assert read_tilse(file) == {date(2024, 3, 4): ["A ferry sinks."]}


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("keywords.json", None, "keywords.json: expected a list"),
        ("keywords.json", '"ferry"', "keywords.json: expected a list"),
        ("articles.jsonl.gz", None, "not a dataset"),
        ("articles.jsonl.gz", "not compressed", "cannot be read to the end"),
        ("articles.jsonl.gz", "", "articles.jsonl.gz: "),
        ("timelines/gazette.example.txt", None, "has no reference"),
        ("timelines/post.txt", "", "post.txt: the timeline has no days"),
        ("timelines/post.txt", "A ferry sinks.", "post.txt:1: a timeline must start with a day"),
        ("timelines/post.txt", "\n2024-02-30", "post.txt:2: '2024-02-30' is not a day"),
    ],
)
def test_a_broken_topic_is_explained(dataset, file, content, message):
    path = dataset / "ferry" / file
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(UnusableInput, match=message):
        list(read_topics(dataset)[0].articles())


@pytest.mark.parametrize("line", ["{}", "[[", '[["March", ["A ferry sinks."]]]'])
def test_a_broken_news_tls_timeline_is_explained(news_tls_dataset, line):
    (news_tls_dataset / "ferry" / "timelines.jsonl").write_text(line)
    with pytest.raises(UnusableInput, match=r"timelines\.jsonl:1: "):
        read_topics(news_tls_dataset)


def test_a_topic_without_articles_is_not_left_out_silently(dataset):
    (dataset / "flood").mkdir()
    with pytest.raises(UnusableInput, match="flood: the topic has no articles"):
        read_topics(dataset)
