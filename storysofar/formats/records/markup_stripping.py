"""From a body as its source gives it to plain text, with a blank line between paragraphs."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.language import SENTENCE_END, STOP, is_finished
from storysofar.formats.input_limits import MAX_ATTRIBUTES, MAX_NESTING

# Feeds escape HTML twice by mistake, and now and then three times.
MAX_ESCAPES = 5
# Characters beside the links of a line such as "submitted by … to …".
LONGEST_LABELS = 80

_BLOCKS = (
    "p|div|br|hr|h[1-6]|ul|ol|li|dl|dt|dd|table|tr|blockquote|pre|section|article|header|footer"
    "|main|figure|figcaption|aside|nav|body"
)
_INLINE = "a|b|i|u|em|strong|span|font|sup|sub|small|time|del|ins|s|strike|script|style|iframe"
_NOT_PROSE = (
    "title,script,style,noscript,template,iframe,svg,button,figcaption,aside,nav,.caption,"
    ".wp-caption,.wp-caption-text,.image-caption,.photo-caption,.media-caption,.photo-credit"
)
# What an outlet has struck out, and what its page shows to no one or only to a screen reader.
_NOT_SHOWN = (
    "del,s,strike,[hidden]:not([hidden=until-found]),.show-for-sr,.offscreen,.off-screen,"
    ".element-invisible,.is-hidden,.u-hidden,.line-through,"
    ":is([class*=sr-only i],[class*=screen-reader i],[class*=screenreader i],"
    "[class*=visually-hidden i],[class*=visuallyhidden i],[class*=visually_hidden i])"
    # WordPress gives a post a class for each of its subjects.
    ":not([class*=not-sr-only],[class*=tag-],[class*=category-]),"
    # With a class such as `md:block` or `d-md-block`, it is hidden only on some screens.
    ".hidden:not([class*=':']),.d-none:not([class*=-block],[class*=-inline],[class*=-flex])"
)
_HIDING_STYLE = re.compile(
    r"""(?:^|;)\s*+(?: display\s*+:\s*+none | visibility\s*+:\s*+(?:hidden|collapse)
    | clip\s*+:\s*+rect\((?:[\s,]*+[01](?:px)?){4}\s*+\) | clip-path\s*+:\s*+inset\((?:50|100)%
    | (?:left|top|text-indent)\s*+:\s*+-(?:999|\d{4}) | text-decoration[^;]*line-through)""",
    re.IGNORECASE | re.VERBOSE,
)
# Tags that are rightly left open.
_UNCLOSED = re.compile(r"p|br|hr|img|li|tr|td|th|option|input|meta|link|source|col|wbr|path")

# A bare tag in capitals is no evidence, because wires write ticker symbols so: <P>, <BR>.
_HTML = re.compile(rf"</(?i:{_BLOCKS}|{_INLINE})>|<(?:p|br|li|div) ?/?>|<(?:p|div|img) [\w-]+=")
_VALUE = r"""=\s*+(?:"[^"]*+"|'[^']*+')"""
_TAG = re.compile(rf"<(/?)([a-z][^\s/>]*+)((?:{_VALUE}|[^>])*+)")
# A comment or raw text, in which an end tag closes nothing that was opened outside; or a tag.
_TOKEN = re.compile(
    r"(?P<sealed><!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[!?]|/(?![a-z]))[^>]*+"
    r"|<(?P<raw>script|style|textarea|title|xmp|iframe|noembed|noframes)[\s/>]"
    rf".*?(?:</(?P=raw)(?=[\s/>])|\Z))|{_TAG.pattern}",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"[^\s/=]++(?:{_VALUE})?")
_BLOCK_TAG = re.compile(rf"(?=</?(?:{_BLOCKS})[\s/>])", re.IGNORECASE)
_CELL_TAG = re.compile(r"(?=<t[dh][\s>])", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_PARAGRAPH = "\N{PARAGRAPH SEPARATOR}"
# Characters that Unicode keeps for a program's own use, to mark a link's words in the page's text.
_LINK_START, _LINK_END = "\ufdd0", "\ufdd1"
_LINK = re.compile(f"{_LINK_START}[^{_LINK_START}{_LINK_END}]*+{_LINK_END}")
_LABELS = re.compile(
    r"(?:[^:]{0,30}:)?(?:\W++|(?:submitted|posted|shared|by|to|in|on|at|via|from|read|continue"
    r"|reading|view|see|more|the|full|this|story|article|about|here|or|and|post|comments?|\d++)\b)*+",
    re.IGNORECASE,
)
_OUTLET = re.compile(r"[(|–—-]? ?(?:(?:[A-Z][\w.&'’-]*+|of|the|and|&) ?)++\)?")
_INVITATION = re.compile(r"(?:read|continue|view|see) ", re.IGNORECASE)
# WordPress's shorthand for a picture.
_SHORTCODE = re.compile(r"\[caption[ \]](?:[^\[]++|\[(?!/?caption))*+\[/caption\]")
# Only with its semicolon: "R&D" and "?page=2&copy=1" hold no entity.
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w{2,31};))", re.ASCII)
# NewsAPI and GNews stop a body in mid-sentence, and say how much is missing.
_CUT = re.compile(
    r"(?:…|\.\.\.)? ?[\[(]\+?\d[\d,]* (?:more )?(?:chars|characters|symbols)[\])]\s*\Z"
)
_LONGEST_CUT = 40
_SENTENCE_OR_LINE_END = re.compile(rf"{SENTENCE_END.pattern} | {STOP}(?=[\r\n])", re.VERBOSE)


