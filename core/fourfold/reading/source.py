"""A data file on disk, or a pasted table."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fourfold.errors import InputError
from fourfold.parallel import Progress, unwatched

PASTED = "Pasted table"
Stamp = tuple[int, int]
"""A file's size, and the time of its last change."""


@dataclass(frozen=True)
class DataFile:
    name: str
    path: Path | None = None
    content: bytes = b""

    @staticmethod
    def at(path: Path) -> "DataFile":
        try:
            if not path.is_file():
                raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
        return DataFile(path.name.encode(errors="replace").decode(), path)

    @staticmethod
    def pasted(text: str) -> "DataFile":
        return DataFile(PASTED, content=text.encode("utf-8-sig", "replace"))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") if self.path else io.BytesIO(self.content) as stream:
                yield stream
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or error}.") from error

    def stamp(self) -> Stamp:
        with self.open():
            status = self.path.stat() if self.path else None
        return (status.st_size, status.st_mtime_ns) if status else (len(self.content), 0)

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
