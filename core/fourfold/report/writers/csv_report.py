"""The CSV report: one row for each figure."""

import csv
import io
from collections.abc import Iterator

from fourfold.analysis.measure import Measure, stated
from fourfold.analysis.requirements import judged
from fourfold.analysis.results import Results
from fourfold.analysis.topics import TOPICS
from fourfold.report.blocks import Note
from fourfold.report.contents import SECTIONS
from fourfold.report.sections import provenance
from fourfold.report.wording.methods import methods
from fourfold.report.wording.notices import notices
from fourfold.sentences import exact

FORMULA_STARTS = "=+-@＝＋－＠"
COLUMNS = ("section", "classifier", "group", "key", "name", "value", "lower", "upper", "method", "note")


def as_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip()[:1] in tuple(FORMULA_STARTS) or text[:1] in ("\t", "\r") else text


def rows(results: Results) -> Iterator[tuple[str, Measure]]:
    """Every figure and statement, each with its section."""
    for verdict in judged(results):
        yield "requirements", verdict.as_measure()
    for key, topic in TOPICS.items():
        if topic.applies(results):
            for measure in (*topic.measures(results), *SECTIONS[key].statements(results)):
                yield key, measure
    for notice in notices(results, results.classifiers):
        yield "notices", stated("notice", "Notice", notice.text, notice.classifier)
    yield "methods", Note("Methods", methods(results)).statement()
    for measure in provenance.statements(results):
        yield "settings", measure


def csv_text(results: Results) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(COLUMNS)
    for section, measure in rows(results):
        result = measure.result
        numbers = ("" if x is None else exact(x) for x in (result.value, result.lower, result.upper))
        texts = map(as_text, (measure.classifier, measure.group, measure.key, measure.name))
        writer.writerow((section, *texts, *numbers, result.method, as_text(result.note)))
    return output.getvalue()


def csv_bytes(results: Results) -> bytes:
    """With the byte-order mark that makes Excel read UTF-8."""
    return csv_text(results).encode("utf-8-sig", "replace")
