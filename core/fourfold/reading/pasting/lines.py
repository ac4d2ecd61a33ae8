"""Printed text as lines of cells."""

import csv
import re

from fourfold.errors import InputError

Line = list[str]
MOST_CHARACTERS = 100_000
_NUMBER = re.compile(r"[+−-]?\d[\d.,'’\s]*")
_TOTAL = re.compile(r"(?i)((grand|row|column) )?((sub)?totals?|sum|all( \w+)?|pooled|overall|summary|combined)\W*")
_RULE = re.compile(r"[\s|:+=_─━┼-]*[=_─━-]{3}[\s|:+=_─━┼-]*")
# A share or a size in brackets, as in "35 (87.5%)" or "Diseased (n = 40)", or a share on its own.
_ASIDE = re.compile(r"\((n ?= ?)?[\d.,%–\s-]+\)|(?<!\S)\d[\d.,]* ?%", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell))


def separator_of(text: str) -> str:
    """The empty text if the cells are only spaced out."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if "\t" in text:
        return "\t"
    if any(line.startswith("|") and line.endswith("|") for line in lines):
        return "|"
    if ";" in text:
        return ";"
    only_thousands = not re.search(r",(?!\d{3}\b)", text)
    spaced = only_thousands and any(re.search(r"\d[ |]+\d", line) for line in lines)
    return "," if not spaced and all("," in line for line in lines[-2:]) else ""


def _spaced(line: str) -> Line:
    """Words stay together unless a wide gap parts them. Numbers at the end of a stretch are cells of their own."""
    cells = []
    for stretch in re.split(r"\s{2,}|\|", line):
        words = stretch.split()
        first = len(words)
        while first and is_number(words[first - 1]):
            first -= 1
        cells += [" ".join(words[:first]), *(word.rstrip(",") for word in words[first:])]
    return list(filter(None, cells))


def _split(line: str, separator: str) -> Line:
    if not separator:
        return _spaced(line)
    cells = next(csv.reader([line.strip().strip("|") if separator == "|" else line], delimiter=separator), [])
    return [re.sub(r"^\*\*(.+)\*\*$", r"\1", cell.strip()) for cell in cells]


def lines_of(text: str, asides: bool = False) -> list[Line]:
    """Without blank lines and rules, and unless `asides` are wanted without shares and sizes in brackets."""
    if len(text) > MOST_CHARACTERS or "\0" in text:
        raise InputError("That is not a small table of counts. Rows of labels and scores are opened as data.")
    if re.search(r"% ?\(n\)", text) or ("(%)" in text and not re.search(r"\d ?\(\d", text)):
        raise InputError("Those look like percentages. Paste the counts, or enter them as published figures.")
    text = re.sub(r"(?m)^```.*|^(##|#>) ?|,? ?(n|No\.) \(%\)", "", text)
    text = text if asides else _ASIDE.sub("", text)
    separator = separator_of(text)
    lines = (_split(line, separator) for line in text.splitlines() if not _RULE.fullmatch(line))
    return [line for line in lines if any(line)]


def is_block(text: str) -> bool:
    """Whether pasted text is more than one entry."""
    return bool(re.search(r"[\t\r\n]", text.strip())) or len(re.findall(r"\d[\d,.]*", text)) > 3
