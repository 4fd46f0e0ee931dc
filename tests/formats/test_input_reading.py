import gzip
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import storysofar
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats import input_reading
from storysofar.formats.input_limits import MAX_LINE
from storysofar.formats.input_reading import list_files, read_body, read_file
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.readers import json_document
from storysofar.formats.records.field_names import NAMES
from storysofar.formats.records.validation import encode
from tests.newsroom import check, read, rss

SAMPLES = Path(__file__).parent / "samples"
FILES = sorted(path.name for path in SAMPLES.iterdir() if path.is_file())
HEADLINES_ONLY = ["gdelt.csv", "media-cloud.csv"]
GOOD = {"published": "2024-03-26", "text": "A ferry sank off Port Ellery."}


def sample(name):
    return [record for file in list_files([SAMPLES / name]) for record in read_file(file)]


def lines(records):
    entries = storysofar.build(records).entries
    return [(entry.date, [quote.text for quote in entry.sentences]) for entry in entries]


@pytest.mark.parametrize("name", [*FILES, "texts"])
def test_the_same_articles_give_the_same_timeline_in_every_format(name):
    expected = [arrival.item for arrival in sample("native.jsonl")]
    if name in HEADLINES_ONLY:
        expected = [replace(article, text="") for article in expected]
    if name == "texts":
        expected = [replace(article, title="") for article in expected]
    found = [arrival.item for arrival in sample(name)]
    assert [article.text.strip() for article in found] == [article.text for article in expected]
    assert [article.title for article in found] == [article.title for article in expected]
    assert lines(found) == lines(expected) != []


@pytest.mark.parametrize("name", FILES)
def test_a_body_a_windows_file_and_a_record_sent_on_all_read_like_the_file(name):
    items = [arrival.item for arrival in sample(name)]
    text = (SAMPLES / name).read_text(encoding="utf-8")
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig")) == items
    assert read(text.encode("utf-16"), encoding="utf-16") == items
    assert [read(encode(item, "ferry"))[0] for item in items] == items


@pytest.mark.parametrize("name", ["trafilatura.jsonl", "newsapi.json", "rss.xml", "gdelt.csv"])
def test_the_url_and_the_outlet_are_found(name):
    article = sample(name)[0].item
    assert article.url == article.id == "https://gazette.example/sinking"
    assert article.source in ("Ellery Gazette", "gazette.example")


def test_the_library_takes_an_envelope():
    envelope = json.loads((SAMPLES / "guardian.json").read_bytes())
    assert lines([envelope]) == lines(sample("native.jsonl"))


@pytest.mark.parametrize("extra", [{"items": [{"n": 1}]}, {"data": {"results": []}}])
def test_an_article_with_a_field_named_like_a_wrapper_is_still_an_article(extra):
    assert read(json.dumps(extra | GOOD)) == read(json.dumps(GOOD))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["native.jsonl", "newsapi.json", "spreadsheet.csv"])
def test_a_wrong_encoding_is_named_with_the_flag_that_mends_it(name, encoding):
    body = (SAMPLES / name).read_text(encoding="utf-8").encode(encoding)
    assert "--encoding" in read(body)[0]
    assert read(body, encoding=encoding) == [arrival.item for arrival in sample(name)]


def test_map_says_where_fields_are():
    record = json.dumps({"when": "2024-03-26", "title": "Ferry", "body": {"main": "It sank."}})
    assert read(record, map=("text=body.main", "published=when"))[0].text == "It sank."
    assert "--map" in read(record, map=("text=body.mian", "published=when"))[0]
    assert read("On,Copy\n2024-03-26,It sank.", map=("text=Copy", "published=On"))[0].text


@pytest.mark.parametrize("options", [{"map": ("body",)}, {"map": ("a=b",)}, {"encoding": "hex"}])
def test_a_bad_reading_option_is_wrong_usage(options):
    with pytest.raises(InvalidSetting):
        ReadOptions(**options)


def test_an_ambiguous_date_is_settled_by_the_rest_of_the_file_or_an_option_or_reported():
    def days(*dates, **options):
        table = "date,text\n" + "".join(f"{day},A ferry sank.\n" for day in dates)
        return [r if isinstance(r, str) else f"{r.published:%b %d}" for r in read(table, **options)]

    assert days("03/04/2024", "26/03/2024") == ["Apr 03", "Mar 26"]
    assert days("3/26/2024", "03/04/2024", "4/4/2024") == ["Mar 26", "Mar 04", "Apr 04"]
    assert days("03/04/2024", day_first=False) == ["Mar 04"]
    assert "--day-first" in days("03/04/2024", "2024-03-26")[0]
    assert "--day-first" in days("26/03/2024", "03/04/2024", "03/26/2024")[1]
    assert "not first" in days("03/26/2024", day_first=True)[0]


def test_a_bad_row_is_reported_and_the_rest_is_kept():
    table = 'date,text\n2024-03-26,It sank, they said.\n2024-03-27,It rose.\n2024-03-28,"It'
    unquoted, good, unclosed = read(table)
    assert ("3 cells" in unquoted, good.text, "not valid CSV" in unclosed) == (1, "It rose.", 1)


