"""Files that could give a confident wrong figure, and ordinary ones that could be refused."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from odf import opendocument, table, text

from fourfold import InputError
from support import DATA, classes, frame_of, groups_of, project_of, read, rows_of

BODY = "p1,1,7.5\np2,0,1.5\np3,1,6.5\np4,0,2.5\n"
PLAIN = ([7.5, 6.5], [1.5, 2.5])


def workbook(path, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save(path := path / "book.xlsx")
    return path


@pytest.mark.parametrize(
    "content",
    [
        "id,truth,score\nstring,discrete,continuous\nmeta,class,\n" + BODY,
        "Study of markers\nDate:,2024-05-01\nSubjects,4,all adults\n\nid,truth,score\n" + BODY,
        ",,Markers\nid,truth,score\n" + BODY,
        "id,truth,Markers,\n,,score,other\n" + BODY.replace("\n", ",3\n"),
        "id,truth,score\n" + BODY + "\nSource: the laboratory, 2024\n*in mg/L,,\n",
        "id,truth,score\n" + BODY[:18] + "\ufeffid,truth,score\n" + BODY[18:],
        "id,truth,score\n" + BODY.replace("p4", "Max"),
        "id,truth,score\n" + BODY.replace("p3", "Min") + "p5,1,.\n",
        gzip.compress(("id,truth,score\n" + BODY).encode()),
    ],
    ids=range(9),
)
def test_rows_at_the_edges_that_fit_no_column_are_not_data(content):
    assert classes(read(content)) == PLAIN


def test_skipped_rows_are_named():
    notices = read("id,truth,score\n,0/1,mg/L\n" + BODY + "Checked twice\n").notices
    assert 'from row 2, "0/1 mg/L"' in notices[0] and 'from row 7, "Checked twice"' in notices[1]


@pytest.mark.parametrize("first", ["1,7.5,haemolysed", "1,7,haemolysed", "1,Undetermined,ok"])
def test_a_headerless_file_keeps_its_first_subject(first):
    assert rows_of(f"{first}\n0,1,ok\n1,6,ok\n0,Undetermined,ok\n1,8,ok\n0,2,ok\n") == [1, 2, 3, 4, 5, 6]


def test_a_header_repeated_deep_in_a_file_is_no_subject(monkeypatch):
    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", 200)
    fold = "truth,score\n" + "".join(f"{n % 2},{n}.5\n" for n in range(100))
    assert read(fold * 3 + ",\n" + fold).rows == 400


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_thousands_that_come_late_are_asked_about(separator, monkeypatch):
    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", 2000)
    scores = [*range(100, 999), *range(100, 999), "1.500", "2.250", *range(100, 999)]
    content = "truth,score,dose\n" + "".join(f"{n % 2},{score},0.25\n" for n, score in enumerate(scores))
    with pytest.raises(InputError, match=r'"1.500" can be read two ways. It is 1.500: --decimal "point". It is 1500'):
        read(content.replace(",", separator))
    assert np.nanmax(read(content.replace(",", separator), decimal="comma").scores[0]) == 2250


def test_thousands_as_text_in_a_workbook_are_asked_about(tmp_path):
    path = workbook(tmp_path, [("truth", "score"), (1, "1.500"), (0, 920), (0, 850.5)])
    with pytest.raises(InputError, match="two ways"):
        read(path)
    assert classes(read(path, decimal="comma")) == ([1500], [920, 850.5])


def test_a_merged_header_in_two_rows_names_its_columns(tmp_path):
    rows = [(None,), (None, "id", "truth", "CRP", None, "PCT"), (None, None, None, "pre", "post", "pre", "post")]
    rows += [(None, f"p{n}", n % 2, n + 0.5, n + 1.5, n + 2.5, n + 3.5) for n in range(4)]
    frame = frame_of(workbook(tmp_path, rows, "B2:B3", "C2:C3", "D2:E2", "F2:G2"))
    assert frame.names == ("id", "truth", "CRP pre", "CRP post", "PCT pre", "PCT post")
    assert frame.head("PCT post") == ["3.5", "4.5", "5.5", "6.5"]


def test_merged_and_hidden_rows_of_an_open_document(tmp_path):
    sheet = table.Table(name="Data")
    for cells in [("truth", "score"), ("yes", "7.5"), (None, "6.5"), ("no", "1.5"), (None, "2.5")]:
        sheet.addElement(row := table.TableRow(visibility="collapse" if cells[1] == "2.5" else "visible"))
        for value in cells:
            spans = {"numberrowsspanned": 2} if value in ("yes", "no") else {}
            row.addElement(cell := table.TableCell(valuetype="string", **spans) if value else table.CoveredTableCell())
            if value:
                cell.addElement(text.P(text=value))
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(path := tmp_path / "book.ods")
    assert classes(read(path)) == PLAIN and "1 hidden row" in read(path).notices[0]


@pytest.mark.parametrize("closing", ["24.1,12.3", "4.82,2.46", "4.8,2.5\n1.1,0.9"])
def test_a_sum_or_mean_right_under_two_class_columns_is_asked_about(closing):
    content = "a,b\n3.1,1.2\n4.4,2.9\n5.2,3.3\n6.1,1.8\n5.3,3.1\n"
    assert read(content, class_columns=("a", "b")).rows == 10
    with pytest.raises(InputError, match=r'"a 7".*looks like the (sum|mean)'):
        read(content + closing, class_columns=("a", "b"))


@pytest.mark.parametrize(
    ("scores", "code"),
    [
        ([81, 140, 95, 120, 101], -99),
        ([0.2, 3000, 41, 7, 900], 9999),
        ([3, 40, 12, 7, -98], -99),
        ([1, 2, 3, 4, 5] * 5, 9),
        ([0.1, 0.35, 0.8, 0.6] * 6, -1),
    ],
)
def test_a_code_far_from_the_scores_is_asked_about(scores, code):
    content = "truth,score\n" + "".join(f"{n % 2},{score}\n" for n, score in enumerate([code, *scores]))
    with pytest.raises(InputError, match=r"far from the other scores.*--exclude.*--keep"):
        read(content)
    assert read(content, keep=[str(code), "-98"]).rows == read(content, exclude=str(code), keep="-98").rows + 1


@pytest.mark.parametrize("scores", [[60, 72, 85, 95, 99], [-1, 0, 1] * 9, [-9, -4, 0, 3, 8] * 5, list(range(10)) * 3])
def test_a_score_that_only_looks_like_a_code_is_a_score(scores):
    assert read("truth,score\n" + "".join(f"{n % 2},{score}\n" for n, score in enumerate(scores))).rows == len(scores)


def test_a_typo_joins_its_word_but_a_third_class_is_never_pooled_unasked():
    assert read("truth,score\nYes,3\nYes,3\nNo,1\nYse,2\n", positive="Yse").classes == ("Yes or Yse", "No")
    for labels, named in ((["1", "0", "2"], "2"), (["positive", "negative", "neutral"], "neutral")):
        with pytest.raises(InputError, match="also has"):
            read("truth,score\n" + "".join(f"{label},{n}\n" for n, label in enumerate(labels)), positive=named)


def test_an_accent_that_comes_late_is_read_and_shown():
    content = "truth,score,site\n" + "1,2.5,Bonn\n0,1.5,Bonn\n" * 60_000 + "0,3.5,Köln\n"
    project = project_of(content.encode("cp1252"), group="site")
    assert groups_of(project).names == ("Bonn", "Köln")
    assert project.frame.origin.notices == ('The text is read as cp1252, which gives "Köln".',)


def test_frequencies_are_left_out_as_subjects(command, tmp_path):
    (path := tmp_path / "t.csv").write_text("truth,score,n\n1,3,5\n0,1,7\n1,,40\n")
    run = command("report", path, "--truth=truth", "--score=score", "--count=n", "--csv=-")
    assert "40 subjects in 1 row left out" in run.text("notices") and run.value("n_excluded_subjects") == 40


@pytest.mark.parametrize("name", ["write_sav", "write_dta", "write_xport"])
def test_other_programs_files_give_their_numbers_and_labels(tmp_path, name):
    frame = pd.DataFrame({"truth": [1.0, 2, 1, 2, 1], "score": [7.5, 1.5, 6.5, 2.5, None]})
    labelled = {} if name == "write_xport" else {"variable_value_labels": {"truth": {1: "ill", 2: "well"}}}
    getattr(pyreadstat, name)(frame, path := tmp_path / "data", **labelled)
    assert classes(read(path, positive="ill" if labelled else "1")) == PLAIN
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged|no rows"):  # noqa: RUF043
        read(path)


def test_a_declared_missing_value_is_accounted_for_as_such():
    (entry,) = read(DATA / "runs" / "small.sav", truth="y", positive="ill", scores="a").left_out
    assert (entry.reason, entry.rows) == ('"a" is declared missing', 1)
