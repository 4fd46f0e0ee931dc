"""Recognising what a scraper saves in place of an article: an error, a robot check, a locked post.

Such pages are worded in endless ways but from few words, so a text is judged by its share of them.
"""

import re

from storysofar.engine.english.content_words import term_set, terms
from storysofar.engine.english.main_verb import ATTRIBUTION

# A check for robots, with its help for those who fail it, runs to about this many characters.
LONGEST_ERROR_PAGE = 1_500
# The share of a text's terms that must be such pages' own, and the share if its title is one's too.
ERROR_TERMS, ERROR_TERMS_UNDER_ITS_TITLE = 0.6, 0.3

_ERROR_TERMS = term_set(
    """
    access account action activity address administrator allow apologise apologize appears attempt
    attention authorised authorized automated automatic available bad behalf blocked blocker bot box
    broken browser browsing button cache captcha challenge check click cloudflare code com complete
    computer configuration confirm connection contact content continue cookies correct country
    currently deleted denied detected device disabled encountered enable end ensure enter error
    example excerpt exist expired extension failed find forbidden found gateway hold home homepage
    host http human id inconvenience incorrect internal invalid ip issue javascript later legal link
    load locked log login longer looking maintenance member message minutes missing mistyped moment
    moved name needs network nginx occurred online oops origin overloaded owner page password
    performance performed permission please policy post press private problem proceed process
    protected prove proxy ray reach real reason redirect reference refresh region registered reload
    removed renamed request required resource response restricted return review robot search seconds
    secure security server service shortly show sign site solution solve sorry spelling subscriber
    support sure suspicious system temporarily tick timed timeout traffic triggered try turn typed
    unable unavailable unexpected unusual upstream url use user verification verify view visible
    visit visitor vpn wait web webmaster website working wrong www
    area attempting data eea economic enforces eu european gdpr general granted location
    protection recognize regulation
    400 401 403 404 410 429 451 500 502 503 504 1020
    """
)
# The site speaks to its visitor, or of itself.
_SITE_SPEAKING = re.compile(
    r"\b(?:you|your|we|please|sorry|oops|the requested|(?:this|that) (?:\w{1,12} )?"
    r"(?:page|post|content|site|website|server|request|article))\b|^\W{0,3}(?:error )?[45]\d\d\b",
    re.IGNORECASE,
)
_ERROR_TITLE = re.compile(
    r"""(?:(?:oops|sorry|http|error|code|[45]\d\d)\W{0,3}){0,4}
    (?: (?:(?:this|that|the)\s)?(?:page|article|post|content|file|site|service)?\s?
        (?:is\s|was\s)?(?:temporarily\s)?
        (?:not\sfound|unavailable|not\savailable|can(?:no|\W)t\sbe\s(?:found|reached)
           |does(?:\sno|n\W)t\sexist)
      | access\s(?:to\sthis\s\w{1,9}\s(?:has\sbeen|is)\s)?(?:denied|blocked|restricted|forbidden)
      | (?:request|you\shave\sbeen)\s(?:blocked|rejected) | forbidden
      | unavailable\sfor\slegal\sreasons | not\savailable\sin\syour\s\w{4,9} | unauthori[sz]ed
      | bad\s(?:gateway|request) | gateway\stime\W?out | (?:internal\s)?server\serror
      | nothing\sfound | too\smany\srequests | something\swent\swrong | error | [45]\d\d
      | just\sa\smoment | one\smoment,?\splease | attention\srequired | one\smore\sstep
      | pardon\sour\sinterruption | security\scheck | checking\syour\sbrowser | captcha
      | are\syou\s(?:a\s)?(?:robot|human) | (?:human|bot|robot)\s(?:check|verification)
      | (?:please\s)?verify(?:ing)?\s(?:that\s)?you(?:\sare|\Wre)\s(?:a\s)?human
    )\W{0,4}""",
    re.IGNORECASE | re.VERBOSE,
)
# WordPress puts these before the title of a post that it does not show.
_LOCKED_TITLE = re.compile(r"(?:Protected|Private): ")
_TITLE_PARTS = re.compile(r" [|–—·-] ")
_LONGEST_TITLE = 200
_SITE_NAME = re.compile(r"(?:[A-Z]\S* ){0,3}(?:[A-Z]\S*|\S+\.\w+)")
_DAY = re.compile(r"\b[A-Z][a-z]{2,5}day\b")


def is_error_page(text: str, title: str) -> bool:
    """Whether the text, found under this title, is a site's refusal and not a report."""
    if len(text) > LONGEST_ERROR_PAGE or ATTRIBUTION.search(text) or _DAY.search(text):
        return False
    if has_error_title(title) or _LOCKED_TITLE.match(title):
        return _error_share(text) >= ERROR_TERMS_UNDER_ITS_TITLE
    speaks = _SITE_SPEAKING.search(text) or has_error_title(text)
    return bool(speaks) and _error_share(text) >= ERROR_TERMS


def has_error_title(title: str) -> bool:
    """Whether the title is an error page's, with nothing beside that but a site's name."""
    parts = _TITLE_PARTS.split(title.strip()) if len(title) <= _LONGEST_TITLE else []
    others = [part for part in parts if not _ERROR_TITLE.fullmatch(part)]
    return len(others) < len(parts) and all(map(_SITE_NAME.fullmatch, others))


def _error_share(text: str) -> float:
    found = [term for term in terms(text) if term.isalpha() or term in _ERROR_TERMS]
    return sum(term in _ERROR_TERMS for term in found) / len(found) if found else 0.0
