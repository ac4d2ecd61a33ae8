"""From options to a project: the one door of the command line and of Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourfold.errors import InputError
from fourfold.project import parsing
from fourfold.project.design import Design
from fourfold.project.design_options import DESIGN_OPTIONS
from fourfold.project.look import parse_colour
from fourfold.project.origin import SEPARATORS, Layout, Stacking
from fourfold.project.project import Project
from fourfold.project.project_file import is_project, read_project
from fourfold.project.requirements import parse_requirement, stated_once
from fourfold.project.settings import SETTINGS, Settings
from fourfold.reading.source import DataFile
from fourfold.reading.spelling import key
from fourfold.sentences import quoted
from fourfold.stats.curve.cutoffs import RULES

if TYPE_CHECKING:
    from fourfold.reading.frame import Frame

Given = Mapping[str, Sequence[Any]]
"""The uses of each option, by its name without the dashes. A switch that is on has one use."""


@dataclass(frozen=True)
class Option:
    """Without a `value` it is a switch."""

    value: str
    help: str
    repeatable: bool = False


def _setting_option(name: str) -> Option:
    setting, default = SETTINGS[name], getattr(Settings(), name)
    value = "" if setting.is_switch else "|".join(setting.choices) or "VALUE"
    return Option(value, setting.help if default in (None, False) else f"{setting.help} ({default})")


_RULES = ", ".join([*(f"{name}:{rule.example}".removesuffix(":") for name, rule in RULES.items()), "top:500", "top:5%"])
COLUMN_OPTIONS = {name: Option(option.value, option.help, option.repeatable) for name, option in DESIGN_OPTIONS.items()}
SHAPE_OPTIONS = {
    "join": Option("FILE", "add another file's columns, by the key that --on names", True),
    "validate-file": Option("FILE", "the validation rows, with the same columns"),
    "stacked": Option("COLUMN", "the file has a row for each subject and model, and this column names the model"),
    "model": Option("NAME", "of a stacked file's models, evaluate only these", True),
    "on": Option("COLUMN", "the key that names each subject"),
    "positive-column": Option("COLUMN", "the positives' scores, in place of --truth and --score"),
    "negative-column": Option("COLUMN", "the negatives' scores"),
}
LAYOUT_OPTIONS = {
    "sheet": Option("NAME", "of a workbook"),
    "encoding": Option("NAME", "such as utf-8, utf-16 or cp1252"),
    "separator": Option("MARK", f"one character, or {', '.join(SEPARATORS)}"),
    "header-row": Option("N", "0 if there is no header"),
    "last-row": Option("N", "the last row of data"),
}
CURVE_OPTIONS = {
    "cutoff": Option("X", f"a number or a rule ({_RULES}); once, or once for each score", True),
    "rule-out": Option("X", "with --rule-in, two cut-offs around a grey zone, each written as for --cutoff", True),
    "rule-in": Option("X", "the second of those", True),
    "bands": Option("EDGES", "likelihood ratios for bands of the score, as in 100,140, or quartiles", True),
    "lower": Option("COLUMN", "low values of this score mean positive", True),
    "rename": Option("COLUMN=NAME", "what a classifier is called in the results", True),
    "colour": Option("COLUMN=#RRGGBB", "its colour in the figures", True),
    "not-probability": Option("COLUMN", "scores in 0 to 1 that are not probabilities", True),
    **{name.replace("_", "-"): _setting_option(name) for name, setting in SETTINGS.items() if setting.curves_only},
}
SETTING_OPTIONS = {
    name.replace("_", "-"): _setting_option(name) for name, setting in SETTINGS.items() if not setting.curves_only
} | {"require": Option("CRITERION", 'as in "sensitivity.lower>=0.9"; if one is not met, the exit code is 1', True)}
REPORT_OPTIONS = COLUMN_OPTIONS | SHAPE_OPTIONS | LAYOUT_OPTIONS | CURVE_OPTIONS | SETTING_OPTIONS


def single(given: Given, name: str) -> str:
    """The empty text if the option was not given."""
    return str(given[name][0]) if given.get(name) else ""


def refuse_repeats(given: Given, options: Mapping[str, Option]) -> None:
    for name, option in options.items():
        if not option.repeatable and option.value and len(given.get(name, ())) > 1:
            raise InputError(f"--{name} takes one value, but has {quoted(list(map(str, given[name])))}. Give it once.")


def settings_in(given: Given) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, setting in SETTINGS.items():
        option = name.replace("_", "-")
        try:
            settings |= {name: setting.parse(single(given, option))} if given.get(option) else {}
        except InputError as error:
            raise error.afresh(f"--{option}: ") from error
    for text in given.get("cutoff", ()):
        parsing.parse_cutoff(text)
    for name, parse in (
        ("rule-out", parsing.parse_cutoff),
        ("rule-in", parsing.parse_cutoff),
        ("bands", parsing.parse_bands),
    ):
        for text in set(given.get(name, ())) - {parsing.NONE}:
            parse(text)
    for text in given.get("require", ()):
        parse_requirement(text)
    return settings


def layout_in(given: Given, layout: Layout = Layout()) -> Layout:
    separator = SEPARATORS.get(text := single(given, "separator"), text.replace("\\t", "\t"))
    if len(separator) > 1 or not separator.isascii() or separator in ('"', "\n", "\r", "\0"):
        raise InputError(f"--separator must be one plain character, or one of: {', '.join(SEPARATORS)}.")
    texts = {"sheet": single(given, "sheet"), "encoding": single(given, "encoding"), "separator": separator}
    rows = {
        name.replace("-", "_"): parsing.parse_count(single(given, name))
        for name in ("header-row", "last-row")
        if given.get(name)
    }
    return replace(layout, **{name: text for name, text in texts.items() if text}, **rows)  # type: ignore[arg-type]


def with_curve_options(project: Project, given: Given) -> Project:
    columns = {"counts": (), "ratings": (project.rating_options.column,), "file": project.design.scored}[project.source]
    scored = {key(column): index for index, column in enumerate(columns)}
    stacking = project.frame and project.frame.origin.stacking
    for option, change in (("lower", {"lower": True}), ("not-probability", {"probabilities": False})):
        for name in given.get(option, ()):
            models = [
                key(column) for column, measure, _ in (stacking.spread if stacking else ()) if key(measure) == key(name)
            ]
            if not (named := [own for own in (key(name), *models) if own in scored]):
                raise InputError(
                    f'"{name}" is not one of the score columns, which are {quoted(list(columns)) or "none"}.'
                )
            for own in named:
                project = project.with_options(scored[own], **change)
    cutoffs, low, high, bands = (
        _for_each(given, name, len(scored)) for name in ("cutoff", "rule-out", "rule-in", "bands")
    )
    if bool(low) != bool(high):
        raise InputError("Give --rule-out and --rule-in together.")
    for index, zones in enumerate(zip(low, high, strict=True)):
        project = project.with_options(index, zones=None if parsing.NONE in zones else zones)
    for index, text in enumerate(bands):
        project = project.with_options(index, bands="" if text == parsing.NONE else text)
    if len(set(cutoffs)) == 1 and parsing.parse_cutoff(cutoffs[0]).is_fitted:
        return project.with_rule(cutoffs[0])
    for index, text in enumerate(cutoffs):
        project = project.with_options(index, cutoff=text)
        if parsing.parse_cutoff(text).sign < 0:
            project = project.with_options(index, lower=True)
    return project


def _for_each(given: Given, name: str, count: int) -> list[str]:
    """An option's value for each score. Empty if it was not given."""
    uses = list(given.get(name, ()))
    if uses and not count:
        raise InputError(f"--{name} needs a column of scores (--score).")
    if len(uses) not in (0, 1, count):
        raise InputError(f"Give --{name} once, or once for each of the {count} score columns.")
    return uses * count if len(uses) == 1 else uses


