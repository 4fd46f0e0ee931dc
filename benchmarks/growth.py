"""Awkward input at one size and at ten times that size, to show up anything that runs away."""

import random
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import msgspec

from benchmarks.measure import Row, clear_caches, seconds
from storysofar.engine.language import body_sentences, stands_alone, tag
from storysofar.formats.input_reading import read_body

SIZE, MIXTURES, TRIES = 20_000, 60, 5
# Linear work takes ten times as long and quadratic work a hundred. The rest is room for noise.
MOST_GROWTH = 20
# Below this many seconds, a time is mostly the clock's.
SHORTEST = 0.001

PIECES = (
    *("March ", "2 ", "2024", "on Monday ", "last ", "three days ", "ago ", "to ", "3/", "10:30 "),
    *("(AP) - ", "LONDON", "By Ada ", "-LRB- ", "Photo: ", "The ", "A", "a", "Dr. ", "It sank . "),
    *("<p>", "</p>", "<", "<a b=", "<!--", "&amp;", "&", "[", "{", '{"a":', '"', "'", "\\", "]]>"),
    *(" ", "\n", "\r\n\r\n", "\t", ".", ",", "?!", "-", "…", "\x00", "é", "\u0301"),
)


def patterns() -> Iterator[str]:
    """Each piece alone, and seeded mixtures of a few. Repetition is what makes a search stall."""
    yield from PIECES
    rng = random.Random(0)
    for _ in range(MIXTURES):
        yield "".join(rng.choices(PIECES, k=rng.randint(2, 6)))


def reading(wrap: Callable[[str], str]) -> Callable[[str], object]:
    return lambda text: list(read_body(wrap(text).encode()))


def as_json(text: str) -> str:
    return msgspec.json.encode({"published": "2024-03-26", "text": text}).decode()


def as_csv(text: str) -> str:
    return 'published,text\n2024-03-26,"{}"\n'.format(text.replace('"', '""'))


def as_rss(text: str) -> str:
    item = f"<pubDate>26 Mar 2024 09:00 GMT</pubDate><description>{escape(text)}</description>"
    return f'<rss version="2.0"><channel><item>{item}</item></channel></rss>'


WORK: dict[str, Callable[[str], object]] = {
    "tagging": lambda text: tag(text, date(2024, 3, 26)),
    "splitting, cleaning and judging": lambda text: [
        stands_alone(line) for *_, line in body_sentences(text)
    ],
    "reading it as a file": reading(str),
    "reading it after the start of a JSON array": reading("[\n".__add__),
    "reading it after a CSV header": reading("published,text\n".__add__),
    "reading it after the start of a feed": reading('<rss version="2.0"><channel>'.__add__),
    "reading it as an article's text in JSON": reading(as_json),
    "reading it as an article's text in CSV": reading(as_csv),
    "reading it as an article's text in RSS": reading(as_rss),
}


def growth(work: Callable[[str], object], pattern: str) -> float:
    def once(size: int) -> float:
        clear_caches()
        return seconds(partial(work, pattern * (size // len(pattern))))

    # The sizes take turns, so that a slow spell of the machine falls on both.
    small, large = zip(*((once(SIZE), once(10 * SIZE)) for _ in range(TRIES)), strict=True)
    return min(large) / max(min(small), SHORTEST)


def run(data: Path):
    for name, work in WORK.items():
        worst = max(growth(work, pattern) for pattern in patterns())
        result, target = f"{worst:.1f}x at worst", f"{MOST_GROWTH}x"
        yield Row(f"Ten times the text: {name}", result, target, worst <= MOST_GROWTH)
