"""The prose of a piece of HTML, with a blank line between paragraphs."""

import re
from typing import TYPE_CHECKING

from storysofar.engine.language import is_finished, is_read_more
from storysofar.formats.records.html_limits import check_html

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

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

# A bare tag in capitals is no evidence, because wires write ticker symbols so: <P>, <BR>.
_HTML = re.compile(rf"</(?i:{_BLOCKS}|{_INLINE})>|<(?:p|br|li|div) ?/?>|<(?:p|div|img) [\w-]+=")
_BLOCK_TAG = re.compile(rf"(?=</?(?:{_BLOCKS})[\s/>])", re.IGNORECASE)
_CELL_TAG = re.compile(r"(?=<t[dh][\s>])", re.IGNORECASE)
BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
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
_MORE_LINK = re.compile(r"more-?link|read-?_?more", re.IGNORECASE)


def is_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(text))


def shown_page(markup: str) -> "LexborHTMLParser":
    """The parsed page, without what is hidden or is not the article's own."""
    from selectolax.lexbor import LexborHTMLParser

    check_html(markup)
    page = LexborHTMLParser(markup)
    for node in page.css("[style]"):
        if _HIDING_STYLE.search(node.attributes["style"] or ""):
            node.attrs["hidden"] = ""
    # A page may hide its whole body until its scripts have run.
    for node in reversed(page.css(f":is({_NOT_PROSE},{_NOT_SHOWN}):not(html,body)")):
        node.decompose()
    return page


def prose_of(markup: str, *, keep_links: bool) -> str:
    """Without `keep_links`, a paragraph that is only links and their labels is left out."""
    markup = _SHORTCODE.sub("", markup)
    markup = markup if "</S>" in markup else markup.replace("<S>", "")  # a ticker symbol
    # Blogs keep a body with links and emphasis, but with blank lines in place of <p>.
    breaks = _BLOCK_TAG if _BLOCK_TAG.search(markup) else BLANK_LINE
    page = shown_page(_CELL_TAG.sub(" ", breaks.sub(_PARAGRAPH, markup)))
    for link in filter(_leads_to_the_rest, page.css("a")):
        link.decompose()
    # Google News puts the outlet's name after each link, in a <font>.
    for link in () if keep_links else page.css("a[href], a + font"):
        link.insert_before(_LINK_START)
        link.insert_after(_LINK_END)
    return "\n\n".join(filter(None, map(_prose_in, page.text().split(_PARAGRAPH))))


def _leads_to_the_rest(link: "LexborNode") -> bool:
    """Whether it is a link such as "Read more", and not some words of a sentence."""
    label = " ".join(link.text().split())
    if not (is_read_more(label) or _MORE_LINK.search(link.attributes.get("class") or "")):
        return False
    before, after = (node.text() if node else "" for node in (link.prev, link.next))
    starts_afresh = not label[:1].islower() or not before.rstrip()[-1:].isalnum()
    return starts_afresh and not any(map(str.isalnum, after.partition(_PARAGRAPH)[0]))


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
