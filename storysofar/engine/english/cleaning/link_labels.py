"""The labels of the links that feeds put after an excerpt. Every repetition is bounded."""

import re

_READ_ON = (
    r"(?:click (?:here )?to )?(?:(?:continue|keep) reading|read (?:more|on|it all)"
    r"|(?:read|view|see|get) (?:the |this |our )?(?:(?:full|whole|entire|complete|original) )?"
    r"(?:story|article|post|report|rest)|full (?:story|article)|(?:learn|find out|see) more)"
)
# Some go on to name the article or its site.
_WHERE = r"(?:(?:(?<=reading)|(?<=more)|\s(?:at|on|from|here))\b(?:[^.!?]|\.\w){0,300})?"
_ARROWS = r"[\s\])>»›→➜…:.!-]{0,8}\Z"
_LINK_LABEL = re.compile(
    rf"[\s\[(…>»→.]{{0,6}}(?:{_READ_ON}{_WHERE}|more|continued?|details|…){_ARROWS}",
    re.IGNORECASE,
)
# With its link gone, a label shows by its capital, and by what stands before or after it.
_AT_END = re.compile(
    rf"""(?:(?<=[…\]])|(?<=\.\.\.)) [ ]?[\[(]?
      (?=[A-Z])(?i:{(_READ_ON + _WHERE).replace(" ", "[ ]")}){_ARROWS}
    | (?<=\S)[ ][\[(]?(?:Read[ ](?:[Mm]ore|[Ff]ull[ ]\w{{5,7}})|Continue[ ][Rr]eading|READ[ ]MORE)
      (?![.!]\Z){_ARROWS}""",
    re.VERBOSE,
)
_LONGEST_LABEL = 350


def is_read_more(label: str) -> bool:
    """Whether a link's words only invite the reader to the whole article."""
    return bool(_LINK_LABEL.match(label))


def without_read_more(text: str) -> str:
    """The text without such an invitation at its very end."""
    found = _AT_END.search(text, max(len(text) - _LONGEST_LABEL, 0))
    return text[: found.start()] if found else text
