"""What each figure means, with the user's numbers in its formula."""

from string import Formatter

from fourfold.analysis.classifier import Classifier
from fourfold.analysis.terms import ALL_METRICS, METRICS, OTHER_FIGURES, Term
from fourfold.report.wording import display
from fourfold.sentences import amount


def explain(c: Classifier, key: str) -> Term:
    if key not in ALL_METRICS:
        return OTHER_FIGURES[key]
    metric = ALL_METRICS[key]
    names, values = {}, {}
    for _, field, _, _ in Formatter().parse(metric.written):
        if field in METRICS:
            names[field] = field.upper() if len(field) == 3 else field
            values[field] = display.parts(c.evaluation[field], "percent")[0]
        elif field:
            names[field], values[field] = field, amount(getattr(c.counts, field.lower()))
    value = display.parts(c.evaluation[key], metric.style)[0]
    formula = f"{metric.written.format_map(names)} = {metric.written.format_map(values)} = {value}"
    return Term(metric.name, metric.other_names, metric.meaning, metric.caveat, metric.style, formula)
