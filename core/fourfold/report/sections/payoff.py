"""What the calls are worth."""

from fourfold.analysis import payoff
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.results import Results
from fourfold.project.settings import Settings
from fourfold.report.blocks import Block, grid_table
from fourfold.report.sections.distributions import payoff_figure
from fourfold.report.wording import display
from fourfold.sentences import listed


def values(settings: Settings) -> str:
    """As in "TP 90, FN −400, FP −170 and TN 5"."""
    assert settings.payoff
    return listed(
        [f"{cell.upper()} {display.number(value, 'money')}" for cell, value in settings.payoff._asdict().items()]
    )


def finding(c: Classifier) -> str:
    own, everyone, nobody = (display.parts(measures[0].result, "money")[0] for _, measures in payoff.lines(c))
    return (
        f"The payoff of {c.name} was {own}, against {everyone} for calling everyone positive and {nobody} for nobody."
    )


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    lines = [payoff.lines(c)[0] for c in results.classifiers] + payoff.lines(shown[0])[1:]
    footer = f"Each outcome is worth: {values(results.settings)}."
    if any(c.is_tuned for c in results.classifiers):
        footer += " A cut-off that was chosen on these data earns less on new subjects."
    title = f"Payoff{display.at_prevalence(results.settings.prevalence)}"
    table = grid_table(title, ["", "In all", f"Per {results.noun}"], lines, footer)
    return [*(payoff_figure(results, c) for c in shown if c.scored), table]


def brief(results: Results) -> list[Block]:
    return blocks(results, results.classifiers)[0 if len(results.classifiers) == 1 else -1 :]
