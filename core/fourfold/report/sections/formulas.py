"""A combined marker's formula, its odds ratios, and what each column adds."""

from fourfold.analysis import formulas
from fourfold.analysis.classifier import Classifier
from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.results import Results
from fourfold.report.blocks import Block, Note, Row, Table
from fourfold.report.wording import display
from fourfold.sentences import listed, percent


def formula(c: Classifier) -> str:
    (_, (intercept,)), *terms = formulas.lines(c)
    constant = intercept.result.value or 0
    text = f"{'−' if constant < 0 else ''}{abs(constant):.6g}"
    for name, (coefficient, *_) in terms:
        value = coefficient.result.value or 0
        text += f" {'−' if value < 0 else '+'} {abs(value):.6g} × {f'({name})' if ' = ' in name else name}"
    return f"{c.name} = 1 / (1 + exp(−L)), where L = {text}"


def how_judged(c: Classifier) -> str:
    model = formulas.model_of(c)
    assert model
    return f"by {model.folds}-fold cross-validation" if model.folds else "on the validation rows"


def _findings(c: Classifier) -> str:
    model = formulas.model_of(c)
    assert model
    apparent = display.parts(formulas.apparent_auc(c, model).result, "index")[0]
    said = [
        f"Its AUC is {display.with_interval(c.auc, 'index')} {how_judged(c)}, and {apparent} on the rows that it was "
        "fitted to."
    ]
    tested = {column: p.value < 1 - c.settings.level for column, p in model.added.items() if p.value is not None}
    if adding := [column for column, adds in tested.items() if adds]:
        said.append(f"{listed(adding)} {'each add' if len(adding) > 1 else 'adds'} to the other columns.")
    if idle := [column for column, adds in tested.items() if not adds]:
        said.append(f"{listed(idle)} {'were' if len(idle) > 1 else 'was'} not shown to add anything.")
    return " ".join(said)


def _table(c: Classifier) -> Table:
    level, rows = percent(c.settings.level), []
    for name, measures in formulas.lines(c):
        cells = [display.with_interval(each.result, each.style) for each in measures]
        rows.append(Row((name, *cells, *[""] * (3 - len(cells)))))
    columns = ("Term", f"Coefficient ({level} CI)", f"Odds ratio ({level} CI)", "p, adds nothing")
    last = measures[-1].result
    test = last.method or f"none, since {last.note}"
    footer = f"An odds ratio is for one unit, with the other terms held fixed. Test: {test}."
    return Table(f"Terms of {c.name}", columns, "lrrr", tuple(rows), footer)


def blocks(results: Results, shown: tuple[Classifier, ...]) -> list[Block]:
    """Every formula, whichever classifier is in focus."""
    found: list[Block] = []
    for c in filter(formulas.model_of, results.classifiers):
        found += [Note(f"Formula of {c.name}", f"{formula(c)}\n{_findings(c)}"), _table(c)]
    return found


def statements(results: Results) -> list[Measure]:
    return [stated("formula", "Formula", formula(c), c.name) for c in filter(formulas.model_of, results.classifiers)]
