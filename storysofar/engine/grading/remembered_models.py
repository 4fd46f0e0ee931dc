"""The reader and the pair model as one story uses them, remembering every answer that they give."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date

import numpy as np

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.model_protocols import LineScores, Models, PairRelation
from storysofar.engine.domain.model_readings import Readings, TextReadings
from storysofar.engine.domain.text_normalising import content_hash
from storysofar.engine.feature_scoring import Vector

# A topic is always rounded to this, so that a stored one is the same as a new one.
_TOPIC = np.dtype("<f2")
# A text is read again under each of its days, and whenever its article is retitled.
MOST_SETTINGS = 8


class RememberedModels:
    """See `LineScorer` and `PairModel`."""

    def __init__(self, models: Models, stored: Readings | None = None) -> None:
        self._models = models
        usable = stored.texts if stored and stored.models == models.version else ()
        self._stored = {each.key: each for each in usable}
        self._texts: dict[str, TextReadings] = {}
        self.unsaved = 0  # about how many runs of the encoder a new process would have to repeat

    def __len__(self) -> int:
        return len(self._texts) + len(self._stored)

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]:
        places = [(self._of(line.quote.text).scores, _setting(day, line)) for day, line in lines]
        if unread := [n for n, (scores, setting) in enumerate(places) if setting not in scores]:
            found = self._models.reader.read([lines[n] for n in unread])
            for (scores, setting), each in zip((places[n] for n in unread), found, strict=True):
                scores[setting] = each
            self.unsaved += len(unread)
        return [LineScores(*scores[setting]) for scores, setting in places]

    def topics(self, texts: Sequence[str]) -> Vector:
        if not texts:
            return np.zeros((0, 0))
        self._encode([text for text in texts if not self._of(text).topic])
        joined = b"".join([self._texts[text].topic for text in texts])
        return np.frombuffer(joined, _TOPIC).reshape(len(texts), -1).astype(float)

    def relation(self, first: str, second: str) -> PairRelation:
        relations, other = self._of(first).relations, self._of(second).key
        if other not in relations:
            self.prepare(first, [second])
            relations[other] = self._models.pairs.relation(first, second)[:4]
        related, repeats, conflicts, newer = relations[other]
        return PairRelation(related, repeats, conflicts, newer)

    def prepare(self, first: str, others: Iterable[str]) -> None:
        """Have the encoder take these side by side, since `relation` is about to be asked."""
        relations = self._of(first).relations
        if new := [text for text in others if self._of(text).key not in relations]:
            self._encode([text for text in (first, *new) if not self._texts[text].topic])

    def keep_only(self, texts: Iterable[str]) -> None:
        """Forget all other texts."""
        known = (
            text for text in texts if text in self._texts or content_hash(text) in self._stored
        )
        self._texts, self._stored = {text: self._of(text) for text in known}, {}
        keys = {each.key for each in self._texts.values()}
        for each in self._texts.values():
            each.relations = {key: v for key, v in each.relations.items() if key in keys}
            each.scores = dict([*each.scores.items()][-MOST_SETTINGS:])

    def to_store(self, threaded: Collection[str]) -> Readings:
        """All that it knows, but with the topics of only the `threaded` texts."""
        self.unsaved = 0
        copies = [
            TextReadings(e.key, dict(e.scores), dict(e.relations), e.topic * (text in threaded))
            for text, e in self._texts.items()
        ]
        return Readings(self._models.version, copies)

    def _of(self, text: str) -> TextReadings:
        if not (known := self._texts.get(text)):
            key = content_hash(text)
            known = self._texts[text] = self._stored.pop(key, TextReadings(key))
        return known

    def _encode(self, texts: list[str]) -> None:
        for text, topic in zip(
            texts, self._models.pairs.topics(texts) if texts else (), strict=True
        ):
            self._texts[text].topic = topic.astype(_TOPIC).tobytes()
        self.unsaved += len(texts)


def _setting(day: date, line: CandidateLine) -> int:
    """A hash of all that the reader may see beside the line's words."""
    quote = line.quote
    named = [(each.start, each.end, each.value.toordinal()) for each in quote.dates]
    return content_hash(
        repr((day.toordinal(), quote.published, quote.url, named, line.gist.opening))
    )
