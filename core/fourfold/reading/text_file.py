"""The text of a file, in blocks of whole rows."""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import BinaryIO

import chardet

from fourfold.errors import InputError, Remedy
from fourfold.parallel import Progress, unwatched
from fourfold.reading.source import DataFile

LONGEST_LINE = 1 << 20
LINES_IN_A_CELL = 1000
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


def _utf8_chunks(binary: BinaryIO, encoding: str, size: int) -> Iterator[bytes]:
    """With a line feed at the end of each line. Plain ASCII in UTF-8 is passed on as it is, undecoded."""
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    decoder = codecs.getincrementaldecoder("utf-8-sig" if is_utf8 else encoding)()
    lines, is_settled = io.IncrementalNewlineDecoder(decoder, translate=True), False
    while chunk := binary.read(size):
        if is_utf8 and is_settled and chunk.isascii() and b"\r" not in chunk:
            yield chunk
        else:
            yield lines.decode(chunk).encode()
            is_settled = lines.getstate() == (b"", 0)
    yield lines.decode(b"", final=True).encode()


def end_of_rows(block: bytes) -> int:
    """After the last line that ends outside quotation marks. If none near the end does, a stray mark is to blame."""
    end = last = block.rfind(b"\n") + 1
    marks = block.count(b'"', 0, end) if b'"' in block else 0
    for _ in range(LINES_IN_A_CELL):
        if marks % 2 == 0:
            return end
        start = block.rfind(b"\n", 0, end - 1) + 1
        marks, end = marks - block.count(b'"', start, end), start
    return last


def text_blocks(file: DataFile, encoding: str, size: int, progress: Progress = unwatched) -> Generator[bytes]:
    """In UTF-8. Each ends with a line, outside any quotation marks, and none is short unless it is the only one."""
    whole, block, rest = max(file.stamp()[0], 1), b"", b""
    with file.open() as packed, file.unpacked(packed) as binary:
        try:
            for chunk in _utf8_chunks(binary, encoding, size):
                if b"\0" in chunk:
                    raise InputError(f"{file.name} is damaged or is not a table: it has zero bytes among its text.")
                progress(packed.tell() / whole)
                rest += chunk
                if (end := end_of_rows(rest)) >= size / 2:
                    yield from [block] if block else []
                    block, rest = rest[:end], rest[end:]
                if len(rest) - rest.rfind(b"\n") > LONGEST_LINE:
                    raise InputError(f"A line of {file.name} is over {LONGEST_LINE:,} bytes long, which is the limit.")
        except UnicodeError as error:
            raise InputError(f"{file.name} cannot all be read as {encoding}.", remedies=[_ENCODING]) from error
    if block or rest:
        yield block + rest


def first_text(file: DataFile, encoding: str, size: int) -> str:
    """Whole lines from the start, and all of a file whose text is under this size."""
    with closing(text_blocks(file, encoding, size)) as blocks:
        return next(blocks, b"").decode()
