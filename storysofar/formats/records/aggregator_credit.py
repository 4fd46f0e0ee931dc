"""Crediting an article to its own outlet, when its record names an aggregator in its place."""

import re

from storysofar.engine.domain.article_comparison import site_of
from storysofar.formats.records.field_names import FieldCandidates

# They link to articles and publish none, unlike a portal that reprints them.
_AGGREGATOR = re.compile(
    r"(?:google|bing)[ -]?news(?: \(.{1,20}\))?|news\.google\.[a-z.]{2,6}", re.IGNORECASE
)
_AGGREGATOR_SITE = re.compile(r"\b(?:google|bing)\.")
_LONGEST_OUTLET = 60


def credited_to_outlet(fields: FieldCandidates) -> FieldCandidates:
    """The fields with the outlet as the source, and without its name at the end of the title."""
    source, url, title, author = (
        next((value.strip() for value in fields[name].values() if isinstance(value, str)), "")
        for name in ("source", "url", "title", "author")
    )
    if not _AGGREGATOR.fullmatch(source or site_of(url)):
        return fields
    headline, _, outlet = title.rpartition(" - ")
    if author and title.endswith(f" - {author}"):
        headline, outlet = title.removesuffix(f" - {author}"), author
    # Beside a link to the outlet itself, the author may be a person and the title is its own.
    elif (site := site_of(url)) and not _AGGREGATOR_SITE.search(site):
        return fields | {"source": {next(iter(fields["url"])): site}}
    if headline and len(outlet) <= _LONGEST_OUTLET:
        name = next(iter(fields["title"]))
        return fields | {"title": {name: headline}, "source": {name: outlet}}
    return fields | {"source": fields["author"] | fields["source"]}
