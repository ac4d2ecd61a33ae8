"""The command line that gives the same results."""

import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import fields, replace

import mslex

from fourfold.analysis.requirements import judged
from fourfold.analysis.results import Results
from fourfold.project.design import Design
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.project.origin import SEPARATORS, Layout, Origin
from fourfold.project.parsing import NONE
from fourfold.project.project import CLASSES, DEFAULT_RULE
from fourfold.project.settings import SETTINGS, Settings
from fourfold.project.typed import TypedTable
from fourfold.sentences import exact

LINE = 92
MACOS_PROGRAM = "/Applications/Fourfold.app/Contents/MacOS/fourfold"
Option = tuple[str, ...]


def _option(name: str, value: object) -> Option:
    text = exact(value) if isinstance(value, float) else str(value)
    return (f"--{name}={text}",) if text.startswith("-") else (f"--{name}", text)


def _shape_options(origin: Origin, design: Design) -> Iterator[Option]:
    for name, column in zip(("positive-column", "negative-column"), origin.class_columns or (), strict=False):
        yield _option(name, column)
    if stacking := origin.stacking:
        yield _option("stacked", stacking.model)
        if not all(column in design.classifiers for column, _, _ in stacking.spread):
            used = dict.fromkeys(model for column, _, model in stacking.spread if column in design.classifiers)
            yield from (_option("model", model) for model in used)
    yield from (_option("join", file.name) for file in origin.joins)
    if stacking or origin.joins:
        yield _option("on", origin.key)
    if origin.appended:
        yield _option("validate-file", origin.appended.file.name)


def _as_given(origin: Origin, design: Design) -> Design:
    """With the classifiers named as the file names them, and without what its shape already says."""
    if origin.appended:
        design = replace(design, validation=None)
    if origin.class_columns:
        return replace(
            design, truth="", scores=(), meanings=tuple(m for m in design.meanings if m.column != design.truth)
        )
    measures = {column: measure for column, measure, _ in origin.stacking.spread} if origin.stacking else {}
    scores, predicted = (
        tuple(dict.fromkeys(measures.get(name, name) for name in own)) for own in (design.scores, design.predicted)
    )
    return replace(design, scores=scores, predicted=predicted)


def _file_options(origin: Origin, design: Design) -> Iterator[Option]:
    name = origin.file.name
    yield "report", f"./{name}" if name.startswith("-") else name
    for field in fields(Layout):
        if (value := getattr(origin.file.layout, field.name)) not in ("", None):
            words = {mark: word for word, mark in SEPARATORS.items()} if field.name == "separator" else {}
            yield _option(field.name.replace("_", "-"), words.get(value, value))
    yield from _shape_options(origin, design)
    for name, option in DESIGN_OPTIONS.items():
        for text in option.written(_as_given(origin, design)):
            yield _option(name, text) if option.value else (f"--{name}",)


def _table_options(results: Results) -> Iterator[Option]:
    project, classifiers = results.project, results.classifiers
    yield ("counts",)
    for c in classifiers:
        if len(classifiers) > 1 or c.name not in (TypedTable().name, results.settings.index_test):
            yield _option("name", c.name)
        yield from (_option(cell, count) for cell, count in c.counts._asdict().items())
        if any(any(other.indeterminate) for other in classifiers):
            yield _option("indeterminate", ",".join(map(str, c.indeterminate)))
    if results.of_studies:
        yield _option("rows", project.studies.rows_are or "tests")
    elif project.independent and len(classifiers) > 1:
        yield ("--independent",)


def _typed_options(results: Results) -> Iterator[Option]:
    if sample := results.sample:
        assert sample.weights is not None
        yield ("ratings",)
        for name, *counts in zip(
            sample.markers[0].categories, *(sample.weights[side] for side in sample.sides), strict=True
        ):
            yield _option("category", ":".join([name, *map(exact, counts)]))
    elif results.paired:
        assert results.overlaps
        yield ("paired",)
        for name, side in zip(("positives", "negatives"), results.overlaps, strict=True):
            yield _option(name, ",".join(map(str, side[0, 1])))
        yield from (_option("name", c.name) for c in results.classifiers[:2])
        yield from (_option(kind.value, name) for name, kind in results.project.paired.joint)
    else:
        yield from _table_options(results)
    if results.class_labels != CLASSES:
        yield from map(_option, ("positive", "negative"), results.class_labels, strict=True)


def _for_each(name: str, texts: list[str]) -> Iterator[Option]:
    """Once if it is the same for every score."""
    if set(texts) - {NONE}:
        yield from (_option(name, text) for text in (texts if len(set(texts)) > 1 else texts[:1]))


def _curve_options(results: Results) -> Iterator[Option]:
    project, scored = results.project, [c.index for c in results.classifiers if c.scored]
    options = [project.options[index] for index in scored]
    yield from (_option("lower", each.column) for each in options if each.lower)
    yield from (_option("not-probability", each.column) for each in options if not each.probabilities)
    yield from (_option("rename", f"{c.id}={c.name}") for c in results.classifiers if c.name != c.id)
    cutoffs = list(map(project.cutoff_of, scored))
    if set(cutoffs) - {DEFAULT_RULE}:
        yield from _for_each("cutoff", cutoffs)
    for side, name in enumerate(("rule-out", "rule-in")):
        yield from _for_each(name, [each.zones[side] if each.zones else NONE for each in options])
    yield from _for_each("bands", [each.bands or NONE for each in options])


def _setting_options(results: Results) -> Iterator[Option]:
    for name, setting in SETTINGS.items():
        value, option = getattr(results.settings, name), name.replace("_", "-")
        if value != getattr(Settings(), name) and (results.has_curves or not setting.curves_only):
            yield (
                (f"--{option}",)
                if setting.is_switch
                else _option(option, value if isinstance(value, float) else setting.write(value))
            )


def arguments(results: Results) -> list[Option]:
    origin = results.sample and results.sample.origin
    design = results.project.design
    if results.sample and results.sample.subjects:
        design = replace(design, subject=results.sample.subjects.column)
    inputs = _file_options(origin, design) if origin else _typed_options(results)
    return [
        *inputs,
        *_curve_options(results),
        *_setting_options(results),
        *(_option("require", text) for text in dict.fromkeys(v.text for v in judged(results) if not v.problem)),
    ]


def program() -> str:
    """What starts the command line where this copy is installed."""
    if not getattr(sys, "frozen", False):
        return "fourfold"
    return {"win32": "fourfold-cli", "darwin": MACOS_PROGRAM}.get(sys.platform, "fourfold")


def _for_windows(word: str) -> str:
    """Plain quotation marks suit PowerShell too. What they cannot protect is escaped for the Command Prompt."""
    if re.fullmatch(r"[\w./:+=-]+", word):
        return word
    return mslex.quote(word) if re.search(r'"|%.*%|\\$', word) else f'"{word}"'


def _quoted(results: Results) -> list[str]:
    """The program and each option, as this system's shell reads them."""
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return [program(), *(" ".join(map(quote, option)) for option in arguments(results))]


def one_line(results: Results) -> str:
    return " ".join(_quoted(results))


def command(results: Results) -> str:
    """Continued over several lines."""
    first, *options = _quoted(results)
    lines = [first]
    for option in options:
        if len(lines[-1]) + len(option) < LINE:
            lines[-1] += f" {option}"
        else:
            lines.append(option)
    return (" ^\n  " if sys.platform == "win32" else " \\\n  ").join(lines)
