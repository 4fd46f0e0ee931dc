import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import storysofar
from storysofar.engine.domain.errors import StoreError
from storysofar.state import open_store
from tests.newsroom import content, story


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(statement).fetchall()


def test_a_newer_format_is_refused(tmp_path):
    storysofar.connect(tmp_path / "news.db").close()
    execute(tmp_path / "news.db", "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"format 99.*upgrade storysofar"):
        storysofar.connect(tmp_path / "news.db")


def test_another_programs_database_is_refused_and_left_alone(tmp_path):
    execute(tmp_path / "accounts.db", "CREATE TABLE invoices (total)")
    before = (tmp_path / "accounts.db").read_bytes()
    with pytest.raises(StoreError, match="some other kind of database"):
        storysofar.connect(tmp_path / "accounts.db")
    assert (tmp_path / "accounts.db").read_bytes() == before


def test_writers_may_create_and_share_one_file_at_once(tmp_path):
    records = story(seed=1)

    def write(_):
        with storysofar.connect(f"sqlite:///{tmp_path}/news.db") as stories:
            stories.ingest("bridge", records, batch_size=3)
            return content(stories.publish("bridge"))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, range(4))) == {content(storysofar.build(records))}


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35 or later"):
        storysofar.connect(tmp_path / "news.db")


def test_a_file_that_is_removed_while_in_use_is_not_written_to(tmp_path):
    with storysofar.connect(tmp_path / "news.db") as stories:
        (tmp_path / "news.db").unlink()
        with pytest.raises(StoreError, match="removed or replaced"):
            stories.configure("ferry")


def test_readers_are_answered_while_the_file_waits_to_be_rebuilt(tmp_path):
    with (
        closing(open_store(path := str(tmp_path / "news.db"))) as store,
        closing(sqlite3.connect(path, isolation_level=None)) as other,
        ThreadPoolExecutor(2) as pool,
    ):
        rebuilding = threading.Event()
        store._database._db.set_trace_callback(lambda sql: sql == "VACUUM" and rebuilding.set())
        other.execute("BEGIN IMMEDIATE")
        purge = pool.submit(store.purge)
        try:
            assert rebuilding.wait(30)
            assert pool.submit(store.heads).result(20) == [] and not purge.done()
        finally:
            other.execute("ROLLBACK")
        purge.result()
