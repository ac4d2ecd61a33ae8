"""What a result means at the prevalence that the user entered."""

import math

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Analysis
from fourfold.report.blocks import Block, Entry, Note, results_table
from fourfold.report.figure import Axis, Colour, Figure, Layer, band, diagonal
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.stats.result import Result
from fourfold.stats.table.counts import Counts
from fourfold.stats.table.population import post_test, predictive_values, probability_after

ICONS_ACROSS, ICONS_DOWN = 40, 25
PRIORS = np.clip((1 - np.cos(np.linspace(0, np.pi, 121))) / 2, 1e-9, 1 - 1e-9)


def expected(c: Classifier, prevalence: float, people: int) -> Counts:
    """The table that this many people would give, in whole people."""
    positives = round(people * prevalence)
    tp = round(positives * c.counts.tp / c.counts.positives)
    fp = round((people - positives) * c.counts.fp / c.counts.negatives)
    return Counts(tp, positives - tp, fp, people - positives - fp)


def _crowd(prevalence: float) -> int:
    """1,000 people, or enough more that a few have the condition."""
    return int(10 ** max(3, math.ceil(math.log10(5 / prevalence))))


def frequency_sentence(c: Classifier, prevalence: float) -> str:
    n = expected(c, prevalence, _crowd(prevalence))
    test, cleared = ("tests" if count == 1 else "test" for count in (n.called_positive, n.called_negative))
    found, missed = ("has" if count == 1 else "have" for count in (n.tp, n.fn))
    return (
        f"Of {n.total:,} people tested, {n.called_positive:,} {test} positive, and {n.tp:,} of them {found} the "
        f"condition. Of the {n.called_negative:,} who {cleared} negative, {n.fn:,} {missed} it."
    )


def _icons(title: str, c: Classifier, prevalence: float) -> Figure:
    icons, people = ICONS_ACROSS * ICONS_DOWN, expected(c, prevalence, _crowd(prevalence))
    drawn, first, layers = expected(c, prevalence, icons), 0, []
    kinds: dict[str, tuple[Colour, str]] = {
        "tp": ("positive", "With it, test positive"),
        "fn": ("ink", "With it, test negative"),
        "fp": ("negative", "Without it, test positive"),
        "tn": ("faint", "Without it, test negative"),
    }
    for cell, (colour, meaning) in kinds.items():
        places = np.arange(first, first := first + getattr(drawn, cell))
        label = f"{meaning}: {getattr(people, cell):,}"
        x, y = places % ICONS_ACROSS, -(places // ICONS_ACROSS)
        layers.append(Layer("rings" if cell == "fn" else "points", x, y, colour, label, 2.5 if cell == "tn" else 5.5))
    caption = (
        "Each symbol is "
        f"{'one person' if people.total == icons else f'{people.total // icons:,} people'}; large filled "
        "ones test positive."
    )
    axes = Axis("", -0.5, ICONS_ACROSS - 0.5, ticks=()), Axis("", 0.5 - ICONS_DOWN, 0.5, ticks=())
    return Figure(title, caption, *axes, tuple(layers), ICONS_ACROSS / ICONS_DOWN)


def _bayes_layers(c: Classifier, prevalence: float, labels: tuple[str, str], as_npv: bool) -> list[Layer]:
    layers: list[Layer] = []
    looks: tuple[tuple[str, Colour], ...] = (("lr_positive", "positive"), ("lr_negative", "negative"))
    for (key, colour), label in zip(looks, labels, strict=True):
        ratio = c.evaluation[key]
        if ratio.value is None or ratio.lower is None or ratio.upper is None:
            continue
        priors = np.append(PRIORS, prevalence)
        value, lower, upper = (
            abs((as_npv and key == "lr_negative") - post_test(priors, r))
            for r in (ratio.value, ratio.lower, ratio.upper)
        )
        layers.append(band(PRIORS, lower[:-1], upper[:-1], colour))
        layers.append(Layer("line", PRIORS, value[:-1], colour, label))
        layers.append(Layer("points", (prevalence,), value[-1:], colour, size=9))
    return layers


def _one(analysis: Analysis, c: Classifier, prevalence: float) -> list[Block]:
    level, at = c.settings.level, display.percent(prevalence)
    ppv, npv = predictive_values(c.evaluation, prevalence)
    missed = probability_after(c.evaluation["lr_negative"], prevalence)
    entries = [
        Entry("pretest_probability", "Probability before the test", Result(prevalence), "percent", c.name),
        Entry("ppv_at_prevalence", "PPV: probability after a positive result", ppv, "percent", c.name),
        Entry("posttest_negative", "Probability after a negative result", missed, "percent", c.name),
        Entry("npv_at_prevalence", "NPV: a negative result is right", npv, "percent", c.name),
    ]
    footer = "This assumes that sensitivity and specificity are the same in that population."
    table = results_table(overview.titled(analysis, f"At a prevalence of {at}", c), entries, level, footer)
    if not (c.counts.positives and c.counts.negatives):
        return [table]
    shading = f"Shading is the {display.percent(level)} interval; symbols mark {at}."
    values = [display.with_interval(result, "percent", level) for result in (ppv, npv)]
    after = _bayes_layers(c, prevalence, ("After a positive result", "After a negative result"), as_npv=False)
    return [
        Note(
            overview.titled(analysis, "In people", c),
            f"{frequency_sentence(c, prevalence)}\nPPV is {values[0]} and NPV is {values[1]}.",
        ),
        _icons(overview.titled(analysis, f"{_crowd(prevalence):,} people", c), c, prevalence),
        Figure(
            overview.titled(analysis, "PPV and NPV", c),
            shading,
            Axis("Prevalence", percent=True),
            Axis("Predictive value", percent=True),
            tuple(_bayes_layers(c, prevalence, ("PPV", "NPV"), as_npv=True)),
            1,
        ),
        Figure(
            overview.titled(analysis, "Before and after", c),
            shading,
            Axis("Pre-test probability", percent=True),
            Axis("Post-test probability", percent=True),
            (diagonal(), *after),
            1,
        ),
        table,
    ]


def blocks(analysis: Analysis, shown: tuple[Classifier, ...]) -> list[Block]:
    prevalence = analysis.settings.prevalence
    return [block for c in shown for block in _one(analysis, c, prevalence)] if prevalence else []
