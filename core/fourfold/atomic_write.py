"""Atomic writes: a file is either replaced whole or left as it was."""

import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

from fourfold.errors import InputError
from fourfold.reading.source import DataFile
from fourfold.sample.dataset import Dataset

Writer = Callable[[BinaryIO], object]


def protect_data(target: Path, dataset: Dataset | None, source: Path | None = None) -> None:
    """Refuses to write over the data file, known by its path or, from a saved project, by its name or contents."""
    if not target.is_file():
        return
    same_name = dataset is not None and target.name.casefold() == dataset.about.name.casefold()
    same_path = source is not None and source.exists() and target.samefile(source)
    same_size = dataset is not None and target.stat().st_size == dataset.about.size
    if same_path or same_name or (dataset and same_size and DataFile.at(target).sha256() == dataset.about.sha256):
        raise InputError(f"{target.name} is the file that these results come from. Choose another name.")


def write_files(writers: Mapping[Path, Writer]) -> None:
    """Writes each beside its target, and moves them into place only when all have been written."""
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, write in writers.items():
            target = path.resolve()
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"{path} cannot be written: it is read-only or not a file. Choose another name.")
            staged[target] = draft = target.with_name(f".fourfold-{uuid.uuid4().hex}.part")
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                write(stream)
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in staged.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. Any earlier file is unchanged. Choose another place."
        ) from error
    finally:
        for draft in staged.values():
            if os.path.lexists(draft):
                draft.unlink()