@pytest.mark.parametrize("link", ["", "https://gazette.example/live", "https://gazette.example/"])
def test_different_items_that_share_a_guid_are_all_kept(link):
    items = (f"<guid>1</guid><link>{link}</link><title>{t}</title>" for t in ("Sunk", "Raised"))
    assert len({article.id for article in read(rss(*items))}) == 2


def test_an_item_keeps_its_identity_when_its_guid_headline_or_tracking_changes():
    polls = [
        "<guid>1</guid><link>https://gazette.example/a</link><title>Ferry sinks</title>",
        "<guid>2</guid><link>https://gazette.example/a?utm_source=x</link><title>Six dead</title>",
        "<link>https://gazette.example/a</link><title>Seven die as ferry sinks</title>",
    ]
    articles = [next(read_body(rss(item).encode())) for item in polls]
    assert [texts for _, texts in lines(articles)] == [["Seven die as ferry sinks"]]


def test_xml_entities_are_never_expanded():
    doctype = '<?xml version="1.0"?>\n<!DOCTYPE rss [\n<!ENTITY a "Ferry sinks">]>'
    assert "never expanded" in read(doctype + rss("<title>&a;</title>"))[0]


def test_a_body_that_is_a_path_is_not_opened():
    assert read(str(SAMPLES / "rss.xml"))[0].startswith("not valid JSON, a feed")


@pytest.mark.parametrize("name", ["rss.xml", "atom.xml", "newsapi.json", "guardian.json"])
def test_a_document_cut_short_keeps_its_whole_records_and_says_so(name):
    *kept, reason = read((SAMPLES / name).read_bytes()[:-150])
    assert kept == [arrival.item for arrival in sample(name)][:2]
    assert "read" in reason


@pytest.mark.parametrize("wrapping", ["[%s]", '{"n": 3, "response": {"results": [%s]}}', "%s"])
def test_a_large_document_is_streamed_past_a_record_that_is_too_large(wrapping):
    records = [GOOD | {"raw": "x" * MAX_LINE}, GOOD, GOOD]
    reason, *kept = read(wrapping % ", ".join(map(json.dumps, records)))
    assert "over the limit" in reason
    assert kept == read(json.dumps(GOOD)) * 2


@pytest.mark.parametrize("chunk", [1, 2, 7])
def test_a_record_may_span_reads_anywhere(monkeypatch, chunk):
    records = [GOOD | {"id": number, "title": 'A "}" \\ é\n'} for number in range(30)]
    expected = read(json.dumps(records))
    monkeypatch.setattr(json_document, "CHUNK", chunk)
    monkeypatch.setattr(json_document, "MAX_LINE", 200)
    assert read(json.dumps({"total": 30, "articles": records}, indent=1)) == expected


def test_deep_nesting_costs_only_its_line():
    deep = json.dumps(GOOD)[:-1] + ', "x": ' + "[" * 300 + "]" * 300 + "}"
    reason, article = read(f"{deep}\n{json.dumps(GOOD)}")
    assert ("limit of 200 levels" in reason, article.text) == (True, GOOD["text"])


def test_a_compressed_file_unpacks_to_only_so_many_records(monkeypatch, tmp_path):
    monkeypatch.setattr(input_reading, "MAX_UNPACKED_RECORDS", 2)
    (path := tmp_path / "a.gz").write_bytes(gzip.compress((SAMPLES / "gdelt.csv").read_bytes()))
    assert list(map(type, read_file(path))) == [IncomingRecord, IncomingRecord, Rejection]


def test_text_files_of_one_name_and_day_from_two_outlets_are_two_articles(tmp_path):
    for folder in ("gazette/2024/03/26", "wire/20240326", "wire/2024-03-26", ".cache/2024-03-26"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "1.txt").write_text("[Updated] A ferry sank.")
    articles = [arrival.item for file in list_files([tmp_path]) for arrival in read_file(file)]
    assert len({article.id for article in articles}) == 3
    assert {f"{article.published:%F}" for article in articles} == {"2024-03-26"}


@given(
    st.sampled_from(FILES), st.integers(0, 2_000), st.integers(0, 2_000), st.binary() | st.text()
)
def test_no_damage_to_a_file_crashes_its_reader(name, start, end, noise):
    body = (SAMPLES / name).read_bytes()
    found = read(body[:start] + (noise.encode() if isinstance(noise, str) else noise) + body[end:])
    assert all(each.strip() if isinstance(each, str) else each.id for each in found)


PIECES = ["<p>", "</p>", "&amp;", "&", "lt;", "#3;", "<", ">", "It sank. ", "… [+9 chars]", "\n"]
PROSE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)
NAME = st.sampled_from([part for n in " ".join(NAMES.values()).split() for part in n.split(".")])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | PROSE,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAME, inner, max_size=3),
    max_leaves=5,
)


@given(PROSE, st.dictionaries(NAME, VALUES, max_size=3))
def test_whatever_is_accepted_is_unchanged_by_being_sent_on(text, fields):
    if isinstance(result := check("here", GOOD | {"text": text} | fields), IncomingRecord):
        assert read(encode(result.item, "ferry")) == [result.item]


def test_compressed_bytes_with_no_name_to_say_so_are_named_as_such():
    [rejection] = read_body(gzip.compress(b"{}"))
    assert "gzip" in rejection.reason


def test_a_spreadsheet_is_told_from_a_wrong_encoding():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    assert read(file.getvalue()) == ["a spreadsheet or a zip file; save it as CSV, or unpack it"]
