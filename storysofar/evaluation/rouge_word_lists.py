"""The stop words and irregular forms that ROUGE uses: ours, or a user's to match another scorer."""

from pathlib import Path

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.language import STOP_WORDS
from storysofar.evaluation.rouge import RougeStemmer

# The irregular forms that news uses most, each base first. Timelines are often written in the
# present tense and reports in the past, so a scorer without these sees too little overlap.
_COMMON = """begin began begun; break broke broken; bring brought; build built; buy bought;
catch caught; child children; choose chose chosen; draw drew drawn; fall fell fallen; fight fought;
find found; flee fled; fly flew flown; give gave; grow grew grown; hear heard; hold held;
lose lost; mean meant; pay paid; seek sought; sell sold; send sent; shoot shot; sink sank sunk;
speak spoke spoken; spend spent; stand stood; strike struck; swear sworn; tell told;
throw threw thrown; withdraw withdrew withdrawn"""
_COMMON_FORMS = {
    form: base for base, *forms in map(str.split, _COMMON.split(";")) for form in forms
}


def read_stems(stop_words: Path | None, irregular_forms: Path | None) -> RougeStemmer:
    return RougeStemmer(
        _text(stop_words).split() if stop_words else STOP_WORDS,
        _base_forms(irregular_forms) if irregular_forms else _COMMON_FORMS,
    )


def _base_forms(file: Path) -> dict[str, str]:
    forms = {}
    for number, line in enumerate(_text(file).splitlines(), start=1):
        match line.split():
            case [form, base, *_]:
                forms[form] = base
            case [_]:
                raise UnusableInput(f"{file}:{number}: write a form and its base, as in: sank sink")
    return forms


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig").lower()
    except OSError as error:
        raise UnusableInput(f"{file}: cannot read the word list: {error.strerror}") from None
    except UnicodeError:
        raise UnusableInput(f"{file}: the word list is not text; save it as UTF-8") from None
