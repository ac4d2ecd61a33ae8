"""No output is written over the data that it comes from."""

import codecs
import os
from pathlib import Path

from fourfold.errors import InputError
from fourfold.reading.source import DataFile
from fourfold.sample.dataset import Dataset

# How the CSV report and the list of cut-offs begin.
OWN_OUTPUTS = (codecs.BOM_UTF8 + b"section,classifier,", codecs.BOM_UTF8 + b'"classifier","positive_if"')


def protect_data(target: Path, dataset: Dataset | None, source: Path | None = None) -> None:
    """A saved project does not know the data file's folder, so then the file is known by its name or contents."""
    if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises for an over-long name)
        return
    file = DataFile.at(target)
    if source and source.exists():
        is_source = target.samefile(source)
    elif dataset:
        same_name = target.name.casefold() == dataset.about.name.casefold()
        same_contents = file.stamp()[0] == dataset.about.size and file.sha256() == dataset.about.sha256
        is_source = same_contents or (same_name and not file.start(64).startswith(OWN_OUTPUTS))
    else:
        is_source = False
    if is_source:
        raise InputError(f"{target.name} is the file that these results come from. Choose another name.")
