"""The part of SQLite's format 5 that its script cannot do: filling the logs of decisions."""

from sqlite3 import Connection

from storysofar.state import codec
from storysofar.state.upgrades.build_decision_log import upgraded_bodies


def fill_decision_logs(db: Connection) -> None:
    stories = db.execute("SELECT story, config, generation FROM stories WHERE config NOTNULL")
    for story, old_config, generation in stories.fetchall():
        query = "SELECT body FROM {} WHERE story = ? ORDER BY stamp"
        log = [body for (body,) in db.execute(query.format("log"), (story,))]
        days = [body for (body,) in db.execute(query.format("approvals"), (story,))]
        config, decisions, generation = upgraded_bodies(old_config, log, days, generation)
        db.execute(
            "UPDATE stories SET config = ?, generation = ?, decisions = ? WHERE story = ?",
            (codec.encode(config), generation, len(decisions), story),
        )
        rows = ((story, position, codec.encode(each)) for position, each in enumerate(decisions))
        db.executemany("INSERT INTO decisions VALUES (?, ?, ?)", rows)
    db.execute("DROP TABLE log")
    db.execute("DROP TABLE approvals")
