"""What reproduces a report: the inputs, the settings and the equivalent command line."""

from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.results import Results
from fourfold.project.settings import SETTINGS
from fourfold.report.blocks import Block, Note, Row, Table
from fourfold.report.wording.command import command, one_line
from fourfold.stats.result import Result
from fourfold.version import __version__


def _inputs(results: Results) -> list[Measure]:
    found = []
    origin = results.sample and results.sample.origin
    for file in origin.files if origin else ():
        facts = {
            "file": ("Data file", file.name),
            "sha256": ("SHA-256", file.sha256),
            "credit": ("Source of the data", file.credit),
        }
        found += [stated(key, name, text) for key, (name, text) in facts.items() if text]
    return found


def _settings(results: Results) -> list[Measure]:
    found = [stated("reference", "Reference standard", "no" if results.settings.no_reference else "yes")]
    for name, setting in SETTINGS.items():
        value, key = getattr(results.settings, name), setting.report_key or name
        if value is None or value is False or (setting.curves_only and not results.has_curves and name != "seed"):
            continue
        if isinstance(value, int | float) and not setting.is_switch:
            found.append(Measure(key, setting.label, Result(value), "score"))
        else:
            found.append(stated(key, setting.label, "yes" if setting.is_switch else setting.write(value)))
    return found


def statements(results: Results) -> list[Measure]:
    """The inputs and every setting."""
    positive, negative = results.class_labels
    found = [
        stated("version", "Fourfold version", __version__),
        *_inputs(results),
        stated("positive_class", "Positive class", positive),
        stated("negative_class", "Negative class", negative),
        *_settings(results),
        stated("command", "Equivalent command", one_line(results)),
    ]
    for c in results.classifiers:
        if c.scored:
            way = "higher" if c.scored.curve.sign > 0 else "lower"
            found.append(stated("direction", "Scores that mean positive", way, c.name))
    for key in ("title", "author", "notes"):
        if text := getattr(results.project.report, key):
            found.append(stated(key, key.capitalize(), text))
    return found


def blocks(results: Results) -> list[Block]:
    rows = [Row((measure.name, measure.result.note)) for measure in _inputs(results)]
    if results.has_curves:
        rows.append(Row(("Seed", str(results.settings.seed))))
    equivalent = Note(f"Equivalent command, in Fourfold {__version__}", command(results), code=True)
    return [Table("", ("", ""), "ll", tuple(rows)), equivalent] if rows else [equivalent]
