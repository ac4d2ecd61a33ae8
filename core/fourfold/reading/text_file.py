"""The text of a file, in blocks of whole rows."""

import io
import re
from collections.abc import Iterator

import chardet

from fourfold.errors import InputError, Remedy
from fourfold.parallel import Progress, unwatched
from fourfold.reading.source import DataFile

LONGEST_LINE = 1 << 20
EVIDENCE = 1 << 18
TOLD_APART = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ENCODING = Remedy("Choose the encoding", "encoding")


def _telling_bytes(file: DataFile) -> bytes:
    """The first stretch that is more than ASCII, wherever it comes, or else the start."""
    with file.open() as packed, file.unpacked(packed) as stream:
        start = block = stream.read(EVIDENCE)
        while block and block.isascii() and b"\0" not in block:
            block = stream.read(EVIDENCE)
        # It must not end inside a character.
        while block[-1:] > b"\x7f" and len(block) < 2 * EVIDENCE and (more := stream.read(2)):
            block += more
    return block or start


def _word_at(text: str, position: int) -> str:
    before, after = (
        re.split(r"""[\s,;|"]""", text[:position][-20:])[-1],
        re.split(r"""[\s,;|"]""", text[position:][:20])[0],
    )
    return before + after


def find_encoding(file: DataFile, asked: str) -> tuple[str, list[str]]:
    """The encoding, and for one that is not Unicode a notice that shows a word as it reads."""
    evidence = _telling_bytes(file)
    encoding = (
        asked
        or chardet.detect(evidence, max_bytes=len(evidence), include_encodings=TOLD_APART, compat_names=False)[
            "encoding"
        ]
    )
    if not encoding:
        raise InputError(
            f"{file.name} is not a table that Fourfold reads. Save it as CSV in UTF-8, Excel, ODS or Parquet."
        )
    try:
        text = evidence.decode(encoding, "replace")
    except LookupError as error:
        raise InputError(f'"{encoding}" is not an encoding.', remedies=[_ENCODING]) from error
    accent = re.search(r"[^\x00-\x7f]", text)
    if not accent or encoding.lower().startswith("utf"):
        return encoding, []
    # How UTF-8's accented letters look in Windows-1252. Read so, one label would become two.
    if not asked and (garbled := re.search("Ã[\xa0-\xbf]", text)):
        raise InputError(
            f'{file.name} mixes UTF-8 with another encoding, so "{_word_at(text, garbled.start())}" would be '
            "garbled. Save it again, all in UTF-8.",
            remedies=[_ENCODING],
        )
    return encoding, [f'The text is read as {encoding}, which gives "{_word_at(text, accent.start())}".']


def text_blocks(file: DataFile, encoding: str, size: int, progress: Progress = unwatched) -> Iterator[str]:
    """Each ends with a line, outside any quotation marks. The last is never a short one, unless it is the only one."""
    whole = max(file.stamp()[0], 1)
    with file.open() as packed, file.unpacked(packed) as binary:
        stream = io.TextIOWrapper(binary, "utf-8-sig" if re.fullmatch("(?i)utf[-_]?8", encoding) else encoding)

        def read() -> str:
            lines = [stream.read(size), stream.readline(LONGEST_LINE)]
            if len(lines[1]) == LONGEST_LINE:
                raise InputError(f"A line of {file.name} is over {LONGEST_LINE:,} characters long, which is the limit.")
            marks = sum(line.count('"') for line in lines if '"' in line)
            while marks % 2 and len(lines) < 1000 and lines[-1]:
                lines.append(stream.readline(LONGEST_LINE))
                marks += lines[-1].count('"')
            progress(packed.tell() / whole)
            return "".join(lines)

        try:
            block = read()
            while block:
                following = read()
                if len(following) < size:
                    block, following = block + following, ""
                if "\0" in block:
                    raise InputError(f"{file.name} is damaged or is not a table: it has zero bytes among its text.")
                yield block
                block = following
        except UnicodeError as error:
            raise InputError(f"{file.name} cannot all be read as {encoding}.", remedies=[_ENCODING]) from error
