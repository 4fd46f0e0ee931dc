"""Alerts in words, for chat, mail and push."""

import re
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote as percent_encode

from storysofar.engine.domain.alert_types import Alert
from storysofar.formats.display_text import (
    counted,
    day_name,
    days_meant,
    headline,
    printable,
    safe_url,
    time_of,
    words_of,
)
from storysofar.formats.exports import labels

# A message lists no more than this many, and counts the rest.
MAX_LISTED = 100
MAX_OUTLETS = 3

# Chat services read mentions and markup even in what they call plain text, and each escapes them
# differently. So the signs give way to ones that look like them.
_HARMLESS = str.maketrans("@#<>[]*_~`|\\", "＠＃‹›［］∗＿∼ˋ¦＼")
_IN_LINKS = {ord(sign): percent_encode(sign, safe="") for sign in "@[]()*"}

_IPV6_SITE = re.compile(r"https?://\[[0-9a-f:]+\](?=[:/])")

_WITHDRAWN = {
    "retracted": "has been retracted",
    "corrected": "no longer stands, because its article has been corrected or has left the story",
    "removed": "has been removed by an editor",
}


def title_of(alerts: Sequence[Alert]) -> str:
    stories = list(dict.fromkeys(alert.story for alert in alerts))
    subject = _name(alerts[0]) if len(stories) == 1 else f"{len(stories):,} stories"
    news = [alert for alert in alerts if alert.kind != "revision"] or alerts
    if any(alert.kind in _WITHDRAWN for alert in alerts):
        return f"{subject}: correction" + " and updates" * any(a.kind == "major" for a in alerts)
    return f"{subject}: {len(news):,} updates" if len(news) > 1 else subject


def body_of(alerts: Sequence[Alert], room: int) -> str:
    """The alerts by story, in `room` characters. Corrections and the newest are kept longest."""
    kept = sorted(alerts, key=lambda alert: (bool(alert.about), alert.kind == "major"))
    for count in range(min(len(alerts), MAX_LISTED), 0, -1):
        if len(body := _body(alerts, {alert.id for alert in kept[-count:]})) <= room:
            return body
    # Half a sentence may say the opposite of the whole, so none is cut.
    pointer = f"There is news, too long for this service. {_link(alerts[-1].page)}"
    return pointer.strip()[:room]


def notice_of(alert: Alert) -> str:
    """An alert that quotes no line, as a sentence."""
    count, outlets = alert.count or 0, ", ".join(alert.outlets[:MAX_OUTLETS])
    if alert.kind in _WITHDRAWN and alert.day and alert.about_at:
        sent = f"{alert.about_at:%H:%M} UTC on {day_name(alert.about_at.date())}"
        source = f", from {outlets}," if outlets else ""
        return f"Correction: the alert of {sent}{source} {_WITHDRAWN[alert.kind]}."
    if alert.kind == "suggestion":
        more = " and others" if alert.outlets[MAX_OUTLETS:] else ""
        return f"A new story is suggested, with {counted(count, 'article')} from {outlets}{more}."
    if alert.kind == "proposals":
        return f"{counted(count, 'proposal')} {'waits' if count == 1 else 'wait'} for an editor."
    if alert.kind == "revision":
        return f"Revision {count:,} is out."
    return "This is a test from storysofar. Alerts will arrive here."


def _body(alerts: Sequence[Alert], listed: set[str]) -> str:
    shown = sorted((each for each in alerts if each.id in listed), key=lambda a: a.story or "")
    is_mixed, parts = len({alert.story for alert in alerts}) > 1, []
    for _, group in groupby(shown, key=lambda alert: alert.story):
        own = list(group)
        parts += [f"{_name(own[0])}:"] if is_mixed else []
        parts += map(_paragraph, own)
        parts += [f"The story so far: {page}"] if (page := _link(own[-1].page)) else []
    if more := len(alerts) - len(shown):
        parts.append(f"{counted(more, 'other update')} did not fit in this message.")
    return "\n\n".join(parts)


def _paragraph(alert: Alert) -> str:
    if not (line := alert.line) or not alert.day:
        return _text(notice_of(alert))
    label = "The corrected report says: " if alert.kind == "correction" else ""
    words = filter(None, (label + words_of(line), days_meant(line, alert.day), labels.notice(line)))
    time = time_of(line) if line.published.startswith(alert.day.isoformat()) else ""
    credit = filter(None, (labels.credit(line), f"{day_name(alert.day)} {time}".strip()))
    return f"{_text(' '.join(words))}\n— {_text(', '.join(credit))} {_link(line.url)}".strip()


def _name(alert: Alert) -> str:
    return _text(alert.title or headline(alert.story)) if alert.story else "All stories"


def _text(text: str) -> str:
    return printable(text).translate(_HARMLESS)


def _link(url: str | None) -> str:
    link = safe_url(url) or ""
    host = _IPV6_SITE.match(link)
    start = host.end() if host else 0
    return link[:start] + link[start:].translate(_IN_LINKS)