def plain_text(text: str, keep_entities: bool = False, *, keep_links: bool = True) -> str:
    """The text without HTML, entities or a cut-off ending. A second call changes nothing."""
    for _ in range(MAX_ESCAPES + 1):
        if "<" in text and _HTML.search(text):
            plainer = _without_tags(text, keep_links)
        else:
            plainer = text if keep_entities else _ENTITY.sub(_character, text)
        plainer = _without_cut_sentence(plainer)
        if plainer == text:
            return text
        text = plainer
    raise UnusableInput(f"has markup escaped over the limit of {MAX_ESCAPES} times")


def _character(entity: re.Match[str]) -> str:
    return html5.get(entity[1], entity[0]) if entity[1] else html.unescape(entity[0])


def _without_cut_sentence(text: str) -> str:
    """The text without an ending such as "… [+2795 chars]", and the sentence that it cuts."""
    if not (cut := _CUT.search(text, max(0, len(text) - _LONGEST_CUT))):
        return text
    ends = (end.end() for end in _SENTENCE_OR_LINE_END.finditer(text, 0, cut.start()))
    return text[: max(ends, default=0)]


def _without_tags(markup: str, keep_links: bool) -> str:
    from selectolax.lexbor import LexborHTMLParser

    _check_limits(markup := _SHORTCODE.sub("", markup))
    markup = markup if "</S>" in markup else markup.replace("<S>", "")  # a ticker symbol
    # Blogs keep a body with links and emphasis, but with blank lines in place of <p>.
    breaks = _BLOCK_TAG if _BLOCK_TAG.search(markup) else _BLANK_LINE
    page = LexborHTMLParser(_CELL_TAG.sub(" ", breaks.sub(_PARAGRAPH, markup)))
    for node in page.css("[style]"):
        if _HIDING_STYLE.search(node.attributes["style"] or ""):
            node.attrs["hidden"] = ""
    # A page may hide its whole body until its scripts have run.
    for node in reversed(page.css(f":is({_NOT_PROSE},{_NOT_SHOWN}):not(html,body)")):
        node.decompose()
    # Google News puts the outlet's name after each link, in a <font>.
    for link in () if keep_links else page.css("a[href], a + font"):
        link.insert_before(_LINK_START)
        link.insert_after(_LINK_END)
    return "\n\n".join(filter(None, map(_prose_in, page.text().split(_PARAGRAPH))))


def _prose_in(paragraph: str) -> str:
    """The paragraph on one line; or nothing if it is links and their labels, not a sentence."""
    line = " ".join(paragraph.replace(_LINK_START, "").replace(_LINK_END, "").split())
    outside, links = _LINK.subn(" ", paragraph)
    if not links or len(outside := " ".join(outside.split())) > LONGEST_LABELS:
        return line
    # The full stop of "Ellery Post Inc." ends no sentence.
    is_sentence = is_finished(line) and (links == 1 or is_finished(outside))
    credits_outlet = paragraph.lstrip().startswith(_LINK_START) and _OUTLET.fullmatch(outside)
    is_label = _LABELS.fullmatch(outside) or credits_outlet
    return "" if is_label and (not is_sentence or _INVITATION.match(line)) else line


def _tags(markup: str) -> Iterator[tuple[int, str, str, str]]:
    """Each tag as (scope, slash, name, attributes). Each comment or raw text is its own scope."""
    for number, token in enumerate(_TOKEN.finditer(markup), start=1):
        # Start tags count even there, because inside <svg> the parser has no raw text.
        for closing, name, attributes in _TAG.findall(token[0]):
            yield number if token["sealed"] else 0, closing, name, attributes


def _check_limits(markup: str) -> None:
    """Refuse, before it is parsed, HTML that would take time in the square of its size."""
    unclosed: Counter[tuple[int, str]] = Counter()
    depth = 0
    for scope, closing, name, attributes in _tags(markup.lower()):
        if len(_ATTRIBUTE.findall(attributes)) > MAX_ATTRIBUTES:
            raise UnusableInput(f"has a tag over the limit of {MAX_ATTRIBUTES:,} attributes")
        if _UNCLOSED.fullmatch(name) or (closing and not unclosed[scope, name]):
            continue
        step = -1 if closing else 1
        unclosed[scope, name] += step
        depth += step
        if depth > MAX_NESTING:
            raise UnusableInput(f"has HTML nested over the limit of {MAX_NESTING} levels")
