"""A first guess at what each column is, for the user to confirm."""

import re
from dataclasses import dataclass

from fourfold.reading.cells import MISSING, key, looks_numeric
from fourfold.reading.table import Table
from fourfold.sample.dataset import MAX_GROUPS, Choices
from fourfold.sample.labels import PLAIN_PAIRS

MOST_SCORES = 5
WORDS = {
    "truth": "truth true actual label class target outcome diagnosis disease status reference gold y condition event",
    "score": "score scores prob proba probability pred prediction predicted p model risk logit marker rating test hat",
    "predicted": "pred prediction predicted call called test result hat index model",
    "count": "count counts n freq frequency subjects",
    "group": "group subgroup sex gender site centre center fold cohort hospital region",
    "id": "id ids idx uid uuid no nr num number row record mrn patientid sampleid subjectid unnamed accession barcode",
    "subject": "index patient subject sample participant case person",
    "background": "age date year time zip phone",
    "positives": "positive positives pos case cases diseased disease patients abnormal",
    "negatives": "negative negatives neg control controls healthy normal",
}


@dataclass(frozen=True)
class _Column:
    name: str
    words: frozenset[str]
    values: list[str]
    distinct: frozenset[str]
    numeric: bool

    def named(self, kind: str) -> bool:
        return not self.words.isdisjoint(WORDS[kind].split())

    @property
    def whole(self) -> bool:
        return all(value.isdecimal() and len(value) < 19 for value in self.distinct)

    @property
    def plain_pair(self) -> bool:
        return any(self.distinct <= positive | negative for positive, negative in PLAIN_PAIRS)

    @property
    def is_id(self) -> bool:
        if not self.whole:
            return "id" in self.words
        numbers = list(map(int, self.values))
        counting = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        only_subject = self.words <= set(WORDS["subject"].split())
        return self.named("id") or (only_subject and len(self.distinct) > 2) or (counting and not self.named("score"))


def _describe(name: str, cells: list[str]) -> _Column:
    keys = {text: key(text) for text in set(cells)}
    values = [keys[text] for text in cells if keys[text] not in MISSING]
    words = frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return _Column(name, words, values, frozenset(values), sum(map(looks_numeric, values)) > 0.7 * len(values))


def propose(table: Table) -> Choices:
    described = (_describe(name, table.sample_column(c)) for c, name in enumerate(table.names))
    columns = [column for column in described if column.values and not column.is_id]

    def truthlike(column: _Column) -> float:
        looks = 2 * (len(column.distinct) == 2) + column.plain_pair
        return looks + 4 * column.named("truth") - 3 * column.named("predicted") - 1.5 * column.named("group")

    few = [c for c in columns if len(c.distinct) <= (6 if c.named("truth") else 2 if c.numeric else 4)]
    if not few:
        pair = [
            next((c.name for c in columns if c.numeric and c.named(kind)), "") for kind in ("positives", "negatives")
        ]
        return Choices(class_columns=(pair[0], pair[1])) if all(pair) and pair[0] != pair[1] else Choices()
    truth = max(few, key=truthlike)
    columns.remove(truth)
    group = next((c for c in columns if c.named("group") and 2 <= len(c.distinct) <= MAX_GROUPS), None)
    columns = [column for column in columns if column is not group]
    predicted = [
        c for c in columns
        if len(c.distinct) <= (2 if c.numeric else 4)
        and (c.named("predicted") or len(columns) == 1 or (not c.numeric and c.distinct >= truth.distinct))
        and (not c.numeric or c.plain_pair or c.distinct <= truth.distinct)
    ]  # fmt: skip
    numeric = [c for c in columns if c.numeric and c not in predicted]
    count = next((c for c in numeric if c.whole and c.words and c.words <= set(WORDS["count"].split())), None)
    count = count if len(numeric) + len(predicted) > 1 else None
    numeric = [c for c in numeric if c is not count]
    measured = [c for c in numeric if len(c.distinct) > 2 and not c.named("background")]
    scores = [c for c in numeric if c.named("score")] or measured or ([] if predicted else numeric)
    return Choices(
        truth.name,
        tuple(column.name for column in scores[:MOST_SCORES]),
        tuple(column.name for column in predicted[:MOST_SCORES]),
        count.name if count else "",
        group.name if group else "",
    )
