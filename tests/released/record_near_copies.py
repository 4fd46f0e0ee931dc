"""Write stores in which a ban and a rejection keep down near copies. README.md says how."""

import shutil
import sys
import tempfile
from pathlib import Path

import storysofar
from tests.servers import Redis

DAY = "2024-03-26"
CLAIM = "The captain of the Port Ellery ferry had been drinking heavily on the bridge, police said."
NEAR_COPIES = [
    "The captain of the Port Ellery ferry had been drinking rum on the bridge, police said.",
    "Police said the Port Ellery ferry captain had been drinking heavily on the bridge.",
]
# The claim never reached these.
OTHERS = [
    "The captain of the Port Ellery ferry had not been drinking heavily on the bridge.",
    "Divers reached the wreck of the Port Ellery ferry on Tuesday.",
]
ARTICLES = [
    {"id": f"r{n}", "published": f"{DAY}T1{n}:00:00Z", "source": f"Outlet {n}", "text": text}
    for n, text in enumerate([CLAIM, *NEAR_COPIES, *OTHERS])
]


def fill(store):
    with storysofar.connect(store) as stories:
        stories.ingest("banned", ARTICLES)
        stories.edit("banned", "ban-sentence", text=CLAIM, by="desk")

        stories.configure("rejected", approval=True)
        stories.ingest("rejected", ARTICLES[:1])
        stories.reject("rejected", stories.pending("rejected"))
        stories.ingest("rejected", [*ARTICLES[1:], {"id": "r0", "status": "retracted"}])
        stories.publish("rejected")


def main(folder):
    fill(sqlite := str(folder / "store.sqlite"))
    with storysofar.connect(sqlite) as stories:
        for story in ("banned", "rejected"):
            (folder / f"{story}.jsonl").write_bytes(b"".join(stories.export_story(story)))
    with tempfile.TemporaryDirectory() as name, Redis(Path(name)) as redis:
        fill(redis.url)
        redis.call("SAVE")
        shutil.copy(Path(name, "dump.rdb"), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
