"""What reproduces a report: the inputs, the settings and the equivalent command line."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import fields, replace

from fourfold.analysis.results import Analysis
from fourfold.project.project import Options, Settings
from fourfold.report.blocks import Block, Entry, Note, Row, Table, text_entry
from fourfold.report.wording import display
from fourfold.sample.dataset import DECIMALS, SEPARATORS, About, Layout
from fourfold.stats.result import Result
from fourfold.version import __version__

LINE = 92
Option = tuple[str, ...]


def _option(name: str, value: object) -> Option:
    text = display.exact(value) if isinstance(value, float) else str(value)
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


def _input_options(analysis: Analysis) -> Iterator[Option]:
    project, data = analysis.project, analysis.data
    if not data:
        yield ("counts",)
        for c in analysis.classifiers:
            yield from [_option("name", c.name)] * (len(analysis.classifiers) > 1 or c.name != "Test 1")
            yield from (_option(cell, count) for cell, count in c.counts._asdict().items())
    elif project.source == "ratings":
        assert data.weights is not None
        yield ("ratings",)
        for name, *counts in zip(data.about.markers[0].categories, *data.by_class(data.weights), strict=True):
            yield _option("category", ":".join([name, *map(display.exact, counts)]))
    else:
        yield from _file_options(data.about)
    if project.source != "file" and project.class_names != ("Positive", "Negative"):
        yield from map(_option, ("positive", "negative"), project.class_names)
    scored = [(c.name, project.options[c.index]) for c in analysis.classifiers if c.scored]
    yield from (_option("lower", name) for name, options in scored if options.lower)
    yield from (_option("not-probability", name) for name, options in scored if not options.probabilities)
    cutoffs = [options.cutoff for _, options in scored]
    if set(cutoffs) - {Options().cutoff}:
        yield from (_option("cutoff", text) for text in (cutoffs if len(set(cutoffs)) > 1 else cutoffs[:1]))


def _settings(analysis: Analysis) -> Settings:
    """With the defaults in place of the settings that only curves use, when the input is typed tables."""
    curve_only = {name: getattr(Settings(), name) for name in ("auc_interval", "resamples", "seed", "partial")}
    return analysis.settings if analysis.data else replace(analysis.settings, **curve_only)


def arguments(analysis: Analysis) -> list[Option]:
    options, settings = list(_input_options(analysis)), _settings(analysis)
    for field in fields(Settings):
        name, value = field.name.replace("_", "-"), getattr(settings, field.name)
        if value is True:
            options.append((f"--{name}",))
        elif value != field.default:
            span = (
                f"{value.axis}:{display.exact(value.low)}-{display.exact(value.high)}" if name == "partial" else value
            )
            options.append(_option(name, span))
    return options


def command(analysis: Analysis) -> str:
    """Quoted and continued over lines as this system's shell expects."""
    join, continued = (subprocess.list2cmdline, " ^\n  ") if os.name == "nt" else (shlex.join, " \\\n  ")
    lines = ["fourfold"]
    for option in map(join, arguments(analysis)):
        if len(lines[-1]) + len(option) < LINE:
            lines[-1] += f" {option}"
        else:
            lines.append(option)
    return continued.join(lines)


def blocks(analysis: Analysis) -> list[Block]:
    settings, data, project = _settings(analysis), analysis.data, analysis.project
    printed = [text_entry("version", "Fourfold version", __version__)]
    if data and project.source == "file":
        printed += [
            text_entry("file", "Data file", data.about.name),
            text_entry("sha256", "SHA-256", data.about.sha256),
        ]
        printed += [text_entry("credit", "Source of the data", data.about.credit)] * bool(data.about.credit)
    printed.append(Entry("seed", "Seed", Result(settings.seed), "score"))
    recorded = [
        text_entry("positive_class", "Positive class", project.class_names[0]),
        text_entry("negative_class", "Negative class", project.class_names[1]),
        Entry("level", "Confidence level", Result(settings.level), "percent"),
        text_entry("interval", "Interval for proportions", settings.interval),
        text_entry("reference", "Reference standard", "no" if settings.no_reference else "yes"),
        text_entry(
            "command",
            "Equivalent command",
            shlex.join(["fourfold", *(x for option in arguments(analysis) for x in option)]),
        ),
    ]
    if settings.prevalence:
        recorded.append(Entry("entered_prevalence", "Entered prevalence", Result(settings.prevalence), "percent"))
    if data:
        recorded.append(text_entry("auc_interval", "Interval for AUC", settings.auc_interval))
        recorded.append(Entry("resamples", "Bootstrap resamples", Result(settings.resamples), "count"))
    if settings.partial:
        recorded.append(text_entry("partial_range", "Range of partial AUC", "{}:{}-{}".format(*settings.partial)))
    for c in analysis.classifiers:
        if c.scored:
            recorded.append(
                text_entry(
                    "direction", "Scores that mean positive", "higher" if c.scored.curve.sign > 0 else "lower", c.name
                )
            )
    rows = tuple(Row((e.name, e.result.note or display.parts(e.result, e.style)[0])) for e in printed)
    return [
        Table("", ("", ""), "ll", rows, (*printed, *recorded)),
        Note("Equivalent command", command(analysis), code=True),
    ]
