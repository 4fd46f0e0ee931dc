"""Write stores with a story that was closed, which then dropped its texts. README.md says how."""

import shutil
import sys
import tempfile
from pathlib import Path

import storysofar
from tests.servers import Redis

LINES = {
    "sank": ("2024-03-26", "A ferry sank off Port Ellery with forty people aboard."),
    "rumour": ("2024-03-27", "Saboteurs were blamed for the Ellery ferry disaster."),
    "raised": ("2024-03-28", "Salvage cranes lifted the wreck of the Ellery ferry."),
    "fined": ("2024-04-09", "A court fined the owner of the Ellery ferry two million pounds."),
}
ARTICLES = [{"id": id, "published": day, "text": text} for id, (day, text) in LINES.items()]
REWORDED = "The ferry was sabotaged."


def fill(store):
    """The rewording stayed public after its source was retracted."""
    with storysofar.connect(store) as stories:
        stories.ingest("ferry", ARTICLES)
        stories.publish("ferry")
        stories.edit("ferry", "reword", day="2024-03-27", text=REWORDED)
        stories.ingest("ferry", [{"id": "rumour", "status": "retracted"}])
        stories.close_story("ferry")
        assert REWORDED in repr(stories.show("ferry"))
        return b"".join(stories.export_story("ferry"))


def main(folder):
    (folder / "ferry.jsonl").write_bytes(fill(str(folder / "store.sqlite")))
    with tempfile.TemporaryDirectory() as name, Redis(Path(name)) as redis:
        fill(redis.url)
        redis.call("SAVE")
        shutil.copy(Path(name, "dump.rdb"), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
