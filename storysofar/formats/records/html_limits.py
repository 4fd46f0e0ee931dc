"""Refusing, before it is parsed, HTML that would take time in the square of its size."""

import re
from collections import Counter
from collections.abc import Iterator

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_ATTRIBUTES, MAX_NESTING

# Tags that are rightly left open.
_UNCLOSED = re.compile(r"p|br|hr|img|li|tr|td|th|option|input|meta|link|source|col|wbr|path")
_VALUE = r"""=\s*+(?:"[^"]*+"|'[^']*+')"""
_TAG = re.compile(rf"<(/?)([a-z][^\s/>]*+)((?:{_VALUE}|[^>])*+)")
# A comment or raw text, in which an end tag closes nothing that was opened outside; or a tag.
_TOKEN = re.compile(
    r"(?P<sealed><!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[!?]|/(?![a-z]))[^>]*+"
    r"|<(?P<raw>script|style|textarea|title|xmp|iframe|noembed|noframes)[\s/>]"
    rf".*?(?:</(?P=raw)(?=[\s/>])|\Z))|{_TAG.pattern}",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")


def count_attributes(attributes: str) -> int:
    """How many there are in what follows a tag's name."""
    return len(_ATTRIBUTE.findall(attributes))


def check_html(markup: str) -> None:
    unclosed: Counter[tuple[int, str]] = Counter()
    depth = 0
    for scope, closing, name, attributes in _tags(markup.lower()):
        if count_attributes(attributes) > MAX_ATTRIBUTES:
            raise UnusableInput(f"has a tag over the limit of {MAX_ATTRIBUTES:,} attributes")
        if _UNCLOSED.fullmatch(name) or (closing and not unclosed[scope, name]):
            continue
        step = -1 if closing else 1
        unclosed[scope, name] += step
        depth += step
        if depth > MAX_NESTING:
            raise UnusableInput(f"has HTML nested over the limit of {MAX_NESTING} levels")


def _tags(markup: str) -> Iterator[tuple[int, str, str, str]]:
    """Each tag as (scope, slash, name, attributes). Each comment or raw text is its own scope."""
    for number, token in enumerate(_TOKEN.finditer(markup), start=1):
        # Start tags count even there, because inside <svg> the parser has no raw text.
        for closing, name, attributes in _TAG.findall(token[0]):
            yield number if token["sealed"] else 0, closing, name, attributes
