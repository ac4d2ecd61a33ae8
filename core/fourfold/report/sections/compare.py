"""Several classifiers on the same subjects, or several typed tables."""

from collections.abc import Iterable
from dataclasses import replace

from fourfold.analysis import metrics
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.comparison import contrasts, is_asked_for, main_contrasts, ranking_figures, ranking_terms
from fourfold.analysis.measure import Measure
from fourfold.analysis.population import at_prevalence
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Row, Table, grid_table
from fourfold.report.figure import Figure, forest
from fourfold.report.sections import overview
from fourfold.report.sections.cutoff import rule_name
from fourfold.report.sections.differences import contrast_table, sentences
from fourfold.report.sections.overview import class_headings
from fourfold.report.wording import display
from fourfold.sentences import amount, percent

ACROSS = 3
RANKING = ("average_precision", "ks")
FINDINGS = "What the comparisons show"


def _cell(c: Classifier, each: Measure) -> str:
    figure, fraction = display.with_interval(each.result, each.style), overview.fraction(c, each.key)
    return f"{fraction}, {figure}" if fraction and each.result.value is not None else figure


def _figure_rows(
    results: Results, classifiers: tuple[Classifier, ...], complete: bool
) -> list[tuple[str, list[Measure]]]:
    settings = results.settings
    keys = [
        key for key in metrics.shown_keys(settings) if key not in RANKING or any(c.scored for c in results.classifiers)
    ]
    rows = [[metrics.measure(c, key) for c in classifiers] for key in sorted(keys, key=lambda key: key != "auc")]
    lines = [(overview.row_name(own[0]).removesuffix(" (single point)"), own) for own in rows]
    if results.rankings is not None:
        figures = [ranking_figures(results, c) for c in classifiers]
        for key, (name, _) in ranking_terms(results).items():
            if (complete or is_asked_for(results, key)) and (key not in keys or settings.prevalence):
                lines.append((display.capitalised(name), [own[key] for own in figures]))
    if prevalence := settings.prevalence if not settings.no_reference else None:
        values = [at_prevalence(c, prevalence) for c in classifiers]
        for name, at in (("PPV", 1), ("NPV", 3)):
            lines.append((name + display.at_prevalence(prevalence), [own[at] for own in values]))
    return lines


def _side_by_side(results: Results, classifiers: tuple[Classifier, ...], title: str, complete: bool) -> Table:
    rows, settings = [], results.settings
    if any(c.scored for c in classifiers):
        rows.append(Row(("Rule", *(rule_name(c.scored) if c.scored else "" for c in classifiers))))
        rows.append(Row(("Cut-off", *(display.rule(c.scored) if c.scored else "" for c in classifiers))))
    for cell in ("tp", "fp", "fn", "tn"):
        name = metrics.AGREEMENT_CELLS[cell] if settings.no_reference else cell.upper()
        rows.append(Row((name, *(amount(getattr(c.counts, cell)) for c in classifiers))))
    lines = _figure_rows(results, classifiers, complete)
    rows += [Row((name, *map(_cell, classifiers, own, strict=True))) for name, own in lines]
    footer = f"With n/N and {percent(settings.level)} intervals."
    if "auc" in metrics.shown_keys(settings) and not all(c.scored for c in classifiers):
        footer += " Without scores, AUC is a single-point figure."
    table = grid_table(title, ["", *(c.name for c in classifiers)], lines, footer)
    return replace(table, rows=tuple(rows))


def side_by_side(results: Results, complete: bool) -> list[Table]:
    """As many tables as it takes for each to fit a page's width."""
    classifiers = results.classifiers
    across = ACROSS + 1 if len(classifiers) == ACROSS + 1 else ACROSS
    tables = []
    for first in range(0, len(classifiers), across):
        title = "Metrics side by side, continued" if first else "Metrics side by side"
        tables.append(_side_by_side(results, classifiers[first : first + across], title, complete))
    return tables


def overlap_names(a: str, b: str) -> tuple[str, ...]:
    return "Both", f"Only {a}", f"Only {b}", "Neither"


def _overlaps(results: Results) -> Table:
    assert results.overlaps
    names = overlap_names(*(c.name for c in results.classifiers[:2]))
    lines = zip(names, *(side[0, 1] for side in results.overlaps), strict=True)
    rows = tuple(Row((name, *(f"{count:,}" for count in counts))) for name, *counts in lines)
    return Table("Who tested positive", ("", *class_headings(results)), "lrr", rows)


def spelled_out(classifiers: Iterable[Classifier], most: int = 4) -> list[Classifier]:
    """Those that a sentence has room for. Combinations come first, since they are what a study sets out to test."""
    ranked = sorted(classifiers, key=lambda c: not (c.column and c.column.marker.model))
    return sorted(ranked[:most], key=lambda c: c.index)


def forests(results: Results) -> list[Figure]:
    classifiers, settings, figures = results.classifiers, results.settings, []
    with_auc = any(c.scored for c in classifiers) and not settings.no_reference
    for key in ("auc",) if with_auc else metrics.rate_keys(settings):
        entries = [(c.name, metrics.measure(c, key).result, c.colour) for c in classifiers if c.scored or not with_auc]
        name, caption = metrics.name_of(key, settings), f"With {percent(settings.level)} intervals."
        figures.append(forest(f"compare-{key}", f"{name} side by side", caption, name, entries, not with_auc))
    return figures


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    parts: list[Block] = [*forests(results), *([_overlaps(results)] if results.project.uses("paired") else [])]
    parts += side_by_side(results, complete=True)
    parts += [contrast_table(contrast, f"Differences in {contrast.name}") for contrast in contrasts(results)]
    if found := contrasts(results):
        # Many sentences would bury the plot and the tables, so then they go last.
        parts.insert(0 if len(results.classifiers) <= 3 else len(parts), sentences(FINDINGS, found))
    return parts


def brief(results: Results) -> list[Block]:
    """What was asked for and could be tested. The summary has the finding on two, and tables serve better for many."""
    found = main_contrasts(results)
    parts: list[Block] = [sentences("", found)] if found and len(results.classifiers) == 3 else []
    parts += [_overlaps(results)] if results.project.uses("paired") else []
    tested = [each for each in found if any(p.value is not None for p in each.deciding.values())]
    return [*parts, *(contrast_table(each, f"Differences in {each.name}") for each in tested)]


def statements(results: Results) -> list[Measure]:
    return [sentences(FINDINGS, found).statement()] if (found := contrasts(results)) else []
