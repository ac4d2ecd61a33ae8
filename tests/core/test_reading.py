"""Files as people save them."""

import csv
import io
import math
import random
import zipfile
from itertools import accumulate

import numpy as np
import openpyxl
import pandas as pd
import pytest

from fourfold import InputError
from fourfold.project.origin import Layout
from fourfold.reading.formats import open_frame
from fourfold.reading.source import DataFile
from fourfold.reading.text_file import text_blocks
from support import DATA, classes, groups_of, project_of, read, rows_of, sample_of


def scores_of(*cells, separator="\t", **options):
    """The scores in a column of these cells, in order. The last row is the only negative."""
    lines = [f"{int(row < len(cells) - 1)}{separator}{cell}" for row, cell in enumerate(cells)]
    return read("\n".join([f"truth{separator}score", *lines]), **options).scores[0].tolist()


@pytest.mark.parametrize("path", sorted((DATA / "formats").iterdir()), ids=lambda path: path.name)
def test_every_format_gives_the_same_rows(path):
    project = project_of(path, group="site")
    assert classes(read(path)) == ([9.5, 7.25, 6.5, 3.5], [7, 4.5, 2.5, 1.5, 0.5])
    assert (groups_of(project).names, np.diff(project.frame.rows).tolist()) == (("Köln", "Malmö"), [1] * 8)


@pytest.mark.parametrize("seed", range(150))
def test_random_tables_in_random_dialects_read_back(seed, monkeypatch):
    generator = np.random.default_rng(seed)

    def pick(*options):
        return options[generator.integers(len(options))]

    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", pick(50, 300, 1 << 22))
    rows, separator, decimal = int(generator.integers(6, 60)), pick(",", ";", "\t", "|"), pick(".", ",")
    truth = generator.permutation(np.arange(rows) % 2)
    scores = generator.normal(size=rows) * 10.0 ** generator.integers(-8, 8)
    labels, notes = (
        pick(("0", "1"), ("no", "yes"), ("Bénin", "Malin"), ("None", "Some")),
        ("", "ok", "a, b; c", 'say "hi"', "two\nlines", "Zoë"),
    )
    columns = {
        "truth": [labels[t] for t in truth],
        "score": [repr(x).replace(".", decimal) for x in scores.tolist()],
        "note": [pick(*notes) for _ in truth],
    }
    order = generator.permutation(list(columns)).tolist()
    table = [
        [pick(name, f" {name} ", name.upper()) for name in order],
        *zip(*(columns[name] for name in order), strict=True),
    ]
    for _ in range(pick(0, 0, 3)):
        table.insert(generator.integers(1, len(table) + 1), pick([], [""] * 3))
    end, output = pick("\n", "\r\n", "\r"), io.StringIO()
    output.write(pick("", "", f"sep={separator}{end}", f"Study results{end}{end}"))
    for row in table:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL if seed % 3 == 0 else csv.QUOTE_MINIMAL).writerow(
            row
        )
        output.write(line.getvalue().removesuffix("\r\n") + end)
    data = read(output.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")), positive=(labels[1],))
    assert classes(data) == (scores[truth == 1].tolist(), scores[truth == 0].tolist())
    assert (data.classes, data.rows_left_out) == (labels[::-1], 0)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("1,234.5", "1,234", "12"), [1234.5, 1234, 12]),
        (("1.234,5", "1.234", "12"), [1234.5, 1234, 12]),
        (("1 234,5", "1\u00a0000", "0,618"), [1234.5, 1000, 0.618]),
        (("45.3%", "7 %", "0.1%"), [0.453, 0.07, 0.001]),
        (("'0.5", "−2", " 3e2 ", "+4", "１２"), [0.5, -2, 300, 4, 12]),
        (("Inf", "-inf", "1"), [math.inf, -math.inf, 1]),
        ((">90", "90", "<1", "1"), [math.nextafter(90, 99), 90, math.nextafter(1, 0), 1]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert scores_of(*cells) == expected


def test_a_number_that_reads_two_ways_is_asked_about():
    with pytest.raises(InputError, match=r'Row 2, column "score": "1,234" can be read two ways'):
        scores_of("1,234", "5,678")
    with pytest.raises(InputError, match="two ways"):
        scores_of("1.234", "987", separator=";")
    with pytest.raises(InputError, match="two ways"):
        scores_of("1.652", "692")
    assert scores_of("1.652", "12.250", separator=",") == [1.652, 12.25]
    assert scores_of("1.652", "12.25", "3") == [1.652, 12.25, 3]
    assert scores_of("1,234", "5,678", decimal="comma") == [1.234, 5.678]
    assert scores_of("1,234", "5,678", decimal="point") == [1234, 5678]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("truth,score\n1,2\n0,1\n1,high\n0,3\n", r'Row 4, column "score": "high" is not a number'),
        ("truth;score\n1;2,5\n0;1,5\n1;3.5\n", r"Row 4.*different decimal mark"),
        ("truth,score\n1,50%\n0,40\n", "percentage"),
        ("truth,score\n1,<5\n0,3\n1,9\n", r'Row 2.*"<5" cannot be ranked'),
        ("id,truth,score\na,1,2\nb,0,1\nTotal,1,3\n", r'Row 4 looks like a summary.*--last-row "3"'),
        ("truth,score,x\n1,2,a\n0,1\n1,3,b\n", r'Row 3 .* ends before column "x"'),
        ("truth,score\n1,0,6\n0,0,2\n1,0,7\n", r"Row 2 has 3 field"),
        ('truth,score,x\n1,2,a\n0,1,"b\n1,3,c\n0,0,d\n', r"Row 3 has a quotation mark"),
        ('truth,score,x\n1,2,"a"\n0,1,"b\n1,3,"c"\n0,0,"d"\n', r"Row 3 has a quotation mark"),
        ("truth,score,score\n1,2,3\n0,1,4\n", r'"score \(1\)", "score \(2\)"'),
        ("truth,score\ncase,2\ncontrol,1\n", "Say which label"),
        ("truth,score\n1,2\n0,1\n2,3\n1,1\n", r'also has "2" \(first in row 4\)'),
        ("truth,score\n1,2\n2,1\n", "Say which label"),
        ("truth,score\n1,2\n0,\n", "no negatives after leaving out 1 row"),
        ("truth,score\n", "no rows"),
        ("", "empty"),
        (" \n\n", "no rows"),
        (bytes(range(256)) * 4, "not a table"),
        (b"\x1f\x8b\x08\x00", "cut short"),
        ((DATA / "formats/book.xlsx").read_bytes()[:2000], "damaged"),
        ((DATA / "formats/book.xls").read_bytes()[:2000], "damaged"),
        ((DATA / "formats/table.parquet").read_bytes()[:900], "damaged"),
    ],
    ids=range(22),
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_fault_deep_in_a_file_is_named_by_its_row(monkeypatch):
    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", 1000)
    rows = ["truth,score", *(f"{n % 2},{n}.5" for n in range(3000))]
    for fault, cause in (("1,oops", '"oops" is not a number'), ("1,2,3", "has 3 field"), ("1", "has 1 field")):
        with pytest.raises(InputError, match=f"Row 2,501.*{cause}"):
            read("\n".join([*rows[:2500], fault, *rows[2500:]]))


