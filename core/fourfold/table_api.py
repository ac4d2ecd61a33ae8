"""The Python door to a whole analysis: a table in, every figure out."""

# Otherwise inspect.signature evaluates the annotations, and fails on the names imported only for type checking.
from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from fourfold.analysis.terms import key_for
from fourfold.api import evaluated_table
from fourfold.errors import InputError
from fourfold.project.typed import TypedTable
from fourfold.sentences import exact, quoted
from fourfold.stats.result import Result
from fourfold.stats.table.evaluation import Evaluation

if TYPE_CHECKING:
    import pandas as pd

    from fourfold.analysis.measure import Measure
    from fourfold.analysis.results import Results

PLURALS = {"scores": "score", "groups": "group"}


class Figures(Mapping[str, Result]):
    """Every figure of an analysis, as `evaluate` returns them.

    `figures["auc"]` is a `Result`. With several classifiers, or for a subgroup, name them too:
    `figures["auc", "b"]` and `figures["auc", "b", "North"]`. A comparison is named `"a vs b"`.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        """What `fourfold_app` draws and exports. Its own attributes are not a public interface."""

    @cached_property
    def _rows(self) -> list[tuple[str, Measure]]:
        from fourfold.report.writers.csv_report import rows

        return list(rows(self.results))

    @property
    def classifiers(self) -> list[str]:
        return [c.name for c in self.results.classifiers]

    @property
    def notices(self) -> list[str]:
        """What to know before trusting the figures."""
        return [measure.result.note for _, measure in self._rows if measure.key == "notice"]

    @property
    def met(self) -> bool:
        """Whether every requirement is."""
        return all(measure.result.value for _, measure in self._rows if measure.key == "requirement")

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(m.key for _, m in self._rows if not m.group and m.style != "text"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and key_for(name) in set(self)

    def __getitem__(self, place: str | tuple[str, ...]) -> Result:
        name, classifier, group = (*((place,) if isinstance(place, str) else place), "", "")[:3]
        key = key_for(name)
        found = [m for _, m in self._rows if (m.key, m.group) == (key, group) and classifier in ("", m.classifier)]
        if not found:
            raise KeyError(place)
        if len(owners := list(dict.fromkeys(m.classifier for m in found))) > 1:
            raise InputError(f'{quoted(owners)} each have "{name}". Name one, as in ["{name}", "{owners[0]}"].')
        return found[0].result

    def to_frame(self) -> pd.DataFrame:
        """The CSV report's rows and columns, with numbers as floats and NaN where there is none."""
        import pandas as pd

        from fourfold.report.writers.csv_report import COLUMNS

        records = [
            (
                section,
                m.classifier,
                m.group,
                m.key,
                m.name,
                m.result.value,
                m.result.lower,
                m.result.upper,
                m.result.method,
                m.result.note,
            )
            for section, m in self._rows
        ]
        return pd.DataFrame(records, columns=list(COLUMNS)).astype(dict.fromkeys(("value", "lower", "upper"), float))

    def __repr__(self) -> str:
        from fourfold.report.wording.summary import summary

        return "\n".join([summary(self.results), *self.notices])

    def _repr_html_(self) -> str:
        from fourfold.report.contents import main_figure, opening_tables
        from fourfold.report.writers.sketch import sketch
        from fourfold.report.writers.web_page import paragraphs, table_html

        results, (wide, narrow) = self.results, opening_tables(self.results)
        figure = main_figure(results, results.focus if len(results.classifiers) == 1 else None)
        tables = "".join(table_html(table, table.title) for table in (*wide, *narrow))
        return paragraphs(repr(self)) + tables + (sketch(figure) if figure.aspect else "")


class CountFigures(Figures):
    """Every metric and test of one table, as `evaluate_counts` returns them."""

    def __init__(self, table: Evaluation, interval: str) -> None:
        self._table, self._interval = table, interval

    @cached_property
    def results(self) -> Results:  # type: ignore[override]
        from fourfold.analysis.analyse import finish
        from fourfold.project.project import Project

        project = Project(tables=(TypedTable(cells=tuple(map(str, self._table.counts))),))
        return finish(project.with_settings(level=self._table.level, interval=self._interval))

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __getitem__(self, place: str | tuple[str, ...]) -> Result:
        return self._table[key_for(place)] if isinstance(place, str) else super().__getitem__(place)


