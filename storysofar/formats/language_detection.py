"""Noticing an article that is not in English, the one language whose dates are read.

Only positive evidence counts, because tables, headlines and lists of names have few English words.
"""

import re
import string

# The opening clears nearly every article. One that fails is judged again on a longer sample, in
# case it only opens with a foreign quotation.
OPENING_CHARACTERS = 400
SAMPLE_CHARACTERS = 20_000
# A name or a borrowed phrase has one or two different function words: "de la", "van der".
MIN_DIFFERENT_WORDS = 3
# Function words are a third of running text, so the few listed here are well over this share.
MIN_SHARE = 0.12

_ENGLISH = "the of and to that with for was is are were has have from by it he she they said at"
# Only lower case counts, which leaves out "Los Angeles" and "UN".
_FOREIGN = {
    "Spanish": "el la los las de del que en y un una por con para se su al es más fue como tras",
    "French": "le la les de des du et un une est que qui dans pour sur au aux à été ont pas en",
    "German": "der die das und den dem des ist nicht mit von zu ein eine auf für im am vor nach",
    "Portuguese": "o os de da das dos que e em um uma para com não na foi por ao após pelo",
    "Italian": "il la le di che e è un una del della nel con non sono dei alla gli ha dopo",
    "Dutch": "de het een en van dat op te zijn voor niet aan bij ook werd door naar er",
    "a Scandinavian language": "och og att det som på är er av af en ett til till med har ikke",
    "Polish": "w z na się nie że jest po od przez oraz dla który został",
    "Turkish": "ve bir bu için ile da de olarak sonra olan göre daha",
    "Indonesian": "yang dan di dari ini itu dengan untuk pada tidak dalam akan ke",
}
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = {language: frozenset(words.split()) for language, words in _FOREIGN.items()}
_FUNCTION_WORDS = _ENGLISH_WORDS.union(*_FOREIGN_WORDS.values())
_LATIN = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")


def other_language(text: str) -> str | None:
    """The language that the text seems to be in, or None if it may be English."""
    return _guess_language(text[:OPENING_CHARACTERS]) and _guess_language(text[:SAMPLE_CHARACTERS])


def _guess_language(text: str) -> str | None:
    if not text.isascii() and sum(map(str.isalpha, text)) > 2 * len(_LATIN.findall(text)):
        return "a script other than Latin"
    words = [word.strip(string.punctuation) for word in text.split()]
    language = max(_FOREIGN_WORDS, key=lambda name: len(_FOREIGN_WORDS[name].intersection(words)))
    found = [word for word in words if word in _FOREIGN_WORDS[language]]
    if len(set(found)) < MIN_DIFFERENT_WORDS or len(found) < MIN_SHARE * len(words):
        return None
    if not any(word.islower() and word not in _FUNCTION_WORDS for word in words):
        return None  # A list of names, with their particles.
    english = sum(word.lower() in _ENGLISH_WORDS for word in words)
    return language if len(found) > 3 * english else None
