"""Several classifiers on the same subjects, or several typed tables."""

from dataclasses import replace

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import contrasts, ranking_figures, ranking_terms
from fourfold.analysis.measure import Measure
from fourfold.analysis.population import at_prevalence
from fourfold.analysis.results import Results
from fourfold.analysis.terms import ALL_METRICS
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.figure import forest
from fourfold.report.sections.cutoff import rule_name
from fourfold.report.sections.differences import contrast_table, sentences
from fourfold.report.sections.overview import class_headings
from fourfold.report.wording import display
from fourfold.sentences import percent

SIDE_BY_SIDE = (
    "auc",
    "sensitivity",
    "specificity",
    "accuracy",
    "efficiency",
    "ppv",
    "npv",
    "f1",
    "mcc",
    "lr_positive",
    "lr_negative",
)
ACROSS = 4
FINDINGS = "What the comparisons show"


def _side_by_side(results: Results, classifiers: tuple[Classifier, ...], title: str) -> Table:
    settings = classifiers[0].settings
    keys = metrics.headline_keys(settings) if settings.no_reference else SIDE_BY_SIDE
    rows = [
        ("AUC" if key == "auc" else ALL_METRICS[key].name, [metrics.measure(c, key) for c in classifiers])
        for key in keys
    ]
    if results.rankings is not None:
        figures = [ranking_figures(results, c) for c in classifiers]
        names = {key: display.capitalised(name) for key, (name, _) in ranking_terms(results).items()}
        rows[1:1] = [(name, [own[key] for own in figures]) for key, name in names.items()]
    if prevalence := settings.prevalence if not settings.no_reference else None:
        values = [at_prevalence(c, prevalence) for c in classifiers]
        rows += [
            (name + display.at_prevalence(prevalence), [own[at] for own in values])
            for name, at in (("PPV", 1), ("NPV", 3))
        ]
    footer = f"With {percent(settings.level)} intervals."
    if "auc" in keys and not all(c.scored for c in classifiers):
        footer += " Without scores, AUC is a single-point figure."
    table = grid_table(title, ["", *(c.name for c in classifiers)], rows, footer)
    if not any(c.scored for c in classifiers):
        return table
    cutoffs = Row(("Cut-off", *(display.rule(c.scored) if c.scored else "" for c in classifiers)))
    rules = Row(("Rule", *(rule_name(c.scored) if c.scored else "" for c in classifiers)))
    return replace(table, rows=(rules, cutoffs, *table.rows))


def overlap_names(a: str, b: str) -> tuple[str, ...]:
    return "Both", f"Only {a}", f"Only {b}", "Neither"


def _overlaps(results: Results) -> Table:
    assert results.overlaps
    names = overlap_names(*(c.name for c in results.classifiers[:2]))
    lines = zip(names, *(side[0, 1] for side in results.overlaps), strict=True)
    rows = tuple(Row((name, *(f"{count:,}" for count in counts))) for name, *counts in lines)
    return Table("Who tested positive", ("", *class_headings(results)), "lrr", rows)


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    classifiers, settings, found = results.classifiers, results.settings, contrasts(results)
    parts: list[Block] = []
    with_auc = any(c.scored for c in classifiers) and not settings.no_reference
    for key in ("auc",) if with_auc else metrics.rate_keys(settings):
        entries = [(c.name, metrics.measure(c, key).result, c.colour) for c in classifiers if c.scored or not with_auc]
        name = "AUC" if with_auc else ALL_METRICS[key].name
        parts.append(
            forest(
                f"{name} side by side",
                f"With {percent(settings.level)} intervals.",
                name,
                entries,
                not with_auc,
            )
        )
    if results.project.uses("paired"):
        parts.append(_overlaps(results))
    for first in range(0, len(classifiers), ACROSS):
        parts.append(
            _side_by_side(
                results, classifiers[first : first + ACROSS], "Metrics side by side" + ", continued" * bool(first)
            )
        )
    for contrast in found:
        parts.append(contrast_table(contrast, f"Differences in {contrast.name}"))
    if found:
        # Many sentences would bury the plot and the tables, so then they go last.
        parts.insert(0 if len(classifiers) <= 3 else len(parts), sentences(FINDINGS, found))
    return parts


def statements(results: Results) -> list[Measure]:
    return [sentences(FINDINGS, found).statement()] if (found := contrasts(results)) else []