def evaluate_counts(*, tp: int, fn: int, fp: int, tn: int, level: float = 0.95, interval: str = "wilson") -> Figures:
    """Every metric and test of one table, by key.

    >>> evaluate_counts(tp=7, fn=3, fp=2, tn=11)["sensitivity"].value
    0.7
    """
    return CountFigures(evaluated_table((tp, fn, fp, tn), level, interval), interval)


def _text(value: Any) -> str:
    return exact(value) if isinstance(value, float) else str(value)


def _uses(name: str, value: Any, is_switch: bool) -> list[Any]:
    if value is None or is_switch:
        return [""] if value else []
    if isinstance(value, Mapping):
        lists = {column: own if isinstance(own, list | tuple) else [own] for column, own in value.items()}
        if name in ("combine", "any", "all"):
            return [f"{own}={'+'.join(members)}" for own, members in lists.items()]
        if name == "order":
            return [f"{column}={';'.join(map(_text, words))};" for column, words in lists.items()]
        return [f"{column}={_text(own)}" for column, values in lists.items() for own in values]
    listed = list(value) if isinstance(value, list | tuple) or type(value).__name__ in ("Index", "ndarray") else [value]
    if name in ("payoff", "bands") and not isinstance(listed[0], str):
        return [",".join(map(_text, listed))]
    return listed if name in ("join", "validate-file") else list(map(_text, listed))


def evaluate(frame: pd.DataFrame | str | PathLike[str], **options: Any) -> Figures:
    """Evaluates the classifiers in a table, exactly as the window and `fourfold report` do.

    Parameters
    ----------
    frame : DataFrame or path
        A data file in any format that Fourfold reads, or a saved project.
    truth : str
        The column of the actual class.
    scores, predicted : str or list of str
        The columns of scores, and those of predicted labels.
    positive, negative, exclude : value, list, or dict by column
        The labels of each class, and the values to leave out. A plain pair such as 1 and 0 needs none.
    cutoff : float, str or list
        A value or a rule such as ``"sensitivity:0.9"``; one for all scores, or one for each.
    where, group : str or list of str
        Conditions such as ``"age>=18"``, and groupings such as ``"site"`` or ``"age:40,60"``.
    subject, weight, fold : str
        The columns of subjects, of sampling weights and of cross-validation folds.
    validate : str
        The validation rows, as in ``"split=test"``. ``validate_file`` takes them from a second table.
    combine, any, all : str or dict
        Classifiers made from others, as in ``{"panel": ["a", "b"]}``.
    require : str or list of str
        Criteria such as ``"sensitivity.lower>=0.9"``. ``Figures.met`` says whether they all hold.
    **options
        Any other option of ``fourfold report``, with underscores for dashes. One that can be repeated takes a list,
        and a switch takes True. ``join`` takes DataFrames as well as paths.

    Returns
    -------
    Figures
        Each figure by its key or any of its usual names, and all of them through ``to_frame``.

    Raises
    ------
    InputError
        For input that cannot be used, or that can be read two ways. The message names the option that settles it.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"y": [1, 1, 1, 0, 0, 0], "a": [9, 7, 3, 5, 2, 1], "age": [30, 41, 52, 63, 12, 35]})
    >>> figures = evaluate(table, truth="y", scores="a", cutoff=4, where="age>=18", resamples=0)
    >>> round(figures["recall"].value, 3), figures["n_used"].value
    (0.667, 5)
    >>> figures.to_frame().query("key == 'auc'")["value"].round(3).tolist()
    [0.833]
    """
    from fourfold.analysis.analyse import finish
    from fourfold.analysis.requirements import judged_in_full
    from fourfold.options import REPORT_OPTIONS, project_from

    given: dict[str, list[Any]] = {}
    for keyword, value in options.items():
        name = PLURALS.get(keyword, keyword).replace("_", "-")
        if name not in REPORT_OPTIONS:
            known = ", ".join(own.replace("-", "_") for own in REPORT_OPTIONS)
            raise InputError(f'"{keyword}" is not an option. They are: {known}.')
        given[name] = [*given.get(name, ()), *_uses(name, value, not REPORT_OPTIONS[name].value)]
    judged_in_full(results := finish(project_from(frame, given)))
    return Figures(results)
