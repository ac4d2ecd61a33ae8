"""What the text of one cell means."""

import re
import unicodedata

_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #nv #wert! #zahl! #n/d"
MISSING = frozenset({"", ".", "na", "n/a", "nan", "<na>", *_ERRORS.split()})
UNCALCULATED = "(formula)"
"""Stands in a workbook's cell whose formula has no stored value."""
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_NUMBER_LIKE = re.compile(
    r"""[='"]*[<>≤≥]?=?\s*[(+−–-]?[$€£]?\s*([.,]?\d[\d.,'’\s]*(e[+−-]?\d+)?|inf(inity)?|∞)\s*[%$€£)"]*"""
)


def _form(mark: str) -> str:
    point, group = re.escape(mark), "[.' ]" if mark == "," else "[,' ]"
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"^[+-]?(({whole}({point}[0-9]*)?|{point}[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)$"


NUMBER_FORMS = {mark: _form(mark) for mark in ".,"}
"""For each decimal mark, the pattern of a number that has it, and perhaps thousands marks."""


def marks_shown(texts: list[str]) -> set[str]:
    """The decimal marks of those texts that can be read only one way."""
    cleaned = {text.strip(" <>=%").lower() for text in texts if "." in text or "," in text}
    fits = ([mark for mark, form in NUMBER_FORMS.items() if re.match(form, text)] for text in cleaned)
    return {marks[0] for marks in fits if len(marks) == 1}


def tidy(text: str) -> str:
    """Without outer spaces and invisible marks, and with one space for each run of them."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def key(text: str) -> str:
    """What spellings of one label or column name share: all but case, spaces, Unicode form and a trailing `.0`."""
    plain = unicodedata.normalize("NFKC", tidy(text)).casefold().replace("−", "-")
    return whole[1] if (whole := re.fullmatch(r"\+?(-?\d+)([.,]0+(e\+00)?)?", plain)) else plain


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def looks_numeric(text: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(text.strip().lower()))


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts "site 2" before "site 10"."""
    return [
        (len(part), part) if part.isdecimal() else (1 << 30, part) for part in re.split(r"(\d+)", key(text)) if part
    ]
