"""Taking each field's best value from those that a record offers."""

from collections.abc import Iterator
from datetime import UTC, datetime

from storysofar.engine.domain.article import CLOCK_SLACK, instant
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.english.sentence_ends import is_finished
from storysofar.formats.limits import MAX_ARTICLE, MAX_LABEL
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import Fields
from storysofar.formats.records.markup import plain_text
from storysofar.formats.records.placeholder_text import is_placeholder, is_torn, why_filler
from storysofar.formats.timestamps import AmbiguousDate, PlaceholderDate, parse_timestamp


class FieldValues:
    """One record's fields, and an account of how they were read."""

    def __init__(self, fields: Fields, options: ReadOptions) -> None:
        self.fields, self.options = fields, options
        self.names: dict[str, str] = {}  # for each field, the name that it was read from
        self.passed_over: dict[str, str] = {}  # for each field, why its first value would not do

    def label(self, field: str) -> str:
        for name, value in self.fields[field].items():
            # An outlet is often an object, whose name the table has already looked for.
            if field != "source" or not isinstance(value, dict | list):
                self.names[field] = name
                return self.text(field, value, MAX_LABEL).strip()
        return ""

    def title(self) -> str:
        for name, title in self._prose("title", keep_links=True):
            if title.strip() and not is_placeholder(title):
                self.names["title"] = name
                return title
        return ""

    def body(self, title: str, source: str) -> str:
        """The best value that still reports something once its markup is gone."""
        torn = ""
        # With no title, a lone link is the headline.
        for name, text in self._prose("text", keep_links=not title):
            if filler := why_filler(text, title, source) if text.strip() else "markup or links":
                self.passed_over.setdefault("text", f"'{name}' holds only {filler}")
            elif not torn or is_finished(text.rstrip()):
                self.names["text"] = name
                if not is_torn(torn := text):
                    return text
        return torn

    def timestamp(self, field: str) -> datetime | None:
        for name, value in self._offered(field).items():
            try:
                moment = parse_timestamp(value, self.options.day_first)
            except PlaceholderDate as zero:
                self.passed_over.setdefault(field, f"'{name}' {zero}")
            except UnusableInput as error:
                advice = self.options.or_order() if isinstance(error, AmbiguousDate) else ""
                raise UnusableInput(f"'{field}' {error}{advice}") from None
            else:
                self.names[field] = name
                return moment
        return None

    def past(self, field: str) -> datetime | None:
        moment = self.timestamp(field)
        if moment and instant(moment) > (datetime.now(UTC) + CLOCK_SLACK).timestamp():
            raise UnusableInput(f"'{field}' is {moment.date()}, more than two days in the future")
        return moment

    def text(self, field: str, value: object, limit: int) -> str:
        if not isinstance(value, str) and not (type(value) is int and value.bit_length() <= 128):
            raise UnusableInput(
                f"'{field}' must be text, not {type(value).__name__}; "
                f"send it as a string{self.options.or_map(f'{field}=NAME.PART')}"
            )
        text = str(value)
        if len(text) > limit:
            raise UnusableInput(f"'{field}' has {len(text):,} characters; the limit is {limit:,}")
        try:
            text.encode()
        except UnicodeEncodeError:
            raise UnusableInput(f"'{field}' is {self.options.wrong_encoding()}") from None
        return text

    def _offered(self, field: str) -> dict[str, object]:
        """An object counts only when there is nothing else, and then to be reported."""
        offered = self.fields[field]
        return {n: value for n, value in offered.items() if not isinstance(value, dict)} or offered

    def _prose(self, field: str, *, keep_links: bool) -> Iterator[tuple[str, str]]:
        for name, value in self._offered(field).items():
            is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
            whole = "\n\n".join(value) if isinstance(value, list) and is_list else value
            text = self.text(field, whole, MAX_ARTICLE)
            try:
                yield name, plain_text(text, self.options.keep_entities, keep_links=keep_links)
            except UnusableInput as error:
                raise UnusableInput(f"'{field}' {error}") from None
