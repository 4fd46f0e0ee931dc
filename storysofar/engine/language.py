"""Everything that depends on the language of the articles. Only this module imports `english/`.

A second language would be a second folder that defines these names, with models fitted for it.
Each name is loaded when it is first used: loading them all would add 0.2 s to every command.
"""

# mypy: implicit-reexport
# ruff: noqa: F401

import ast
import inspect
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storysofar.engine.english.casualties import has_deaths, has_toll
    from storysofar.engine.english.cleaning.clutter import (
        body_sentences,
        title_sentence,
        why_no_sentence,
    )
    from storysofar.engine.english.cleaning.placeholder_text import (
        filler_kind,
        is_cut_off,
        is_placeholder,
    )
    from storysofar.engine.english.dates import TaggedDate, tag
    from storysofar.engine.english.dates.day_roles import day_role
    from storysofar.engine.english.dates.vocabulary import CALENDAR_TERMS
    from storysofar.engine.english.line_flaws import is_boilerplate, stands_alone
    from storysofar.engine.english.names import name_terms
    from storysofar.engine.english.numbers import figures, rise, without_figures
    from storysofar.engine.english.optional_clauses import (
        shortened_versions,
        without_neutral_attribution,
    )
    from storysofar.engine.english.sentence_ends import SENTENCE_END, STOP, is_finished
    from storysofar.engine.english.sentences import sentence_spans, tidy
    from storysofar.engine.english.verbs import main_verb
    from storysofar.engine.english.words import (
        STOP_WORDS,
        bigrams,
        cosine,
        distinct_terms,
        has_keyword,
        is_negated,
        keywords_in,
        stem,
        term_set,
        terms,
        without_possessives,
    )

else:
    # The imports above never run. They are read as a table of where each name is.
    _MODULES = {
        alias.name: node.module
        for node in ast.walk(ast.parse(inspect.getsource(sys.modules[__name__])))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # Unlike `import_module`, this shows in `python -X importtime`.
        return getattr(__import__(_MODULES[name], fromlist=[name]), name)
