"""Write a release's stores and its surface into a folder. README.md says how to run it."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import storysofar
from tests.released import printed, records
from tests.released.documented import documented
from tests.released.surface import surface
from tests.servers import Redis


def fill(store, folder):
    with storysofar.connect(store) as stories:
        for record in records(folder / "ferry.jsonl"):
            stories.ingest("ferry", [record], keywords="ferry")
            stories.publish("ferry")
        stories.edit("ferry", "reword", day="2024-03-27", text="Divers began a search.", by="desk")
        stories.edit("ferry", "write", day="2024-03-30", text="The islands held a day of mourning.")
        stories.edit("ferry", "pin", day="2024-04-02")
        stories.edit("ferry", "ban-source", text="Harbour Gossip")
        stories.edit("ferry", "ban-sentence", text="Inspectors had faulted the bow door.")
        stories.undo("ferry", stories.edit("ferry", "hide", day="2024-04-09").id, by="desk")

        stories.follow("strike", "strike AND (dock OR port)", dates=5, sentences=1)
        for record in records(folder / "wire.jsonl"):
            stories.route([record])
            stories.publish("strike")

        stories.ingest("deleted", records(folder / "wire.jsonl"))
        stories.publish("deleted")
    delete = ["stories", "delete", "deleted", "--yes", "--store", store]
    subprocess.run([sys.executable, "-P", "-m", "storysofar", *delete], check=True)


def shown(store):
    """All that a user can read back from the store, as JSON."""
    listed = printed("stories", "--json", "--store", store)
    with storysofar.connect(store) as stories:
        revisions = {
            each["story"]: [
                stories.show(each["story"], revision=number).to_dict()
                for number in range(1, each["revision"] + 1)
            ]
            for each in listed
        }
    edits = printed("edit", "log", "ferry", "--json", "--store", store)
    return {"stories": listed, "revisions": revisions, "edits": edits}


def main(folder):
    sqlite = str(folder / "store.sqlite")
    fill(sqlite, folder)
    with tempfile.TemporaryDirectory() as name, Redis(Path(name)) as redis:
        fill(redis.url, folder)
        redis.call("SAVE")
        shutil.copy(Path(name, "dump.rdb"), folder)
        both = {"sqlite": shown(sqlite), "redis": shown(redis.url)}
        promised = documented(surface(folder, Path(name)), Path(storysofar.__file__).parents[1])
    (folder / "surface.txt").write_text("\n".join(sorted(promised)) + "\n")
    (folder / "shown.json").write_text(json.dumps(both) + "\n")
    storysofar.archive(records(folder / "wire.jsonl"), folder / "news.archive")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
