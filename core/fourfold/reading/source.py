"""A data file on disk, or a pasted table."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, cast

from fourfold.errors import CLOSE_IT_THERE, InputError
from fourfold.parallel import Progress, unwatched

PASTED = "Pasted table"
GZIP = b"\x1f\x8b"
# A file up to this size is read once and held, so that the user may go on editing it or delete it.
HELD_BYTES = 32_000_000
Stamp = tuple[int, int]
"""A file's size, and the time of its last change."""


def _unreadable(name: str, error: OSError) -> InputError:
    remedy = f" {CLOSE_IT_THERE}" if isinstance(error, PermissionError) else ""
    return InputError(f"{name} cannot be read: {error.strerror or error}.{remedy}")


@dataclass(frozen=True)
class DataFile:
    name: str
    path: Path | None = None
    content: bytes | None = field(default=None, repr=False)

    @staticmethod
    def at(path: Path) -> DataFile:
        try:
            if not path.is_file():
                raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
        except OSError as error:
            raise _unreadable(str(path), error) from error
        return DataFile(path.name.encode(errors="replace").decode(), path)

    @staticmethod
    def pasted(text: str) -> DataFile:
        return DataFile(PASTED, content=text.encode("utf-8-sig", "replace"))

    def as_it_is_now(self) -> DataFile:
        on_disk = replace(self, content=None) if self.path else self
        size = on_disk.stamp()[0]
        return replace(on_disk, content=on_disk.start(size)) if size <= HELD_BYTES else on_disk

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with (
                self.path.open("rb")
                if self.path and self.content is None
                else io.BytesIO(self.content or b"") as stream
            ):
                yield stream
        except OSError as error:
            raise _unreadable(self.name, error) from error

    @contextmanager
    def unpacked(self, stream: BinaryIO) -> Iterator[BinaryIO]:
        """What an open file holds, without any gzip around it."""
        packed = stream.read(len(GZIP)) == GZIP
        stream.seek(0)
        try:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if packed else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} is damaged or cut short: {error}.") from error

    def stamp(self) -> Stamp:
        if self.content is not None or not self.path:
            return len(self.content or b""), 0
        with self.open():
            status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def sha256(self, progress: Progress = unwatched) -> str:
        digest, size = hashlib.sha256(), self.stamp()[0]
        with self.open() as stream:
            while block := stream.read(1 << 22):
                digest.update(block)
                progress(stream.tell() / size)
        return digest.hexdigest()
