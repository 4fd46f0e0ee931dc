"""From a text as its source gives it to plain text, with a blank line between paragraphs."""

import html
import re
import unicodedata
from html.entities import html5

from storysofar.engine.language import SENTENCE_END, STOP, without_read_more
from storysofar.formats.records.html_text import is_html, prose_of
from storysofar.formats.records.markdown_rendering import as_html, is_markdown

# Feeds escape HTML twice by mistake, and now and then three times. What lies deeper stays text.
MOST_LAYERS = 8

_PAGE = re.compile(r"</(?:p|div)>", re.IGNORECASE)
# Each program that a text passes through may escape its ampersands once more.
_AMPERSAND = re.compile(r"&(?:amp;|#0{0,3}38;|#x0{0,3}26;)++")
# A wrong decoding makes one character into several. Most texts have no such run, and are spared.
_RUN = re.compile("[^\\x00-\\x7f\xa0‘’“”–—…](?:[^\\x00-\\x7f]|(?<=[ÃÂ]))")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
# Each line may have had its own history, and a sound no-break space would hide a garbled line.
_PIECES = re.compile("(\n|(?<![\x80-\uffff])\xa0)")
# A garbled quotation mark or dash whose last byte was split off, or lost as a closing quote's is.
_BROKEN_MARK = re.compile("â€(?: ([™˜œ“”¦])| ?\ufffd|(?![\x80-\uffff]))")
# Only with its semicolon: "R&D" and "?page=2&copy=1" hold no entity.
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w{2,31};))", re.ASCII)
# NewsAPI and GNews stop a body in mid-sentence, and say how much is missing.
_CUT = re.compile(
    r"(?:…|\.\.\.)? ?[\[(]\+?\d[\d,]* (?:more )?(?:chars|characters|symbols)[\])]\s*\Z"
)
_LONGEST_CUT = 40
_SENTENCE_OR_LINE_END = re.compile(rf"{SENTENCE_END.pattern} | {STOP}(?=[\r\n])", re.VERBOSE)


def plain_text(
    text: str, keep_entities: bool = False, *, keep_links: bool = True, mend: bool = True
) -> str:
    """The text without HTML, entities or a cut-off ending. A second call changes nothing.

    To `mend` it is also to undo what scrapers do: Markdown, a wrong decoding and "Read more".
    """
    for _ in range(MOST_LAYERS):
        plainer = _without_layer(decoded(text) if mend else text, keep_entities, keep_links, mend)
        plainer = _without_cut_sentence(without_read_more(plainer) if mend else plainer)
        if plainer == text:
            break
        text = plainer
    return text


def _without_layer(text: str, keep_entities: bool, keep_links: bool, mend: bool) -> str:
    has_tags = is_html(text)
    if mend and not _PAGE.search(text) and is_markdown(text):
        return prose_of(as_html(text, has_tags=has_tags), keep_links=keep_links)
    if has_tags:
        return prose_of(text, keep_links=keep_links)
    return text if keep_entities else _ENTITY.sub(_character, _AMPERSAND.sub("&", text))


def decoded(text: str) -> str:
    """The text with "José" for "JosÃ©", and without a terminal's colour codes."""
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    if text.isascii() or not _RUN.search(text):
        return text
    from ftfy import fix_encoding
    from ftfy.badness import is_bad

    whole = unicodedata.normalize("NFC", text)
    if not is_bad(whole):
        return text
    whole = _BROKEN_MARK.sub(lambda found: f"â€{found[1] or chr(0x9D)}", whole)
    return "".join(map(fix_encoding, _PIECES.split(whole)))


def _character(entity: re.Match[str]) -> str:
    return html5.get(entity[1], entity[0]) if entity[1] else html.unescape(entity[0])


def _without_cut_sentence(text: str) -> str:
    """The text without an ending such as "… [+2795 chars]", and the sentence that it cuts."""
    if not (cut := _CUT.search(text, max(0, len(text) - _LONGEST_CUT))):
        return text
    ends = (end.end() for end in _SENTENCE_OR_LINE_END.finditer(text, 0, cut.start()))
    return text[: max(ends, default=0)]
