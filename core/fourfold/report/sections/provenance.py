"""What reproduces a report: the inputs, the settings and the equivalent command line."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import fields, replace

from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.results import Results
from fourfold.project.project import Options, Settings
from fourfold.report.blocks import Block, Note, Row, Table
from fourfold.report.wording import display
from fourfold.sample.dataset import DECIMALS, SEPARATORS, About, Layout
from fourfold.sentences import exact
from fourfold.stats.result import Result
from fourfold.version import __version__

LINE = 92
Option = tuple[str, ...]


def _option(name: str, value: object) -> Option:
    text = exact(value) if isinstance(value, float) else str(value)
    return (f"--{name}={text}",) if text.startswith("-") else (f"--{name}", text)


def _file_options(about: About) -> Iterator[Option]:
    choices = about.choices
    yield "report", f"./{about.name}" if about.name.startswith("-") else about.name
    for field in fields(Layout):
        if (value := getattr(about.layout, field.name)) not in ("", None):
            names = {"separator": SEPARATORS, "decimal": DECIMALS}.get(field.name, {})
            yield _option(field.name.replace("_", "-"), next((n for n, mark in names.items() if mark == value), value))
    for name, column in zip(("positive-column", "negative-column"), choices.class_columns or (), strict=False):
        yield _option(name, column)
    for name in ("truth", "positive", "negative", "exclude", "scores", "predicted", "count", "group"):
        values = getattr(choices, name)
        yield from (_option(name.removesuffix("s"), v) for v in ((values,) if isinstance(values, str) else values) if v)


def _input_options(results: Results) -> Iterator[Option]:
    project, data = results.project, results.data
    if not data:
        yield ("counts",)
        for c in results.classifiers:
            yield from [_option("name", c.name)] * (len(results.classifiers) > 1 or c.name != "Test 1")
            yield from (_option(cell, count) for cell, count in c.counts._asdict().items())
    elif project.source == "ratings":
        assert data.weights is not None
        yield ("ratings",)
        for name, *counts in zip(data.about.markers[0].categories, *data.by_class(data.weights), strict=True):
            yield _option("category", ":".join([name, *map(exact, counts)]))
    else:
        yield from _file_options(data.about)
    if project.source != "file" and project.class_names != ("Positive", "Negative"):
        yield from map(_option, ("positive", "negative"), project.class_names)
    scored = [(c.name, project.options[c.index]) for c in results.classifiers if c.scored]
    yield from (_option("lower", name) for name, options in scored if options.lower)
    yield from (_option("not-probability", name) for name, options in scored if not options.probabilities)
    cutoffs = [options.cutoff for _, options in scored]
    if set(cutoffs) - {Options().cutoff}:
        yield from (_option("cutoff", text) for text in (cutoffs if len(set(cutoffs)) > 1 else cutoffs[:1]))


def _settings(results: Results) -> Settings:
    """With the defaults in place of the settings that only curves use, when the input is typed tables."""
    curve_only = {name: getattr(Settings(), name) for name in ("auc_interval", "resamples", "seed", "partial")}
    return results.settings if results.data else replace(results.settings, **curve_only)


def arguments(results: Results) -> list[Option]:
    options, settings = list(_input_options(results)), _settings(results)
    for field in fields(Settings):
        name, value = field.name.replace("_", "-"), getattr(settings, field.name)
        if value is True:
            options.append((f"--{name}",))
        elif value != field.default:
            span = f"{value.axis}:{exact(value.low)}-{exact(value.high)}" if name == "partial" else value
            options.append(_option(name, span))
    return options


def command(results: Results) -> str:
    """Quoted and continued over lines as this system's shell expects."""
    join, continued = (subprocess.list2cmdline, " ^\n  ") if os.name == "nt" else (shlex.join, " \\\n  ")
    lines = ["fourfold"]
    for option in map(join, arguments(results)):
        if len(lines[-1]) + len(option) < LINE:
            lines[-1] += f" {option}"
        else:
            lines.append(option)
    return continued.join(lines)


def _printed(results: Results) -> list[Measure]:
    settings, data, project = _settings(results), results.data, results.project
    printed = [stated("version", "Fourfold version", __version__)]
    if data and project.source == "file":
        printed += [
            stated("file", "Data file", data.about.name),
            stated("sha256", "SHA-256", data.about.sha256),
        ]
        printed += [stated("credit", "Source of the data", data.about.credit)] * bool(data.about.credit)
    return [*printed, Measure("seed", "Seed", Result(settings.seed), "score")]


def statements(results: Results) -> list[Measure]:
    """The inputs and every setting."""
    settings, data, project = _settings(results), results.data, results.project
    recorded = [
        stated("positive_class", "Positive class", project.class_names[0]),
        stated("negative_class", "Negative class", project.class_names[1]),
        Measure("level", "Confidence level", Result(settings.level), "percent"),
        stated("interval", "Interval for proportions", settings.interval),
        stated("reference", "Reference standard", "no" if settings.no_reference else "yes"),
        stated(
            "command",
            "Equivalent command",
            shlex.join(["fourfold", *(x for option in arguments(results) for x in option)]),
        ),
    ]
    if settings.prevalence:
        recorded.append(Measure("entered_prevalence", "Entered prevalence", Result(settings.prevalence), "percent"))
    if data:
        recorded.append(stated("auc_interval", "Interval for AUC", settings.auc_interval))
        recorded.append(Measure("resamples", "Bootstrap resamples", Result(settings.resamples), "count"))
    if settings.partial:
        recorded.append(stated("partial_range", "Range of partial AUC", "{}:{}-{}".format(*settings.partial)))
    for c in results.classifiers:
        if c.scored:
            recorded.append(
                stated(
                    "direction", "Scores that mean positive", "higher" if c.scored.curve.sign > 0 else "lower", c.name
                )
            )
    for key in ("title", "author", "notes"):
        if text := getattr(project.report, key):
            recorded.append(stated(key, key.capitalize(), text))
    return [*_printed(results), *recorded]


def blocks(results: Results) -> list[Block]:
    rows = tuple(Row((e.name, e.result.note or display.parts(e.result, e.style)[0])) for e in _printed(results))
    return [
        Table("", ("", ""), "ll", rows),
        Note("Equivalent command", command(results), code=True),
    ]
