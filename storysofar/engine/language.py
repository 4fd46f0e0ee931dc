"""Everything that depends on the language of the articles. Only this module imports `english/`.

A second language would be a second folder that defines these names, with models fitted for it.
Each name is loaded when it is first used: loading them all would add 0.2 s to every command.
"""

# mypy: implicit-reexport
# ruff: noqa: F401

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storysofar.engine.english.casualty_detection import has_deaths, has_toll
    from storysofar.engine.english.cleaning.clutter import (
        body_sentences,
        title_sentence,
        why_no_sentence,
    )
    from storysofar.engine.english.cleaning.error_pages import (
        has_error_title,
        is_error_page,
    )
    from storysofar.engine.english.cleaning.link_labels import is_read_more, without_read_more
    from storysofar.engine.english.cleaning.placeholder_text import (
        filler_kind,
        is_cut_off,
        is_placeholder,
    )
    from storysofar.engine.english.comment_cues import is_labelled_comment, reads_as_news
    from storysofar.engine.english.content_words import (
        STOP_WORDS,
        content_runs,
        cosine,
        distinct_terms,
        has_keyword,
        inflections,
        is_negated,
        keywords_in,
        stem,
        term_set,
        terms,
        without_possessives,
        words_by_term,
    )
    from storysofar.engine.english.dates import TaggedDate, tag
    from storysofar.engine.english.dates.day_roles import day_role
    from storysofar.engine.english.dates.vocabulary import CALENDAR_TERMS
    from storysofar.engine.english.line_flaws import BOILERPLATE, flaws, stands_alone
    from storysofar.engine.english.main_verb import main_verb
    from storysofar.engine.english.name_detection import name_terms
    from storysofar.engine.english.number_parsing import figures, rise, without_figures
    from storysofar.engine.english.reprint_variations import (
        shortened_versions,
        without_neutral_attribution,
    )
    from storysofar.engine.english.sentence_end_patterns import SENTENCE_END, STOP, is_finished
    from storysofar.engine.english.sentence_splitting import sentence_spans, tidy
    from storysofar.engine.english.spaced_titles import unspaced_title
    from storysofar.engine.english.untokenising import untokenised

_FOLDER = "storysofar.engine.english"
_NAMES_BY_MODULE = {
    "casualty_detection": ("has_deaths", "has_toll"),
    "cleaning.clutter": ("body_sentences", "title_sentence", "why_no_sentence"),
    "cleaning.error_pages": ("has_error_title", "is_error_page"),
    "cleaning.link_labels": ("is_read_more", "without_read_more"),
    "cleaning.placeholder_text": ("filler_kind", "is_cut_off", "is_placeholder"),
    "comment_cues": ("is_labelled_comment", "reads_as_news"),
    "dates": ("TaggedDate", "tag"),
    "dates.day_roles": ("day_role",),
    "dates.vocabulary": ("CALENDAR_TERMS",),
    "line_flaws": ("BOILERPLATE", "flaws", "stands_alone"),
    "name_detection": ("name_terms",),
    "number_parsing": ("figures", "rise", "without_figures"),
    "reprint_variations": ("shortened_versions", "without_neutral_attribution"),
    "sentence_end_patterns": ("SENTENCE_END", "STOP", "is_finished"),
    "sentence_splitting": ("sentence_spans", "tidy"),
    "spaced_titles": ("unspaced_title",),
    "untokenising": ("untokenised",),
    "main_verb": ("main_verb",),
    "content_words": (
        "STOP_WORDS",
        "content_runs",
        "cosine",
        "distinct_terms",
        "has_keyword",
        "inflections",
        "is_negated",
        "keywords_in",
        "stem",
        "term_set",
        "terms",
        "without_possessives",
        "words_by_term",
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                # Unlike `import_module`, this shows in `python -X importtime`.
                return getattr(__import__(f"{_FOLDER}.{module}", fromlist=[name]), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
