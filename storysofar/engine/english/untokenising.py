"""Setting a sentence of a tokenised corpus as it was printed."""

import re

_TOKENISED = re.compile(r"-[LR][RSC]B-| [.?!](?: '')?$|`` |\w n't\b")
_SIGNS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": "“", "''": "”", "`": "‘", "\\/": "/", "\\*": "*"},
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
NEEDLESS_SPACE = re.compile(
    r"(?<=[(\[{“‘$£€]) | (?=[.,;:?!%)\]}”](?!\w)|(?:n't|'(?:s|re|ve|ll|d|m)?)(?!\w))"
)


def untokenised(text: str) -> str:
    """The text with its brackets, quotation marks and spacing put back. Other text is unchanged."""
    if not _TOKENISED.search(text):
        return text
    return NEEDLESS_SPACE.sub("", _SIGN.sub(lambda sign: _SIGNS[sign[0]], text))
