"""A ferry disaster, reported a line at a time."""

from datetime import datetime, timedelta

from tests.newsroom import article

SANK = "A ferry sank off Port Ellery on Tuesday, killing at least four people, police said."
SANK_AGAIN = "At least four people were killed when a ferry went down off Port Ellery on Tuesday."
TOLL = "The death toll from the Port Ellery ferry sinking rose to 11 on Tuesday, police said."
ARREST = "Police arrested the captain of the Port Ellery ferry on Tuesday on manslaughter charges."
DENIAL = "Police denied that the captain of the Port Ellery ferry had been arrested."
RESIGNED = "The transport minister resigned on Tuesday over the Port Ellery ferry disaster."
INQUIRY = "The government ordered a public inquiry into the Port Ellery ferry sinking on Tuesday."
TRIVIA = "Residents said that the Port Ellery ferry had always been popular with tourists."


class FerryNews:
    def __init__(self, stories, story="ferry"):
        self.stories, self.story, self.sent = stories, story, {}

    def report(self, *texts, publish=True, **fields):
        """Send each as an article of its own outlet, ten minutes after the last."""
        for text in texts:
            number = len(self.sent)
            at = datetime(2024, 3, 26, 8) + timedelta(minutes=10 * number)
            own = {"source": f"Outlet {number}", "url": f"https://news.example/{number}"}
            self.sent[text] = article(f"r{number}", f"{at.isoformat()}Z", text) | own | fields
            self._send(self.sent[text], publish)

    def correct(self, text, new, publish=True):
        self._send(self.sent[text] | {"text": new, "updated": "2024-03-26T20:00:00Z"}, publish)

    def retract(self, text, publish=True):
        self._send({"id": self.sent[text]["id"], "status": "retracted"}, publish)

    def _send(self, record, publish):
        self.stories.ingest(self.story, [record])
        if publish:
            self.stories.publish(self.story)
