"""The CSV report: one row for each figure."""

import csv
import io
from collections.abc import Iterator

from fourfold.report.blocks import Entry, Note, Table, text_entry
from fourfold.report.contents import Report
from fourfold.report.sections import subgroups
from fourfold.report.wording import display
from fourfold.report.wording.notices import notices

COLUMNS = ("section", "classifier", "group", "key", "name", "value", "lower", "upper", "method", "note")


def as_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip()[:1] in tuple("=+-@＝＋－＠") or text[:1] in ("\t", "\r") else text


def _entries(report: Report) -> Iterator[tuple[str, Entry]]:
    analysis = report.analysis
    for section, (_, blocks) in report.parts.items():
        for block in blocks:
            if isinstance(block, Table):
                yield from ((section, entry) for entry in block.entries)
            elif isinstance(block, Note) and section not in ("notices", "settings"):
                yield section, text_entry("text", block.title or "Methods", block.text.replace("\n", " "))
        if section == "subgroups":
            yield from ((section, entry) for c in analysis.classifiers for entry in subgroups.every_metric(c))
    for notice in notices(analysis, analysis.classifiers):
        yield "notices", text_entry("notice", "Notice", notice.text, notice.classifier)
    for key in ("title", "author", "notes"):
        if text := getattr(analysis.project.report, key):
            yield "settings", text_entry(key, key.capitalize(), text)


def csv_text(report: Report) -> str:
    output, seen = io.StringIO(), set()
    writer = csv.writer(output)
    writer.writerow(COLUMNS)
    for section, entry in _entries(report):
        result = entry.result
        # Some figures appear in several tables.
        if (identity := (entry.key, entry.classifier, entry.group, result)) not in seen:
            seen.add(identity)
            numbers = ("" if x is None else display.exact(x) for x in (result.value, result.lower, result.upper))
            texts = map(as_text, (entry.classifier, entry.group, entry.key, entry.name))
            writer.writerow((section, *texts, *numbers, result.method, as_text(result.note)))
    return output.getvalue()


def csv_bytes(report: Report) -> bytes:
    """With the byte-order mark that makes Excel read UTF-8."""
    return csv_text(report).encode("utf-8-sig", "replace")
