"""Other shapes and sizes of data, through Python, the command line and the window. Needs a display."""

import os
import tempfile
import time
from pathlib import Path

import fourfold
from data import file_of, report_command, table, timed_process
from window import Bench

SHAPES = (
    "plain",
    "ties",
    "rare",
    "sorted",
    "text labels",
    "detection limit",
    "20 classifiers",
    "50 groups",
    "Parquet",
    "Excel",
)
SIZES = (1000, 100_000, 10_000_000)


def _cases():
    for shape in SHAPES:
        # A worksheet ends at about a million rows, and that many make 20 million scores.
        for rows in (*SIZES[:2], 1_000_000) if shape in ("Excel", "20 classifiers") else SIZES:
            yield shape, rows, 20 if shape == "20 classifiers" else 2


def command_line():
    for shape, rows, models in _cases():
        options = ["--group=site"] * (shape == "50 groups")
        seconds, memory, _ = timed_process(report_command(file_of(rows, shape), models, *options))
        print(f"Command line, {shape}, {rows:,}: {seconds:.1f} s, {memory:,.0f} MB")


def python():
    for shape, rows, _ in _cases():
        if shape in SHAPES[:5]:
            frame, start = table(rows, shape), time.perf_counter()
            curve = fourfold.roc(frame["label"], frame["model_0"])
            curve.auc_interval(), curve.average_precision, curve.cutoff()
            print(f"Python, {shape}, {rows:,}: {1000 * (time.perf_counter() - start):.1f} ms")


def window():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        bench = Bench()
        for shape, rows, models in _cases():
            seconds, stall = bench.load(file_of(rows, shape), models)
            drag, tabs, outputs = bench.drag(), bench.tabs(), dict(bench.outputs(Path(folder)))
            print(
                f"Window, {shape}, {rows:,}: open {seconds:.1f} s, drag {drag:.0f} ms, PDF "
                f"{outputs['Export PDF'][0]:.1f} s; "
                f"stalls: opening {stall:.0f} ms, tabs {max(s for _, s in tabs):.0f} ms, "
                f"output {max(s for _, s in outputs.values()):.0f} ms"
            )
        bench.close()


def main():
    command_line()
    python()
    window()
