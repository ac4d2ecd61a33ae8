"""Atomic writes: files are either all replaced whole or all left as they were."""

import contextlib
import os
import shutil
import time
import uuid
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

from fourfold.errors import CLOSE_IT_THERE, InputError

Writer = Callable[[BinaryIO], object]
ABANDONED_SECONDS = 3600


def _prefix(target: Path) -> str:
    return f".fourfold-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _draft_of(target: Path) -> Path:
    return target.with_name(f"{_prefix(target)}{uuid.uuid4().hex}.part")


def _sweep(target: Path) -> None:
    """Removes what a killed write left: any draft of this file, and old drafts of its neighbours."""
    for draft in target.parent.glob(".fourfold-*.part"):
        with contextlib.suppress(OSError):
            if draft.name.startswith(_prefix(target)) or time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                draft.unlink()


def _fill(draft: Path, target: Path, write: Writer) -> None:
    with draft.open("xb") as stream:
        if target.exists():
            shutil.copymode(target, draft)
        write(stream)
        stream.flush()
        os.fsync(stream.fileno())


def _undo(replaced: dict[Path, Path | None]) -> None:
    for target, backup in replaced.items():
        if backup:
            backup.replace(target)
        else:
            target.unlink()


def write_files(writers: Mapping[Path, Writer]) -> None:
    """Writes each beside its target, and moves them into place only when all have been written."""
    drafts: dict[Path, Path] = {}
    backups: dict[Path, Path] = {}
    replaced: dict[Path, Path | None] = {}
    path = Path()
    try:
        for path, write in writers.items():
            target = path.resolve()
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"{path} cannot be written: it is read-only or not a file. Choose another name.")
            _sweep(target)
            drafts[target] = _draft_of(target)
            _fill(drafts[target], target, write)
        # A later target may turn out to be locked, and the earlier ones must then be put back.
        for path in list(drafts)[:-1]:
            if path.exists():
                backups[path] = _draft_of(path)
                shutil.copy(path, backups[path])
        for path, draft in drafts.items():
            draft.replace(path)
            replaced[path] = backups.get(path)
    except OSError as error:
        _undo(replaced)
        locked = isinstance(error, PermissionError)
        remedy = CLOSE_IT_THERE if locked else "Choose another place."
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. No file was changed. {remedy}"
        ) from error
    finally:
        for leftover in (*drafts.values(), *backups.values()):
            with contextlib.suppress(OSError):
                leftover.unlink()
