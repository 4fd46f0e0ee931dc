"""The forms of the model's replies: JSON schemas for its server, and types that check them."""

from collections.abc import Sequence
from typing import Any, TypeVar, get_args

import msgspec
from msgspec import Struct

from storysofar.consumers.http_exchange import RequestFailed
from storysofar.engine.domain.llm_types import Grade, Mark

R = TypeVar("R")
Schema = dict[str, Any]


class BadReply(RequestFailed):
    """The server took the request, or refused its content, and gave no valid answer."""


class GradedLine(Struct):
    n: int
    grade: Grade
    mark: Mark


class Grades(Struct):
    lines: list[GradedLine]


class OvertakenLine(Struct):
    n: int
    by: list[int]


class Links(Struct):
    threads: list[list[int]]
    repeats: list[list[int]]
    overtaken: list[OvertakenLine]


def decoded(reply: str, kind: type[R]) -> R:
    said = reply.rpartition("</think>")[2]  # Some models think aloud, or add Markdown around it.
    try:
        return msgspec.json.decode(said[said.find("{") : said.rfind("}") + 1], type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError):  # Its message may quote the reply.
        raise BadReply("the model's reply is not in the form that was asked for") from None


def grades_schema(lines: int) -> Schema:
    """Every list has a limit, since a weak model may otherwise go on until its time runs out."""
    grade, mark = _one_of("integer", get_args(Grade)), _one_of("string", get_args(Mark))
    line = _object(n=_line_number(lines), grade=grade, mark=mark)
    return _object(lines=_list(line, lines) | {"minItems": lines})


def links_schema(lines: int) -> Schema:
    numbers = _list(_line_number(lines), lines)
    groups, overtaken = _list(numbers, lines // 2), _object(n=_line_number(lines), by=numbers)
    return _object(threads=groups, repeats=groups, overtaken=_list(overtaken, lines))


def _object(**fields: Schema) -> Schema:
    closed = {"required": [*fields], "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def _list(item: Schema, most: int) -> Schema:
    return {"type": "array", "items": item, "maxItems": most}


def _one_of(kind: str, values: Sequence[object]) -> Schema:
    return {"type": kind, "enum": list(values)}


def _line_number(lines: int) -> Schema:
    return {"type": "integer", "minimum": 1, "maximum": lines}
