"""What a result means at the prevalence that the user entered."""

import numpy as np

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure
from fourfold.analysis.population import after_result, at_prevalence, crowd, error_ranges, expected
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Note, Table, results_table
from fourfold.report.figure import Axis, Colour, Figure, Layer, band, diagonal
from fourfold.report.sections import overview
from fourfold.report.wording import display
from fourfold.sentences import percent

ICONS_ACROSS, ICONS_DOWN = 40, 25
PRIORS = np.clip((1 - np.cos(np.linspace(0, np.pi, 121))) / 2, 1e-9, 1 - 1e-9)


def frequency_sentence(c: Classifier, prevalence: float) -> str:
    n = expected(c, prevalence, crowd(prevalence))
    test, cleared = ("tests" if count == 1 else "test" for count in (n.called_positive, n.called_negative))
    found, missed = ("has" if count == 1 else "have" for count in (n.tp, n.fn))
    misses, alarms = (f"{low:,} to {high:,}" for low, high in error_ranges(c, prevalence, n.total))
    within = f" Within the {percent(c.settings.level)} intervals, {misses} are missed and {alarms} are false alarms."
    return (
        f"Of {n.total:,} people tested, about {n.called_positive:,} {test} positive, and {n.tp:,} of them {found} "
        f"{c.settings.condition or 'the condition'}. Of the {n.called_negative:,} who {cleared} negative, "
        f"about {n.fn:,} {missed} it.{'' if c.shortage else within}"
    )


def _icons(title: str, c: Classifier, prevalence: float) -> Figure:
    icons, people = ICONS_ACROSS * ICONS_DOWN, expected(c, prevalence, crowd(prevalence))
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
    return Figure(title, caption, *axes, tuple(layers), ICONS_ACROSS / ICONS_DOWN, key="people")


def _bayes_layers(c: Classifier, prevalence: float, labels: tuple[str, str], as_npv: bool) -> list[Layer]:
    layers: list[Layer] = []
    looks: tuple[tuple[str, Colour], ...] = (("lr_positive", "positive"), ("lr_negative", "negative"))
    for (key, colour), label in zip(looks, labels, strict=True):
        if not (after := after_result(c, key, np.append(PRIORS, prevalence))):
            continue
        value, lower, upper = (1 - curve for curve in after) if as_npv and key == "lr_negative" else after
        layers.append(band(PRIORS, lower[:-1], upper[:-1], colour))
        layers.append(Layer("line", PRIORS, value[:-1], colour, label))
        layers.append(Layer("points", (prevalence,), value[-1:], colour, size=9))
    return layers


def _in_people(results: Results, c: Classifier, prevalence: float) -> Note:
    _, ppv, _, npv = (display.with_interval(m.result, m.style, c.settings.level) for m in at_prevalence(c, prevalence))
    text = f"{frequency_sentence(c, prevalence)}\nPPV is {ppv} and NPV is {npv}."
    return Note(overview.titled(results, "In people", c), text)


def blocks_at(results: Results, c: Classifier, prevalence: float) -> list[Block]:
    level, share = c.settings.level, percent(prevalence)
    entries = at_prevalence(c, prevalence)
    footer = "This assumes that sensitivity and specificity are the same in that population."
    table = results_table(overview.titled(results, f"At a prevalence of {share}", c), entries, level, footer)
    if not (c.counts.positives and c.counts.negatives):
        return [table]
    shading = f"Shading is the {percent(level)} interval; symbols mark {share}."
    after = _bayes_layers(c, prevalence, ("After a positive result", "After a negative result"), as_npv=False)
    return [
        _in_people(results, c, prevalence),
        _icons(overview.titled(results, f"{crowd(prevalence):,} people", c), c, prevalence),
        Figure(
            overview.titled(results, "PPV and NPV", c),
            shading,
            Axis("Prevalence", percent=True),
            Axis("Predictive value", percent=True),
            tuple(_bayes_layers(c, prevalence, ("PPV", "NPV"), as_npv=True)),
            1,
            key="predictive-values",
        ),
        Figure(
            overview.titled(results, "Before and after", c),
            shading,
            Axis("Pre-test probability", percent=True),
            Axis("Post-test probability", percent=True),
            (diagonal(), *after),
            1,
            key="post-test",
        ),
        table,
    ]


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    prevalence = results.settings.prevalence
    return [block for c in shown for block in blocks_at(results, c, prevalence)] if prevalence else []


def statements(results: Results) -> list[Measure]:
    if not (prevalence := results.settings.prevalence):
        return []
    return [
        _in_people(results, c, prevalence).statement()
        for c in results.classifiers
        if c.counts.positives and c.counts.negatives
    ]


def brief(results: Results) -> list[Block]:
    """The summary has the sentence on a lone classifier, and the table of several has their predictive values."""
    found = blocks(results, results.classifiers)
    return [each for each in found if isinstance(each, Table if len(results.classifiers) == 1 else Note)]
