"""Patterns for the end of a sentence, for code that must find one without splitting a text."""

import re

# A stop, and the quotation marks and brackets that it may leave open, as written or as tokenised.
_CLOSERS = r"""(?:["'”’»›)\]]|\ (?:''|["'”’)](?!\w)|-R[RS]B-)){0,4}"""
STOP = rf"[.!?]{_CLOSERS}"
# Ranks, titles, currencies and months, which stand before a name or a number.
_SHORTENED = """
    Adm Adv Asst Atty Brig Capt Cdr Cllr Cmdr Col Const Coun Cpl Det Dr Engr Gen Gov Hon Insp Lieut
    Lt Maj Messrs Mr Mrs Ms Mt Pfc Pres Prof Pvt Rep Reps Rev Revd Rs Sen Sens Sgt Smt Snr Spc St
    Supt Jan Feb Aug Sep Sept Oct Nov Dec
""".split()  # noqa: SIM905
_INITIALS = r"(?![UN]\.|D\.C|L\.A|[AP]\.M)[A-Z]\.[A-Z]"  # a person's, and not a place's or a time's
ABBREVIATION = re.compile(rf"\b(?:{'|'.join(_SHORTENED)}|{_INITIALS})\.\s{{0,8}}\Z")
# These patterns start with the stop and look back past it, since a scan can skip to such a start.
_UNSHORTENED = r"(?<!\b[A-Za-z].)" + "".join(rf"(?<!\b{word}.)" for word in _SHORTENED)
# A scraper that drops a paragraph break leaves "overnight.Hundreds". "Example.Com" is no such case.
_UNSPACED = rf"""(?=["”’A-Z])(?<=[a-z]{{2}}[.!?]){_UNSHORTENED}(?<!www.)["”’]?
    (?=(?!Com\b|Net\b|Org\b)(?:A[nst]?|[HW]e|I[nt]|On|By|M[rs]|[A-Z][a-z]{{2,20}})[ ,])"""
UNSPACED_END = re.compile(rf"[.!?]{_UNSPACED}", re.VERBOSE)
# A single newline is no boundary, because wire copy is hard-wrapped.
SENTENCE_END = re.compile(
    rf"""[.!?\n] (?: (?<!\n){_UNSHORTENED}{_CLOSERS}(?=\s+[^\sa-z\d]) | {_UNSPACED}
                  | (?<=\n)(?=[ \r]*\n) )""",
    re.VERBOSE,
)
_FINISHED = re.compile(rf"[.!?](?<![.…].)(?<!\.\ .){_CLOSERS}[\s\u200b]{{0,4}}\Z", re.VERBOSE)
_LONGEST_STOP = 24


def is_finished(line: str) -> bool:
    """Whether the line ends as a sentence does. One that trails off in dots does not."""
    return bool(_FINISHED.search(line, max(len(line) - _LONGEST_STOP, 0)))
