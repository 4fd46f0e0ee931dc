"""Write two exports of one story, with verdicts between them. README.md says how."""

import sys
import tempfile
from pathlib import Path

import storysofar

DAY = "2024-03-26"
SANK = "A ferry sank off Port Ellery, killing four people."
ELEVEN = "The Port Ellery ferry's death toll rose to eleven."
ARRESTED = "The captain of the Port Ellery ferry was arrested by police."
WRONG, MENDED = "Forty people died.", "Four people died."


def main(folder):
    with tempfile.TemporaryDirectory() as name, storysofar.connect(f"{name}/news.db") as stories:

        def send(published, text):
            stories.ingest("ferry", [{"published": published, "source": "Gazette", "text": text}])
            return stories.pending("ferry")

        stories.configure("ferry", approval=True, sentences=1)
        stories.approve("ferry", send(f"{DAY}T08:00Z", SANK), reword={SANK: WRONG})
        stories.edit("ferry", "reword-line", replaces=WRONG, text=MENDED)
        stories.undo("ferry", stories.edit("ferry", "post", text=ARRESTED, at=f"{DAY}T09:00Z").id)
        stories.approve("ferry", send("2024-03-28T10:00Z", ARRESTED))
        (folder / "earlier.jsonl").write_bytes(b"".join(stories.export_story("ferry")))

        stories.edit("ferry", "pin", day=DAY)
        stories.configure("ferry", dates=1)
        stories.approve("ferry", send(f"{DAY}T12:00Z", ELEVEN))
        (folder / "later.jsonl").write_bytes(b"".join(stories.export_story("ferry")))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
