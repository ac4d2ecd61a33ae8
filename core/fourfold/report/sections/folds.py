"""The folds of a cross-validation: their curves, and each figure's mean and spread."""

from dataclasses import replace

import numpy as np

from fourfold.analysis import folds, metrics, traces
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Lines, Measure
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Table, grid_table, under_headings
from fourfold.report.figure import Figure, Layer, band, diagonal
from fourfold.report.sections import compare, overview
from fourfold.report.sections.roc import roc_axes
from fourfold.report.wording import display
from fourfold.sentences import counted, listed

LISTED = ("auc", "average_precision", "sensitivity", "specificity", "accuracy", "ppv", "npv", "f1")
SHORT_NAMES = {"ppv": "PPV", "npv": "NPV", "average_precision": "AP", "f1": "F1"}


def _spread(mean: Measure, deviation: Measure) -> str:
    return "{} (SD {})".format(*(display.parts(each.result, each.style)[0] for each in (mean, deviation)))


def _whose(results: Results, folded: Results) -> str:
    return "" if not results.development else f" of the {'validation' if folded is results else 'development'} rows"


def _table(results: Results, c: Classifier, whose: str) -> Table:
    assert c.column
    keys = [key for key in LISTED if key in folds.keys_of(c)] if not c.settings.no_reference else folds.keys_of(c)
    columns = [[*folds.in_each(c, key), *folds.mean_and_spread(c, key)] for key in keys]
    names = [*c.column.fold_curves, "Mean", "SD"]
    lines: Lines = list(zip(names, map(list, zip(*columns, strict=True)), strict=True))
    heads = [SHORT_NAMES.get(own[0].key, own[0].name) for own in columns]
    at = f"At the common cut-off {display.rule(c.scored)}. " if c.scored else ""
    footer = f"{at}The folds' models share most of their data, so the SD is no standard error and no fold is tested."
    return grid_table(overview.titled(results, f"Results by fold{whose}", c), ["Fold", *heads], lines, footer)


def _curves(results: Results, c: Classifier, whose: str) -> Figure:
    assert c.column
    fpr, mean, spread = folds.mean_curve(c)
    layers = [band(fpr, np.maximum(mean - spread, 0), np.minimum(mean + spread, 1), c.colour, "± 1 SD"), diagonal()]
    for at, curve in enumerate(own for own in c.column.fold_curves.values() if own.has_both_classes):
        layers.append(Layer("line", *traces.roc(curve), "faint", "" if at else "Each fold", 0.9))
    label = f"Mean: AUC {_spread(*folds.mean_and_spread(c, 'auc'))}"
    layers.append(Layer("line", np.append(0, fpr), np.append(0, mean), c.colour, label, 2.4))
    caption = "The mean is of the folds' sensitivities at each specificity."
    return roc_axes("folds", overview.titled(results, f"ROC curves by fold{whose}", c), caption, c.settings, layers)


def finding(results: Results) -> str:
    """Empty without folds."""
    if not (folded := folds.with_folds(results)) or not folded.folds:
        return ""
    phrases = []
    for c in compare.spelled_out(folded.classifiers):
        for key in ("auc",) if "auc" in folds.keys_of(c) else metrics.rate_keys(c.settings):
            if found := folds.mean_and_spread(c, key):
                name = display.lowered(found[0].name.partition(",")[0])
                if len(folded.classifiers) > 1:
                    name += f" of {c.name}"
                phrases.append(f"the mean {name} was {_spread(*found)}")
    over = counted(len(folded.folds.names), "fold") + _whose(results, folded)
    return f"Over {over}, {listed(phrases)}." if phrases else ""


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    if not (folded := folds.with_folds(results)):
        return []
    found: list[Block] = []
    for c in (folded.classifiers[each.index] for each in shown):
        curves = c.column.fold_curves.values() if c.column else ()
        if "auc" in folds.keys_of(c) and any(curve.has_both_classes for curve in curves):
            found.append(_curves(results, c, _whose(results, folded)))
        found += [_table(results, c, _whose(results, folded))] if curves else []
    return found


def brief(results: Results) -> list[Block]:
    """Of several classifiers, only the means and the spreads."""
    if len(results.classifiers) == 1 or not (folded := folds.with_folds(results)):
        return blocks(results, results.classifiers)
    whose = _whose(results, folded)
    tables = {
        c.name: _table(results, c, whose)
        for c in folded.classifiers
        if c.scored or not any(o.scored for o in folded.classifiers)
    }
    return [
        under_headings(
            f"Results over folds{whose}", {name: replace(own, rows=own.rows[-2:]) for name, own in tables.items()}
        )
    ]
