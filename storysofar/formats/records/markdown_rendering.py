"""Recognising a text that a scraper saved as Markdown, and turning it into HTML."""

import re
from functools import cache
from typing import TYPE_CHECKING

from storysofar.formats.records.html_text import BLANK_LINE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Marks that plain news does not have. A list, a quotation or a lone asterisk is no evidence.
# Each is looked for only in a text that has one of its cues.
_MARKS = {
    ("](",): r"\]\((?: <?[a-z]{3,6}: | [/\#] | \.\.?/ | [\w-]{1,60}[./][\w./-]{1,200}[\ )] )",
    ("]: ", "# "): r"^\[[^\]\n]{1,100}\]:\ <?https?:// | (?:\A|^\#{1,5}|\n\n)\#\ [A-Z]",
    ("<http",): r"<https?://[^\s<>]{1,2000}>",
    ("\\",): r"\\(?<![\\:].)[()\[\]$.\#!_+-]",
    ("`",): r"`(?<!\S.)[\w-]{1,80}`(?![\w'`])",
    ("*", "_", "~~"): r"""(?=[*_~]) (?<![^\s(\["“‘'—–]) (?P<mark>\*{1,3}|_{1,3}|~~)
        (?!_)[\w"“‘'$£€(\[] (?:[^*_~\n]|\n(?!\n)){0,500}+ (?<=\S) (?P=mark) (?![\w*])""",
}
_MARKDOWN = {cues: re.compile(mark, re.MULTILINE | re.VERBOSE) for cues, mark in _MARKS.items()}
# Markdown would pair the asterisks of "f**k" with those of "s**t", and number a list from a year.
_LITERAL = re.compile(r"(?<=[^\W_])\*++(?=[^\W_])|(?<=^\d{4})\.", re.MULTILINE)
_BEFORE_PARAGRAPH = re.compile(r"(?<![,|])\n(?![a-z])")


def is_markdown(text: str) -> bool:
    return any(
        any(c in text for c in cues) and mark.search(text) for cues, mark in _MARKDOWN.items()
    )


def as_html(markdown: str, *, has_tags: bool) -> str:
    """Unless it `has_tags`, what looks like one stays text, as a wire's ticker symbols must."""
    if not BLANK_LINE.search(markdown):  # Then each line is a paragraph, unless it is wrapped.
        markdown = _BEFORE_PARAGRAPH.sub("\n\n", markdown)
    escaped = _LITERAL.sub(lambda marks: "\\" + "\\".join(marks[0]), markdown)
    rendered: str = _parser(has_tags, "''" in markdown).render(escaped)
    return rendered


@cache
def _parser(has_tags: bool, quotes_with_backticks: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": has_tags, "maxNesting": 20})
    # In news, an indent starts a paragraph.
    return parser.disable(["code", *(["backticks"] if quotes_with_backticks else [])])
