"""Choosing and checking each field's value, from the candidates in a record."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import CLOCK_SLACK, Article, instant
from storysofar.engine.language import (
    filler_kind,
    is_cut_off,
    is_error_page,
    is_finished,
    is_placeholder,
    tidy,
    unspaced_title,
)
from storysofar.formats.input_limits import MAX_ARTICLE, MAX_LABEL
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import FieldCandidates
from storysofar.formats.records.markup_stripping import decoded, plain_text
from storysofar.formats.timestamp_parsing import (
    AmbiguousDate,
    PlaceholderDate,
    at_time_of_day,
    parse_timestamp,
)


class FieldValues:
    """Reads one record's fields, and remembers which name each came from."""

    def __init__(self, fields: FieldCandidates, options: ReadOptions) -> None:
        self.fields, self.options = fields, options
        self.names: dict[str, str] = {}  # for each field, the name that it was read from
        self.skip_reasons: dict[str, str] = {}  # for each field, why its first value was skipped
        self.met_error_page = False  # `body` passed over one

    def label(self, field: str) -> str:
        """A short field's value, such as an id or a URL; empty if the record has none."""
        for name, value in self.fields[field].items():
            # An outlet is often an object, whose name the table has already looked for.
            if field != "source" or not isinstance(value, dict | list):
                self.names[field] = name
                return self.text(field, value, MAX_LABEL).strip()
        return ""

    def outlet(self) -> str:
        return tidy(decoded(self.label("source")))

    def title(self) -> str:
        for name, title in self._plain_texts("title", keep_links=True):
            if title.strip() and not is_placeholder(title):
                self.names["title"] = name
                return unspaced_title(title, surely_spaced="seendate" in self.fields["published"])
        return ""

    def body(self, title: str, source: str) -> str:
        """The best text that still reports something once its markup is gone, or ""."""
        cut_off = ""
        # With no title, a lone link is the headline.
        for name, text in self._plain_texts("text", keep_links=not title):
            if filler := filler_kind(text, title, source) if text.strip() else "markup or links":
                self.skip_reasons.setdefault("text", f"'{name}' holds only {filler}")
            elif is_error_page(text, title):
                self.met_error_page = True
            elif not cut_off or is_finished(text.rstrip()):
                self.names["text"] = name
                if not is_cut_off(cut_off := text):
                    return text
        return cut_off

    def unmended(self, article: Article) -> Article:
        """The article with no time from a column of its own, and with only its HTML removed."""

        def read(field: str, *, keep_links: bool) -> str:
            texts = self._plain_texts(field, keep_links=keep_links, mend=False)
            return next((text for name, text in texts if name == self.names.get(field)), "")

        return replace(
            article,
            published=self._timestamp("published") or article.published,
            source=self.label("source") or None,
            title=read("title", keep_links=True) if article.title else "",
            text=read("text", keep_links=not article.title) if article.text else "",
        )

    def timestamp(self, field: str) -> datetime | None:
        moment = self._timestamp(field)
        if field != "published" or not moment or moment.time() != time.min:
            return moment
        for name, value in self._candidates("time").items():
            if name == self.names[field]:
                continue
            if timed := at_time_of_day(moment.date(), value):
                self.names["time"] = name
                return timed.replace(tzinfo=timed.tzinfo or moment.tzinfo)
            self.skip_reasons["time"] = f"'{name[:60]}' is no time of day, such as 14:30"
        return moment

    def _timestamp(self, field: str) -> datetime | None:
        for name, value in self._candidates(field).items():
            try:
                moment = parse_timestamp(value, self.options.day_first)
            except PlaceholderDate as placeholder:
                self.skip_reasons.setdefault(field, f"'{name}' {placeholder}")
            except UnusableInput as error:
                advice = self.options.order_advice() if isinstance(error, AmbiguousDate) else ""
                raise UnusableInput(f"'{field}' {error}{advice}") from None
            else:
                self.names[field] = name
                return moment
        return None

    def past_timestamp(self, field: str) -> datetime | None:
        """As `timestamp`, but one that is well in the future is an error."""
        moment = self.timestamp(field)
        if moment and instant(moment) > (datetime.now(UTC) + CLOCK_SLACK).timestamp():
            raise UnusableInput(f"'{field}' is {moment.date()}, more than two days in the future")
        return moment

    def text(self, field: str, value: object, limit: int) -> str:
        """The value as a string, checked for its type, length and encoding."""
        if not isinstance(value, str) and not (type(value) is int and value.bit_length() <= 128):
            raise UnusableInput(
                f"'{field}' must be text, not {type(value).__name__}; "
                f"send it as a string{self.options.map_advice(f'{field}=NAME.PART')}"
            )
        text = str(value)
        if len(text) > limit:
            raise UnusableInput(f"'{field}' has {len(text):,} characters; the limit is {limit:,}")
        try:
            text.encode()
        except UnicodeEncodeError:
            raise UnusableInput(f"'{field}' is {self.options.wrong_encoding_message()}") from None
        return text

    def _candidates(self, field: str) -> dict[str, object]:
        """The field's values. JSON objects are left out, unless they are all that there is."""
        candidates = self.fields[field]
        return {
            n: value for n, value in candidates.items() if not isinstance(value, dict)
        } or candidates

    def _plain_texts(
        self, field: str, *, keep_links: bool, mend: bool = True
    ) -> Iterator[tuple[str, str]]:
        as_given = self.options.keep_entities
        mend = mend and not as_given
        for name, value in self._candidates(field).items():
            is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
            whole = "\n\n".join(value) if isinstance(value, list) and is_list else value
            text = self.text(field, whole, MAX_ARTICLE)
            try:
                yield name, plain_text(text, as_given, keep_links=keep_links, mend=mend)
            except UnusableInput as error:
                raise UnusableInput(f"'{field}' {error}") from None