def _classifier_and_rest(project: Project, text: str) -> tuple[str, str]:
    columns = [each.column for each in project.options]
    for column in sorted(columns, key=len, reverse=True):
        if text.casefold().startswith(f"{column}=".casefold()):
            return column, text[len(column) + 1 :]
    raise InputError(f'"{text}" must start with a classifier and =. The classifiers are {quoted(columns)}.')


def with_options(project: Project, given: Given) -> Project:
    """With all that is said of any kind of input."""
    project = with_curve_options(project, given).with_settings(**settings_in(given))
    for text in given.get("rename", ()):
        project = project.with_name(*_classifier_and_rest(project, text))
    for classifier, code in (_classifier_and_rest(project, text) for text in given.get("colour", ())):
        project = project.with_colour(classifier, parse_colour(code))
    return replace(project, requirements=stated_once((*project.requirements, *given.get("require", ()))))


def _open(source: Any, layout: Layout, name: str = "DataFrame") -> Frame:
    if isinstance(source, str | PathLike):
        from fourfold.reading.formats import open_frame

        return open_frame(DataFile.at(Path(source)), layout)
    import pandas as pd

    from fourfold.reading.arrow_tables import PandasFrame

    if not isinstance(source, pd.DataFrame):
        raise InputError(f"Give a pandas DataFrame or the path of a file, not a {type(source).__name__}.")
    return PandasFrame(source, name)


