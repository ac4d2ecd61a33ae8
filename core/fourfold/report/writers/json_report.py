"""The CSV report's figures as strict JSON. The format is in docs/command-line.md."""

import json
import math
from numbers import Integral

from fourfold.analysis.results import Results
from fourfold.report.wording.summary import summary
from fourfold.report.writers.csv_report import rows
from fourfold.version import __version__

FORMAT, VERSION = "fourfold-report", 1


def _number(value: float | None) -> float | str | None:
    """JSON has no infinity, so that is a text. Null is undefined."""
    if value is None or math.isnan(value):
        return None
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    return int(value) if isinstance(value, Integral) else float(value)


def json_bytes(results: Results) -> bytes:
    figures, statements = [], []
    for section, each in rows(results):
        place = {
            "section": section,
            "classifier": each.classifier,
            "group": each.group,
            "key": each.key,
            "name": each.name,
        }
        found = each.result
        if each.style == "text":
            statements.append(place | {"text": found.note})
        else:
            numbers = {"value": _number(found.value), "lower": _number(found.lower), "upper": _number(found.upper)}
            figures.append({**place, **numbers, "method": found.method, "note": found.note})
    document = {
        "format": FORMAT,
        "version": VERSION,
        "fourfold": __version__,
        "summary": summary(results),
        "classifiers": [c.name for c in results.classifiers],
        "figures": figures,
        "statements": statements,
    }
    return (json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n").encode(errors="replace")