def test_the_layout_can_be_overridden():
    text = "notes\ntruth score\n1 2\n0 1\nTotal 3\n"
    assert classes(read(text, Layout(separator=" ", header_row=2, last_row=4))) == ([2], [1])
    assert classes(read("1,0.9\n0,0.2\n1,0.4\n", truth="Column 1", scores=("column 2",))) == ([0.9, 0.4], [0.2])
    russian = read("truth,score\nда,2\nнет,1\n".encode("cp1251"), Layout(encoding="cp1251"), positive=("да",))
    assert russian.classes == ("да", "нет")


def test_a_stray_first_row_is_not_taken_for_the_header():
    with pytest.raises(InputError, match=r'"truth" also has "uncertain" \(first in row 2\)'):
        read("id,truth,score\nP0,uncertain,haemolysed\nP1,1,3\nP2,0,1\nP3,1,4\n")
    assert classes(read("# truth score\n1.0e+00 2.5e+00\n0.0e+00 1.5e+00\n")) == ([2.5], [1.5])


def test_labels_that_look_like_numbers_keep_their_spelling():
    project = project_of("truth,score,g\nTRUE,1,007\nFALSE,2,7\nTRUE,3,1.10\nFALSE,4,1.1\n", group="g")
    assert (sample_of(project).classes, sorted(groups_of(project).names)) == (
        ("TRUE", "FALSE"),
        ["007", "1.1", "1.10", "7"],
    )


def test_summaries_under_the_data_are_refused():
    with pytest.raises(InputError, match="Row 6 looks like a summary"):
        read("id,truth,score\na,1,3\nb,0,1\nc,1,2\n\nMin,0,1\nMax,1,3\n")
    with pytest.raises(InputError, match=r'"a 7".*looks like the mean'):
        read("a,b\n3,1\n4,2\n5,1\n7,2\n,\n4.75,1.5\n", class_columns=("a", "b"))


def test_a_code_that_no_row_holds_is_noticed():
    assert 'holding "999"' in read("truth,score\n1,3\n0,1\n", exclude="999").notices[-1]


def test_single_precision_parquet_reads_as_its_csv_does(tmp_path):
    pd.DataFrame({"truth": [1, 0], "score": np.float32([0.7, 0.1])}).to_parquet(path := tmp_path / "t.parquet")
    assert classes(read(path)) == ([0.7], [0.1])


def test_r_row_names_do_not_shift_the_columns():
    assert classes(read('"truth" "score"\n"1" 1 0.5\n"2" 0 0.25\n"3" 1 0.75\n')) == ([0.5, 0.75], [0.25])


