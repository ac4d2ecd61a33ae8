"""Differences between pairs, as tables and plain sentences. Classifiers and subgroups share them."""

from fourfold.analysis.contrast import Contrast, Names, Verdict
from fourfold.report.blocks import Note, Table, grid_table
from fourfold.report.wording import display
from fourfold.sentences import listed, percent
from fourfold.stats.result import Result

# Beyond this many pairs, only those shown to differ are printed. The CSV report has them all.
LISTED_PAIRS = 66


def _disagrees(estimate: Result, p: float | None, level: float) -> bool:
    lower, upper = estimate.lower, estimate.upper
    return p is not None and lower is not None and upper is not None and (lower > 0 or upper < 0) != (p < 1 - level)


def contrast_table(contrast: Contrast, title: str) -> Table:
    differences = contrast.pairs.values()
    intervals = listed(list(dict.fromkeys(each.estimate.method for each in differences if each.estimate.method)))
    tests = listed(list(dict.fromkeys(each.p.method for each in differences if each.p.method)))
    footer = f"Method: {listed(list(dict.fromkeys(filter(None, (intervals, tests)))))}." if intervals or tests else ""
    if any(_disagrees(each.estimate, each.p.value, contrast.level) for each in differences):
        footer += (
            " An interval and its test, being different methods, disagree at the margin. The findings go by the test."
        )
    unit = ", points" if contrast.style == "points" else ""
    columns = ["A", "B", f"A − B{unit} ({percent(contrast.level)} CI)", "p"]
    if contrast.adjusted:
        columns.append("p, Holm")
    pairs = list(contrast.pairs)
    if len(pairs) > LISTED_PAIRS:
        pairs = list(filter(contrast.differs, pairs))
        footer += (
            f" Of {len(contrast.pairs):,} pairs, {len(pairs):,} are shown to differ, and up to {LISTED_PAIRS} of "
            "those are listed. The CSV report has every pair."
        )
    return grid_table(title, columns, ((pair, contrast.measures_of(pair)) for pair in pairs[:LISTED_PAIRS]), footer)


def _with_p(contrast: Contrast, pair: Names) -> str:
    p = contrast.deciding[pair].value
    if p is None:
        return contrast.name
    return f"{contrast.name} ({'adjusted ' if contrast.adjusted else ''}{display.p_phrase(p)})"


def pair_sentence(pair: Names, contrasts: list[Contrast]) -> str:
    a, b = pair
    found: dict[Verdict, list[str]] = {verdict: [] for verdict in Verdict}
    for contrast in contrasts:
        if pair in contrast.pairs:
            found[contrast.verdict(pair)].append(_with_p(contrast, pair))
    ways = {Verdict.HIGHER: "higher", Verdict.LOWER: "lower"}
    shown = [f"{way} {listed(found[verdict])}" for verdict, way in ways.items() if found[verdict]]
    clauses = [f"{a} has {' and '.join(shown)} than {b}"] if shown else []
    if names := found[Verdict.NOT_SHOWN]:
        opening = "no difference was shown" if clauses else f"Between {a} and {b} no difference was shown"
        clauses.append(f"{opening} in {listed(names, 'or')}, which does not mean that they are equal")
    if names := found[Verdict.UNTESTED]:
        opening = "they" if clauses else f"{a} and {b}"
        reasons = dict.fromkeys(
            each.deciding[pair].note
            for each in contrasts
            if pair in each.pairs and each.verdict(pair) is Verdict.UNTESTED
        )
        clauses.append(f"{opening} were not tested on {listed(names, 'or')}, since {listed(list(reasons))}")
    return "; ".join(clauses) + "."


def _overall(contrasts: list[Contrast]) -> list[str]:
    """The one test across three or more, on the leading figure."""
    overall = contrasts[0].overall()
    if not overall or (p := overall.result.value) is None:
        return []
    finding = "a difference" if p < 1 - contrasts[0].level else "no difference"
    return [f"Over all of them, {finding} was shown in {contrasts[0].name} ({display.p_phrase(p)})."]


def sentences(title: str, contrasts: list[Contrast]) -> Note:
    pairs = list(dict.fromkeys(pair for contrast in reversed(contrasts) for pair in contrast.pairs))
    opening = _overall(contrasts)
    # What no pair could be tested on is said once, not for each.
    untestable = [each for each in contrasts if all(each.verdict(pair) is Verdict.UNTESTED for pair in each.pairs)]
    closing = []
    if len(pairs) > 1 and 0 < len(untestable) < len(contrasts):
        reasons = dict.fromkeys(p.note for each in untestable for p in each.deciding.values())
        closing = [
            f"None was tested on {listed([each.name for each in untestable], 'or')}, since {listed(list(reasons))}."
        ]
        contrasts = [each for each in contrasts if each not in untestable]
        pairs = [pair for pair in pairs if any(pair in each.pairs for each in contrasts)]
    if len(pairs) <= LISTED_PAIRS:
        return Note(title, "\n".join([*opening, *(pair_sentence(pair, contrasts) for pair in pairs), *closing]))
    differing = [pair for pair in pairs if any(contrast.differs(pair) for contrast in contrasts)]
    untested = sum(
        all(contrast.verdict(pair) is Verdict.UNTESTED for contrast in contrasts if pair in contrast.pairs)
        for pair in pairs
    )
    rest = (
        f"In {len(pairs) - len(differing) - untested:,} of {len(pairs):,} pairs no difference was shown, which does "
        "not mean that they are equal."
    )
    if untested:
        rest += f" {untested:,} could not be tested."
    listed_pairs = (pair_sentence(pair, contrasts) for pair in differing[:LISTED_PAIRS])
    return Note(title, "\n".join([*opening, *listed_pairs, rest, *closing]))
