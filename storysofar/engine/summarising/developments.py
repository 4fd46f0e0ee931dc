"""A day's newest developments. A summary favours what was said most; this, what was said last."""

from collections.abc import Iterable, Sequence

from storysofar.engine.domain.digest import Candidate
from storysofar.engine.domain.excerpt import Excerpt, Sentence
from storysofar.engine.judging.signs import is_furniture, stands_alone
from storysofar.engine.summarising.syndication import Statement
from storysofar.engine.text.facts import figures, repeats, resembles

# Five are shown, and the rest stand in for any that prove to be off the story.
MAX_DEVELOPMENTS = 12
# An update often keeps its lead and changes a figure just below it.
LEAD_SENTENCES = 3
# Only the newest articles of a flooded day are compared, which bounds a quadratic search.
NEWEST_ARTICLES = 200


def developments(
    published: Sequence[Excerpt], statements: Iterable[Statement]
) -> tuple[Candidate, ...]:
    """From a day's articles, earliest first: what each was the first to say, newest first."""
    articles = published[-NEWEST_ARTICLES:]
    leads = [_leads(excerpt) for excerpt in articles]
    said = [sentence.text for sentences in leads for sentence in sentences]
    copied = {(s.excerpt.article_id, s.sentence.text): s for s in statements if s.copies}
    found: list[Candidate] = []
    for excerpt, sentences in zip(reversed(articles), reversed(leads), strict=True):
        del said[len(said) - len(sentences) :]
        known = said + [newer.quote.text for newer in found]
        if new := [s for s in sentences if not any(repeats(s.text, text) for text in known)]:
            # What resembles an earlier report and is no repeat has changed its figure.
            revised = (s for s in new if any(resembles(s.text, text) for text in said))
            lead = next(revised, new[0])
            statement = copied.get((excerpt.article_id, lead.text), Statement(excerpt, lead))
            found.append(Candidate(statement.quote(), excerpt.version, gist=excerpt.gist))
            if len(found) == MAX_DEVELOPMENTS:
                break
    return tuple(found)


def _leads(excerpt: Excerpt) -> list[Sentence]:
    opening = [s for s in excerpt.sentences[:LEAD_SENTENCES] if not is_furniture(s.text)]
    whole = [sentence for sentence in opening if stands_alone(sentence.text)] or opening[:1]
    return [*whole[:1], *(sentence for sentence in whole[1:] if figures(sentence.text))]