def _shaped(source: Any, given: Given) -> Frame:
    from fourfold.sample.reshaping import appended_to, reshaped

    frame, pair = _open(source, layout_in(given)), (single(given, "positive-column"), single(given, "negative-column"))
    if any(pair) and (
        not all(pair) or any(given.get(name) for name in ("truth", "score", "predicted", "count", "group"))
    ):
        raise InputError("Choose one column of positives' scores and one of negatives', and no other columns.")
    if (given.get("on") and not (given.get("join") or given.get("stacked"))) or (
        given.get("model") and not given.get("stacked")
    ):
        raise InputError("--on needs --join or --stacked, and --model needs --stacked.")
    measures = tuple(name for option in ("score", "predicted") for name in given.get(option, ()) if frame.has(name))
    stacking = Stacking(single(given, "stacked"), measures) if given.get("stacked") else None
    like = replace(frame.origin, key=single(given, "on"), stacking=stacking, class_columns=pair if all(pair) else None)
    others = (_open(other, Layout(), f"DataFrame {number}") for number, other in enumerate(given.get("join", ()), 2))
    frame = reshaped([frame, *others], like)
    if given.get("validate-file") and given.get("validate"):
        raise InputError("Give either --validate or --validate-file.")
    for second in given.get("validate-file", ()):
        frame = appended_to(frame, _open(second, Layout(), "Validation DataFrame"))
    return frame


def _spread(frame: Frame, given: Given) -> Given:
    """With each measure of a stacked file replaced by its models' columns."""
    if not (stacking := frame.origin.stacking):
        return given
    models = list(dict.fromkeys(model for _, _, model in stacking.spread))
    chosen = set(map(key, given.get("model") or models))
    if not chosen <= set(map(key, models)):
        raise InputError(f'The models in "{stacking.model}" are {quoted(models)}.')

    def columns(name: str) -> list[str]:
        return [
            column for column, measure, model in stacking.spread if key(measure) == key(name) and key(model) in chosen
        ] or [name]

    def scoped(text: str) -> list[str]:
        name, equals, rest = text.partition("=")
        return [f"{column}={rest}" for column in columns(name)] if equals else [text]

    found = {
        name: [own for text in uses for own in scoped(text)] for name, uses in given.items() if name in DESIGN_OPTIONS
    }
    return found | {
        name: [own for text in given.get(name, ()) for own in columns(text)] for name in ("score", "predicted")
    }


def _hint(frame: Frame) -> str:
    from fourfold.sample.proposal import class_of_score, propose, propose_shape

    shape, guess = propose_shape(frame), propose(frame)
    options = [("truth", guess.truth or "COLUMN")]
    labels = sorted(set(filter(None, frame.head(guess.truth)))) if guess.truth else []
    if guess.scores and (label := class_of_score(guess.scores[0], labels)):
        options.append(("positive", label))
    options += [
        (name, text)
        for name in ("score", "predicted", "count", "weight", "validate", "fold")
        for text in DESIGN_OPTIONS[name].written(guess)
    ]
    if shape.stacking and not frame.origin.stacking:
        options += [("stacked", shape.stacking.model), ("on", shape.key)]
    if shape.class_columns:
        options = list(zip(("positive-column", "negative-column"), shape.class_columns, strict=True))
    return " Perhaps: " + " ".join(f'--{name} "{text}"' for name, text in options) if len(options) > 1 else ""


def _design(frame: Frame, given: Given) -> Design:
    from fourfold.sample.proposal import propose

    design, uses = propose(frame) if frame.origin.class_columns else Design(), _spread(frame, given)
    if frame.origin.appended:
        design = replace(design, validation=frame.origin.appended.condition)
    for name, option in DESIGN_OPTIONS.items():
        for text in uses.get(name, ()):
            design = option.apply(design, text, frame)
    if not design.truth or not design.classifiers:
        names = quoted(list(frame.names), 20)
        raise InputError(f"Name the columns with --truth and --score or --predicted. They are {names}.{_hint(frame)}")
    return design


def project_from(source: Any, given: Given) -> Project:
    """From a data file, a saved project or a DataFrame, with the options of `report`."""
    refuse_repeats(given, REPORT_OPTIONS)
    # A mistake in an option is worth knowing before a large file is read.
    settings_in(given)
    if isinstance(source, str | PathLike) and is_project(file := DataFile.at(Path(source))):
        if any(given.get(name) for name in COLUMN_OPTIONS | SHAPE_OPTIONS | LAYOUT_OPTIONS):
            raise InputError(
                f"{file.name} is a project, so its columns and layout are already chosen. Drop those options."
            )
        project = read_project(file)
    else:
        frame = _shaped(source, given)
        project = Project().with_frame(frame, _design(frame, given))
    return with_options(project, given)
