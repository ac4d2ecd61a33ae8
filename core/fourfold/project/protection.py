"""No output is written over the data that it comes from."""

import codecs
import os
from pathlib import Path

from fourfold.errors import InputError
from fourfold.project.origin import FileRecord
from fourfold.project.project import Project
from fourfold.reading.source import DataFile

REFUSAL = "{} is the file that these results come from. Choose another name."
# How the CSV report and the list of cut-offs begin.
OWN_OUTPUTS = (codecs.BOM_UTF8 + b"section,classifier,", codecs.BOM_UTF8 + b'"classifier","positive_if"')


def _is_recorded(target: DataFile, record: FileRecord) -> bool:
    """A saved project does not know a data file's folder, so it knows the file by its name or its contents."""
    if target.name.casefold() == record.name.casefold() and not target.start(64).startswith(OWN_OUTPUTS):
        return True
    return target.stamp()[0] == record.size and target.sha256() == record.sha256


def refuse_same(target: Path, source: Path) -> None:
    if os.path.exists(target) and source.exists() and target.samefile(source):  # noqa: PTH110
        raise InputError(REFUSAL.format(target.name))


def protect_data(target: Path, project: Project) -> None:
    if not project.frame or not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises for an over-long name)
        return
    paths = [file.path for file in project.frame.files if file.path]
    for path in paths:
        refuse_same(target, path)
    unlocated = (record for record in project.frame.origin.files if record.name not in (path.name for path in paths))
    if any(_is_recorded(DataFile.at(target), record) for record in unlocated):
        raise InputError(REFUSAL.format(target.name))
