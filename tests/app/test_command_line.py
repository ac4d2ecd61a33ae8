"""The commands that need no display."""

import json
import os
import re
import subprocess
import sys

import pytest

from fourfold.samples import WISCONSIN
from shell import arguments_of
from support import CELLS, DATA, near

COUNTS = ("counts", "--tp", 7, "--fn", 3, "--fp", 2, "--tn", 11)
STUDY = ("--truth", "truth", "--score", "score")


def case_arguments(case):
    if "counts" in case:
        return ["counts", *(f"--{cell}={case['counts'][cell]}" for cell in CELLS)]
    arguments = [
        "report",
        DATA / "cases" / case["file"],
        *(f"--{k}={case[k]}" for k in ("truth", "positive", "count", "cutoff") if k in case),
    ]
    arguments += [f"--predicted={column}" for column in case.get("predicted", [])]
    options = ("score", "lower") if case.get("direction") == "lower" else ("score",)
    return [
        *arguments,
        "--resamples=0",
        *(f"--{option}={column}" for column in case.get("scores", []) for option in options),
    ]


@pytest.mark.parametrize("case", json.loads((DATA / "cases/cases.json").read_text()), ids=lambda case: case["name"])
def test_inputs_that_other_tools_get_wrong(command, case):
    run, expected = command(*case_arguments(case), "--csv", "-"), case["expect"]
    if "refusal" in expected:
        assert (run.status, run.out) == (2, "") and all(
            value in run.err for value in re.findall('"(.+?)"', expected["refusal"])
        )
        return
    assert {key: run.value(key) for key in expected["values"]} == {
        key: near(value) for key, value in expected["values"].items()
    }
    assert "notice" not in expected or run.row("notice")["note"]


def test_with_no_output_option_a_table_is_printed(command):
    assert re.search(r"Efficiency +77\.6%", command(*COUNTS).out)


def test_only_a_file_has_the_byte_order_mark(command, tmp_path):
    printed = command(*COUNTS, "--csv", "-").out
    command(*COUNTS, "--csv", tmp_path / "out.csv")
    assert printed.startswith("section,classifier,group,key,name,value,lower,upper,method,note")
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()


@pytest.mark.parametrize(
    "arguments",
    [
        (
            *COUNTS,
            "--tp",
            1,
            "--fn",
            2,
            "--fp",
            3,
            "--tn",
            4,
            "--name",
            "it's",
            "--name=-b",
            "--positive",
            "Ill",
            "--no-reference",
        ),
        ("ratings", "--category", "a:b:1:9", "--category", ":5:2", "--cutoff", "2", "--lower", "rating", "--seed", 4),
        (
            "report",
            "wdbc.csv",
            "--truth",
            "DIAGNOSIS",
            "--positive",
            "malignant",
            "--score",
            "mean_texture",
            "--score",
            "p_logistic",
            "--cutoff",
            "cost:5",
            "--cutoff",
            "chosen:0.3",
            "--prevalence",
            "2%",
            "--partial",
            "sensitivity:90-100%",
            "--level",
            "0.9",
            "--not-probability",
            "p_logistic",
            "--exclude",
            "10.38",
            "--separator",
            ",",
            "--last-row",
            400,
            "--resamples",
            300,
        ),
    ],
    ids=["counts", "ratings", "report"],
)
def test_the_printed_command_and_the_saved_project_reproduce_the_report(command, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(WISCONSIN.parent)
    first = command(*arguments, "--csv", "-", "--save", tmp_path / "work.fourfold")
    assert command(*arguments_of(first.row("command")["note"]), "--csv", "-").out == first.out
    assert command("report", tmp_path / "work.fourfold", "--csv", "-").out == first.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), 'Perhaps: --truth "truth" --score "score"'),
        (("--truth", "truth", "--score", "nope"), 'no column "nope"'),
        ((*STUDY, "--score", "SCORE"), "chosen twice"),
        ((*STUDY, "--positive", "yes"), 'no label "yes"'),
        ((*STUDY, "--lower", "id"), "not one of the score columns"),
        ((*STUDY, "--cutoff", "1", "--cutoff", "2"), "once for each"),
        ((*STUDY, "--lower", "score", "--cutoff", "ppv:0.9"), "The best is 50%"),
        ((*STUDY, "--level", "95"), "--level"),
        ((*STUDY, "--truth", "id"), "takes one value"),
        ((*STUDY, "--interval", "wald"), "wilson"),
        ((*STUDY, "--encoding", "klingon"), "klingon"),
        ((*STUDY, "--thresholds", "no/such/folder.csv"), "cannot be written"),
        ((*STUDY, "--thresholds", "study.csv"), "results come from"),
    ],
)
def test_a_refusal_is_one_message_and_writes_nothing(command, study, monkeypatch, options, cause):
    monkeypatch.chdir(study.parent)
    before = study.read_text()
    run = command("report", study, *options, "--csv", "out.csv")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1) and cause in run.err
    assert [path.read_text() for path in study.parent.iterdir()] == [before]


def test_a_saved_project_still_protects_its_data_file(command, study):
    command("report", study, *STUDY, "--save", project := study.with_suffix(".fourfold"))
    study.write_text(study.read_text() + "j,1,5\n")
    assert command("report", project, "--csv", study).status == 2
    assert command("report", project, "--level", "0.9", "--save", project).status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_a_pdf_is_written_and_the_window_says_why_not(tmp_path):
    environment = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    program = [sys.executable, "-c", "import sys; from fourfold_app.main import main; sys.exit(main())"]
    subprocess.run([*program, *map(str, COUNTS), "--pdf", tmp_path / "out.pdf"], env=environment, check=True)
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    assert "no display" in subprocess.run(program, env=environment, capture_output=True, text=True).stderr


def test_a_missing_system_library_is_named(command, monkeypatch):
    def lacking():
        raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")

    monkeypatch.setattr("PySide6.QtWidgets.QApplication.instance", lambda: None)
    monkeypatch.setattr("fourfold_app.startup._check_display", lacking)
    assert "apt install libxcb-cursor0" in command().err


def test_sections_that_are_left_out_are_not_worked_out_unless_they_are_needed(command, monkeypatch):
    arguments = "report", DATA / "runs" / "cohort.csv", "--truth=y", "--score=a", "--score=b", "--omit=compare"
    assert command(*arguments, "--csv=-").value("auc_difference")
    assert command(*arguments, "--require=auc_difference>-1").status == 0
    whole = command(*arguments, "--require=auc>0").out
    monkeypatch.setattr("fourfold.analysis.curves.paired_areas", None)
    printed = command(*arguments).out
    assert "Differences in" not in printed and printed.partition("\nMetrics\n")[2][:3000] in whole


def test_the_program_reads_every_format_without_pandas(tmp_path):
    script = """
import sys
from fourfold_app.main import main
for file in sys.argv[1:]:
    sys.argv[1:] = "report", file, "--truth=truth", "--score=score", "--group=site", "--thresholds=t.csv"
    assert main() == 0
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, *(DATA / "formats").iterdir()], cwd=tmp_path, check=True)


def test_a_missed_requirement_sets_the_exit_code_when_the_reader_has_gone(command, monkeypatch):
    def broken():
        raise BrokenPipeError

    monkeypatch.setattr("fourfold_app.cli.run.report_text", lambda _: broken())
    monkeypatch.setattr("fourfold_app.cli.run.give_up_output", lambda: None)
    assert [command(*COUNTS, f"--require=sensitivity>{bound}").status for bound in (0.1, 0.99)] == [0, 1]
