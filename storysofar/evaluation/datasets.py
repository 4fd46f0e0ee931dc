"""A dataset: a folder of topics, each with articles, keywords and reference timelines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article, Rejection
from storysofar.evaluation.reference_readers import SentencesByDay, read_news_tls, read_tilse
from storysofar.formats.input_reading import read_file

# The first that exists is read. The preprocessed files repeat the text with tokens and HeidelTime's
# dates, which are not used, so they are only slower.
ARTICLE_FILES = (
    "articles.jsonl.gz",
    "articles.jsonl",
    "articles.preprocessed.jsonl.gz",
    "articles.preprocessed.jsonl",
)
LEAKED_FILE = "leaked.jsonl.gz"


@dataclass(frozen=True, slots=True)
class DatasetTopic:
    name: str
    keywords: tuple[str, ...]
    references: dict[str, SentencesByDay]
    files: tuple[Path, ...]

    def articles(self, skip: Callable[[Rejection], object] = lambda _: None) -> Iterator[Article]:
        """The usable articles. `skip` is called with each rejected record, such as an empty one."""
        for file in self.files:
            usable = False
            for record in read_file(file):
                if isinstance(record, Rejection):
                    # A score from part of a file would pass for a score from all of it.
                    if record.origin == str(file):
                        raise UnusableInput(str(record))
                    skip(record)
                elif isinstance(record.item, Article):
                    usable = True
                    yield record.item
            if not usable and file.name != LEAKED_FILE:
                raise UnusableInput(f"{file}: no usable article; `storysofar build` on it says why")


def read_topics(folder: Path, *, leaked: bool = False) -> list[DatasetTopic]:
    """The topics in order of name. A topic's own folder is a dataset of one.

    With `leaked`, a topic includes its articles that reprint a reference.
    """
    if not folder.is_dir():
        raise UnusableInput(f"{folder}: no such folder")
    if _articles_file(folder):
        return [_topic(folder, leaked)]
    inside = sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
    if not any(map(_articles_file, inside)):
        raise UnusableInput(f"{folder}: not a dataset; expected TOPIC/{ARTICLE_FILES[0]} in it")
    return [_topic(each, leaked) for each in inside]


def _topic(folder: Path, leaked: bool) -> DatasetTopic:
    if not (articles := _articles_file(folder)):
        raise UnusableInput(f"{folder}: the topic has no articles; add {ARTICLE_FILES[0]}")
    reprints = [folder / LEAKED_FILE] if leaked and (folder / LEAKED_FILE).is_file() else []
    return DatasetTopic(
        name=folder.name if folder.name not in ("", "..") else folder.resolve().name,
        keywords=_keywords(folder / "keywords.json"),
        references=_references(folder),
        files=(articles, *reprints),
    )


def _articles_file(folder: Path) -> Path | None:
    return next((folder / name for name in ARTICLE_FILES if (folder / name).is_file()), None)


def _keywords(file: Path) -> tuple[str, ...]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=tuple[str, ...])
    except (FileNotFoundError, UnicodeError, msgspec.DecodeError):
        raise UnusableInput(
            f'{file}: expected a list of keywords, such as ["bridge", "ship"], or [] for none'
        ) from None


def _references(folder: Path) -> dict[str, SentencesByDay]:
    references = {
        file.stem: read_tilse(file) for file in sorted(folder.glob("timelines/[!.]*.txt"))
    }
    if not references and (file := folder / "timelines.jsonl").is_file():
        references = read_news_tls(file)
    if not references:
        raise UnusableInput(
            f"{folder}: the topic has no reference; add timelines/NAME.txt or timelines.jsonl"
        )
    return references
