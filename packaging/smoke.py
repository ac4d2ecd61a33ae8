"""The test of a frozen program: run from another folder, with no Python within reach."""

import csv
import io
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The same nine subjects in every format. 17 of the 20 positive-negative pairs are in the right order.
FORMATS = sorted((Path(__file__).resolve().parents[1] / "tests" / "data" / "formats").iterdir())
AUC = 17 / 20
Starts = dict[str, bytes | tuple[bytes, ...]]
"""How a file of each kind begins."""


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"The smoke test failed: {what}")


def smoke_test(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "VIRTUAL_ENV"))}
        environment["PATH"] = name
        if sys.platform == "linux" and not environment.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            print("There is no display, so the window is tested offscreen.")
            environment["QT_QPA_PLATFORM"] = "offscreen"

        def run(*arguments: str) -> str:
            done = subprocess.run([program, *arguments], cwd=folder, env=environment, capture_output=True, timeout=300)
            _require(done.returncode == 0, f"{' '.join(arguments)}\n{done.stderr.decode(errors='replace')}")
            return done.stdout.decode()

        def has_auc(*arguments: str) -> bool:
            rows = csv.DictReader(io.StringIO(run("report", *arguments, "--csv", "-")))
            return math.isclose(next(float(row["value"]) for row in rows if row["key"] == "auc"), AUC)

        files = [Path(shutil.copy(file, folder)).name for file in FORMATS]
        columns = ("--truth", "truth", "--score", "score", "--score", "risk", "--group", "site")
        for file in files:
            _require(has_auc(file, *columns), f"the AUC of {file} is wrong")
        run("report", files[0], *columns, "--pdf", "out.pdf", "--thresholds", "out.csv", "--save", "out.fourfold")
        _require((folder / "out.pdf").read_bytes().startswith(b"%PDF"), "no PDF was written")
        outputs: Starts = {"docx": b"PK", "html": b"<!", "markdown": b"# ", "json": b"{"}
        figures: Starts = {"png": b"\x89PNG", "tiff": (b"II", b"MM"), "svg": b"<?xml"}
        options = [f"--{kind}=out.{kind}" for kind in outputs] + [f"--figure=roc=out.{kind}" for kind in figures]
        run("report", "out.fourfold", "--complete", *options)
        for kind, start in (outputs | figures).items():
            _require((folder / f"out.{kind}").read_bytes().startswith(start), f"the {kind} file is wrong")
        _require(has_auc("out.fourfold"), "the saved project gives another AUC")
        _require("All checks passed" in run("check", *files), "the window's own check did not finish")
