"""One attempt at an import, which gets as far as it can so that the import view can show what is still needed."""

from dataclasses import dataclass, field

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.reading.formats import open_table
from fourfold.reading.source import DataFile
from fourfold.reading.table import Table
from fourfold.sample.dataset import Choices, Dataset, Layout
from fourfold.sample.importing import build_dataset, label_roles, read_columns
from fourfold.sample.labels import Labels, Roles
from fourfold.sample.proposal import propose


@dataclass
class Trial:
    labels: list[tuple[Labels, Roles]] = field(default_factory=list)
    dataset: Dataset | None = None
    problem: InputError | None = None


def look_at(file: DataFile, layout: Layout, earlier: Choices | None) -> tuple[Table, Choices]:
    """The table, with the earlier choices if it still has their columns and a proposal if not."""
    table = open_table(file, layout)
    fits = earlier and earlier.columns and set(earlier.columns) <= set(table.names)
    return table, earlier if earlier and fits else propose(table)


def attempt(table: Table, choices: Choices, progress: Progress) -> Trial:
    trial = Trial()
    try:
        columns = read_columns(table, choices, progress)
        if choices.truth:
            trial.labels = label_roles(table, columns, choices)
        trial.dataset = build_dataset(table, choices, progress)
    except InputError as error:
        # A new error, since the traceback would keep every column alive.
        trial.problem = InputError(str(error))
    return trial
