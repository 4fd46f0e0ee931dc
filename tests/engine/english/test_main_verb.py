import pytest

from storysofar.engine.english.main_verb import main_verb


@pytest.mark.parametrize(
    ("sentence", "form", "word"),
    [
        ("The wrecked ferry sank at dawn.", "past", "sank"),
        ("Vask, who captained the ferry, has now been jailed.", "perfect", "jailed"),
        ("The man who raised the alarm resigned.", "past", "resigned"),
        ("A ferry owned by the council had failed its inspection.", "pluperfect", "failed"),
        ("The inquest is due to open.", "future", "due"),
        ("The port could close.", "modal", "close"),
        ("The sea is a hard master.", "copula", "is"),
        ("FERRY CAPTAIN ARRESTED", "past", "arrested"),
        ("Until it sank on Monday, the ferry was the pride of the port.", "copula", "was"),
        ("A picture of the wreck taken on Monday.", "none", ""),
        ("Divers at the wreck.", "none", ""),
    ],
)
def test_the_main_verb_is_the_first_outside_an_aside(sentence, form, word):
    verb = main_verb(sentence)
    assert (verb.form, verb.word) == (form, word)
