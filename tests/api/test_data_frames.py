"""pandas and Polars frames, in and out."""

import subprocess
import sys
from datetime import date, time

import numpy as np
import pandas as pd
import polars as pl
import pytest
from selectolax.lexbor import LexborHTMLParser

import storysofar
from tests.newsroom import article

ARTICLES = [
    article(
        "1", "2024-03-26T08:00:00", "A ferry capsized in a gale near Port Ellery, killing two."
    ),
    article(
        "2", "2024-03-28T09:00:00", "Salvage crews raised the wreck & towed its <hull> to port."
    ),
]


def pandas_frame():
    frame = pd.DataFrame(ARTICLES).assign(updated=pd.NaT, title=np.nan, url=pd.NA)
    return frame.assign(id=[1.0, 2.0], published=pd.to_datetime(frame.published))


def polars_frame():
    columns = (
        pl.col("published").str.to_datetime(),
        pl.col("id").cast(int),
        pl.lit(None).alias("url"),
    )
    return pl.DataFrame(ARTICLES).with_columns(*columns)


FRAMES = {
    "pandas": pandas_frame,
    "nullable": lambda: pandas_frame().convert_dtypes(),
    "indexed": lambda: pandas_frame().set_index(["published", "id"]),
    "timed": lambda: pandas_frame().set_index("published").rename_axis(None),
    "records": lambda: pandas_frame().to_dict("records"),
    "tuples": lambda: pandas_frame().itertuples(),
    "series": lambda: [row for _, row in pandas_frame().iterrows()],
    "numpy": lambda: [
        each | {"id": np.int64(each["id"]), "published": np.datetime64(each["published"], "ns")}
        for each in ARTICLES
    ],
    "polars": polars_frame,
    "lazy": lambda: polars_frame().lazy(),
    "two columns": lambda: polars_frame().with_columns(
        published=pl.col("published").dt.date(), time=pl.Series([time(8), time(9)])
    ),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame_gives_the_timeline_of_its_rows(frame):
    timeline = storysofar.build(frame(), dates=5)
    assert timeline == storysofar.build(ARTICLES, dates=5) and len(timeline.entries) == 2


@pytest.mark.parametrize("frame", [pandas_frame, polars_frame])
def test_every_call_that_takes_articles_takes_a_frame(frame, tmp_path):
    assert storysofar.build_log(frame(), pd.Timestamp("2024-03-26")).total == 1
    assert storysofar.discover(frame()) == storysofar.discover(ARTICLES)
    assert storysofar.archive(frame(), tmp_path / "wire.db").accepted == 2
    assert (
        storysofar.search("ferry", tmp_path / "wire.db", limit=np.int64(5)).timeline.articles == 1
    )
    with storysofar.connect(tmp_path / "s.db") as stories:
        assert stories.ingest("ferry", frame(), batch_size=np.int64(1)).accepted == 2
        stories.follow("wreck", "wreck")
        stories.route(frame())
        assert stories.publish("wreck").articles == 1
        assert stories.publish("ferry") == stories.show("ferry", revision=np.int64(1))


def test_options_may_come_out_of_a_frame():
    frame = pandas_frame()
    options = {"dates": np.int64(5), "sentences": np.float64(1), "end": pd.NaT, "llm": np.False_}
    words = pd.Series(["wreck", None])
    timeline = storysofar.build(frame, start=frame.published.max(), keywords=words, **options)
    assert timeline == storysofar.build(
        ARTICLES, dates=5, sentences=1, start="2024-03-28", keywords=["wreck"]
    )
    assert [entry.date for entry in timeline.entries] == [date(2024, 3, 28)]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda: pandas_frame().rename(columns={"published": "When"}), "has 'id', 'When'"),
        (lambda: pandas_frame().text, "not str values"),
        (lambda: polars_frame()["text"], "not str values"),
        (lambda: pandas_frame().values.tolist(), "not list values"),
        (lambda: 42, "not one int"),
        (lambda: None, "not one NoneType"),
    ],
)
def test_what_is_not_articles_is_an_error_and_makes_no_story(wrong, message, tmp_path):
    with storysofar.connect(tmp_path / "s.db") as stories:
        with pytest.raises(storysofar.StorysofarError, match=message):
            stories.ingest("ferry", wrong())
        with pytest.raises(storysofar.StorysofarError, match="ferry"):
            stories.show("ferry")


@pytest.mark.parametrize("library", [pd, pl])
def test_a_timeline_and_a_log_give_rows_for_a_frame(library):
    frame = library.DataFrame(storysofar.build(ARTICLES, dates=5).rows())
    lines = list(zip(frame["section"], frame["date"], frame["text"], strict=True))
    assert ("timeline", date(2024, 3, 26), ARTICLES[0]["text"]) in lines
    log = library.DataFrame(storysofar.build_log(ARTICLES, "2024-03-28").rows())
    assert list(log["text"]) == [ARTICLES[1]["text"]]


def test_a_notebook_shows_the_page_with_its_text_as_text():
    shown = LexborHTMLParser(storysofar.build(ARTICLES, dates=5)._repr_html_())
    page = LexborHTMLParser(shown.css_first("iframe[sandbox]").attrs["srcdoc"])
    assert ARTICLES[1]["text"] in page.body.text()


def test_neither_library_is_imported_for_a_list():
    program = f"import storysofar, sys; storysofar.build({ARTICLES!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "storysofar.api.data_frames" in loaded and {"pandas", "polars"}.isdisjoint(loaded)