def test_rows_are_accounted_for_by_reason_and_class():
    text = "truth,score\n1,5\n0,1\n1,\n0,9999\n,3\nunsure,4\n\n0,NA\n"
    data = read(text, exclude=("unsure", "9999"))
    assert [(x.reason, *x.by_class, x.where) for x in data.left_out] == [
        ('"truth" is "unsure"', 0, 0, 1, "row 7"),
        ('"truth" is missing', 0, 0, 1, "row 6"),
        ('"score" holds a value named as missing', 0, 1, 0, "row 5"),
        ('"score" is missing', 1, 1, 0, "rows 4, 9"),
    ]


def test_a_left_out_label_does_not_take_equal_scores_with_it():
    text = "truth,score\n1,3\n1,2\n0,1\n2,3\n"
    with pytest.raises(InputError, match="truth=2"):
        read(text, exclude=("2",))
    assert classes(read(text, exclude=("truth=2",))) == ([3, 2], [1])


def test_predicted_labels_may_be_spelled_differently():
    text = "truth,call,flag\nsick,M,1\nwell,B,0\nsick,B,0\n"
    data = read(text, predicted=("call", "flag"), positive=("sick", "M"))
    assert classes(data, 0) == classes(data, 1) == ([1, 0], [0])
    with pytest.raises(InputError, match='"flag"'):
        read("truth,flag\nyes,1\nno,0\n", predicted=("flag",), positive=("no",))


def test_one_column_for_each_class():
    data = read("cases,controls\n3,1\n4,<0.5\n5,\n", class_columns=("cases", "controls"))
    assert classes(data) == ([3, 4, 5], [1, math.nextafter(0.5, 0)])


def test_a_workbook_has_sheets_and_need_not_start_at_its_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for name, top in (("First", 9), ("Second", 7)):
        sheet = book.create_sheet(name)
        for r, row in enumerate([("truth", "score"), (True, top), (False, "1,5")], 3):
            for c, value in enumerate(row, 2):
                sheet.cell(r, c, value)
    book.save(path := tmp_path / "book.xlsx")
    assert (classes(read(path)), rows_of(path)) == (([9], [1.5]), [4, 5])
    assert classes(read(path, Layout(sheet="second"))) == ([7], [1.5])
    with pytest.raises(InputError, match='"First", "Second"'):
        read(path, Layout(sheet="Third"))


def test_parquet_types_become_labels_and_numbers(tmp_path):
    frame = pd.DataFrame(
        {"truth": pd.array([True, None, False, True]), "score": pd.array([3, 2, 1, None]), "tags": [[1]] * 4}
    )
    frame.to_parquet(path := tmp_path / "t.parquet")
    assert (classes(read(path)), read(path).rows_left_out) == (([3], [1]), 2)


def test_limits_are_refused(tmp_path, monkeypatch):
    for module in ("frame", "text"):
        monkeypatch.setattr(f"fourfold.reading.{module}.MAX_ROWS", 10)
    with pytest.raises(InputError, match="more than 10 rows"):
        read("truth,score\n" + "1,2\n0,1\n" * 6)
    monkeypatch.setattr("fourfold.reading.sheet_markup.MAX_UNPACKED", 10**6)
    with zipfile.ZipFile(path := tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2 * 10**6)
    with pytest.raises(InputError, match="unpacks"):
        read(path)


def test_a_stray_far_cell_is_refused_before_it_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(path := tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="XFD1000000"):
        read(path)


def test_thousands_of_columns():
    names = ["truth", *(f"gene{n}" for n in range(20_000))]
    text = "\n".join([",".join(names), *(",".join([str(r % 2), *[f"{r}.5"] * 20_000]) for r in range(4))])
    assert classes(read(text, scores=("gene19999",))) == ([1.5, 3.5], [0.5, 2.5])


@pytest.mark.parametrize("seed", range(30))
def test_blocks_of_text_are_whole_rows_however_the_bytes_fall(seed):
    pick = random.Random(seed)
    cells = ["1", "abc", "é", "東京", '"two\nlines"', '"a ""quote"""', "", "x" * 40]
    rows = [",".join(pick.choices(cells, [9, 9, 1, 1, 1, 1, 1, 1], k=3)) + "\n" for _ in range(200)]
    encoding = pick.choice(["utf-8", "utf-8-sig", "utf-16"])
    content = "".join(rows).replace("\n", pick.choice(["\n", "\r\n", "\r"])).encode(encoding)
    blocks = list(text_blocks(DataFile("a.csv", content=content), encoding, pick.randint(5, 90)))
    assert b"".join(blocks).decode() == "".join(rows) and len(blocks) > 10
    assert set(accumulate(map(len, blocks))) <= set(accumulate(len(row.encode()) for row in rows))


def test_longer_labels_far_down_a_column_of_letters_keep_their_spelling(tmp_path, monkeypatch):
    monkeypatch.setattr("fourfold.reading.text.BLOCK_SIZE", 500)
    sites = ["A", "B"] * 2000 + ["NA", "A"] * 200 + ["é", "AB", ""] * 200 + ["B"] * 2000
    (path := tmp_path / "sites.csv").write_text("site,n\n" + "".join(f"{site},1\n" for site in sites), encoding="utf-8")
    assert open_frame(DataFile.at(path)).cells("site").texts(range(len(sites))) == sites
