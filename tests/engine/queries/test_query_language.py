from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import storysofar
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.queries.query_language import MAX_DEPTH, parse_query, text_of
from storysofar.engine.queries.router import QueryRouter
from storysofar.state.sqlite.archive import Archive
from tests.newsroom import arrivals, article, sample_records

SPILL = article(
    "a", "2024-03-26", "BP's rig leaked. Oil spills hit the U.S. café trade.", title="Gulf"
)


def matches(query, record=SPILL):
    return parse_query(query).matches(text_of(arrivals([record])[0].item))


@pytest.mark.parametrize(
    "query",
    [
        "bp",
        "LEAKING rigs",
        '"oil spill"',
        "“oil spill”",
        "cafe",
        "u.s.",
        "gulf",
        "ferry, rig",
        "rig NOT ferry",
        "ferry OR bp AND oil",
        "NOT ferry AND rig",
        "rig NOT (oil NOT gulf)",
    ],
)
def test_a_query_matches(query):
    assert matches(query)


@pytest.mark.parametrize(
    "query",
    [
        "ferry",
        '"spill oil"',
        '"gulf bp"',
        "rig ferry",
        "rig AND NOT oil",
        "(ferry OR bp) AND gale",
        "oil or rig",
    ],
)
def test_a_query_does_not_match(query):
    assert not matches(query)


@pytest.mark.parametrize(
    ("query", "text", "is_match"),
    [
        ('"ferry"', "Browning-Ferris", False),
        ('"ferries"', "Browning-Ferris", False),
        ('"ferris"', "a ferry", False),
        ('"ferry"', "two Ferries", True),
        ('"ferries"', "the ferry's bow", True),
        ('"organ"', "an organism", False),
        ('"stopped trade"', "stopping, traded", True),
        ('"Israelis"', "an Israeli", True),
        ('"taxi"', "two taxis", True),
        ('"die"', "dying", True),
        ('"tax rise"', "taxes rising", True),
    ],
)
def test_a_quoted_word_matches_only_itself_with_a_regular_ending(query, text, is_match):
    assert matches(query, article("a", "2024-03-26", f"It was {text}.")) == is_match


@pytest.mark.parametrize(
    ("query", "fields", "is_match"),
    [
        ("title:gulf", {}, True),
        ("title:rig", {}, False),
        ("what it is: title: source:", {"title": "What it is: title and source"}, True),
        ('title:(rig OR "gulf") rig', {}, True),
        ("source:gazette", {}, True),
        ("source:gaz", {}, False),
        ('rig source:"daily gazette"', {"source": "The Daily Gazette"}, True),
        ("source:gazette.example", {"source": None, "url": "https://www.gazette.example/a"}, True),
        ("rig NOT source:(courier, gazette)", {}, False),
        ("rig NOT is:comment", {"url": "https://gazette.example/news/opinion-polls/a"}, True),
        ("rig NOT is:comment", {"title": "Opinion poll backs the rig"}, True),
        ("rig NOT is:comment", {"url": "https://gazette.example/us/opinion/a"}, False),
        ("rig NOT is:comment", {"title": "OPINION: Shut the rig"}, False),
        ("rig NOT is:comment", {"title": "Shut the rig | Editorial"}, False),
    ],
)
def test_a_query_may_name_a_field(query, fields, is_match):
    assert matches(query, SPILL | fields) == is_match


def test_the_comma_in_a_number_separates_no_alternatives():
    one, thousand = (article("a", "2024-03-26", f"It lost {n} tonnes.") for n in ("1", "1,000"))
    assert (matches("1,000", one), matches("1,000", thousand)) == (False, True)
    assert matches("1,2024", one)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "missing at the end"),
        ("oil AND", "missing at the end"),
        ("oil,, gas", "missing before ','"),
        ("(oil", "never closed"),
        ("oil)", "has no '\\('"),
        ('"oil spill', "quotation mark"),
        ("NOT oil", "something to look for"),
        ("oil -olive", "write NOT"),
        ("oil ?", "no letter or digit"),
        ("oil & gas", "write AND"),
        ("(" * 7 + "oil" + ")" * 7, "more than 6 deep"),
        ("oil " * 300, "up to 1,000"),
    ],
)
def test_a_malformed_query_is_explained(query, cause):
    with pytest.raises(InvalidSetting, match=cause):
        parse_query(query)


ODD = ["Straße İzmir ﬁre 東京 x_y 3.5 NEAR col:umn ^top O'Hara ½ ¶", "near and or not", "é" * 200]


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    records = sample_records() + [
        article(f"odd{n}", "2024-03-26", f"It was {text}.") for n, text in enumerate(ODD)
    ]
    storysofar.archive(records, path := tmp_path_factory.mktemp("archive") / "news.archive")
    with closing(Archive(path)) as archive:
        everything = archive.fetch(archive.find(parse_query("the, it")))
        texts = {each.id: text_of(each.versions.current) for each in everything}
        assert len(texts) == 39 + len(ODD)
        yield archive, texts


WORDS = st.sampled_from(
    [
        "barrier",
        "Korvane's",
        "resigning",
        "the",
        "pin",
        "hinge",
        "submarine",
        "340",
        "430",
        "whistle-blower",
        "strasse",
        "title:barrier",
        "source:lanternwire",
        "is:comment",
        "é" * 70,
        *ODD[0].split()[:-1],
    ]
)
QUERIES = st.recursive(
    WORDS | st.lists(WORDS, min_size=2, max_size=3).map(lambda words: f'"{" ".join(words)}"'),
    lambda inner: st.tuples(
        inner, st.sampled_from([" ", " AND ", " OR ", ", ", " NOT "]), inner
    ).map(lambda parts: f"({''.join(parts)})"),
    max_leaves=6,
)


@given(QUERIES | st.text("ab\"'(),*:^{}+-;\\ NOTRAD\x00", max_size=12) | st.text(max_size=12))
def test_the_archive_and_the_stream_match_the_same_articles(archived, query):
    archive, texts = archived
    with suppress(InvalidSetting):
        parsed = parse_query(query)
        router = QueryRouter({"story": parsed})
        routed = {id for id, text in texts.items() if router.route(text)}
        assert {each.id for each in archive.fetch(archive.find(parsed))} == routed
        assert routed == {id for id, text in texts.items() if parsed.matches(text)}


def test_the_deepest_query_allowed_is_one_that_the_archive_can_run(archived):
    archive, texts = archived
    level = "a OR b the NOT x NOT "
    query = parse_query(f"{level}(" * MAX_DEPTH + f"{level}pin" + ")" * MAX_DEPTH)
    assert len(archive.find(query)) == sum(map(query.matches, texts.values()))
