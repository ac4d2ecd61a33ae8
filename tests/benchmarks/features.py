"""Each study design and decision, through the command line, Python and the window. Needs a display."""

import os
import tempfile
import time

import fourfold
from data import file_of, report_command, table, timed_process
from fourfold.options import project_from
from window import Bench

SIZES = (1000, 100_000, 10_000_000)
FEATURES = {
    "None of these": {},
    "Subjects": {"subject": "id"},
    "Each subject once": {"subject": "id", "per-subject": "highest"},
    "Weights": {"weight": "weight"},
    "Validation": {"validate": "part=test"},
    "Folds": {"fold": "fold"},
    "A combined marker": {"combine": "both=model_0+model_1"},
    "Zones, payoff and a requirement": {
        "rule-out": "sensitivity:0.95",
        "rule-in": "specificity:0.95",
        "payoff": "1,-4,-1,0",
        "require": "auc>0.5",
    },
}


def _flags(options):
    return [f"--{name}={value}" for name, value in options.items()]


def command_line():
    for name, options in FEATURES.items():
        runs = [timed_process(report_command(file_of(rows, "designs"), 2, *_flags(options))) for rows in SIZES]
        print(f"Command line, {name}: {' / '.join(f'{run[0]:.1f}' for run in runs)} s, {runs[-1][1]:,.0f} MB")
    five = "--combine=all=" + "+".join(f"model_{m}" for m in range(5))
    seconds = timed_process(report_command(file_of(1_000_000, "5 markers"), 0, five))[0]
    print(f"Command line, five markers combined on a million rows: {seconds:.1f} s (goal 3)")
    for kind in ("pdf", "docx", "html", "markdown", "json"):
        with tempfile.TemporaryDirectory() as folder:
            commands = ([*report_command(file_of(rows))[:-2], f"--{kind}={folder}/out"] for rows in SIZES)
            print(f"Command line, {kind}: {' / '.join(f'{timed_process(each)[0]:.1f}' for each in commands)} s")


def python():
    frames = [table(rows, "designs") for rows in SIZES]
    for name, options in FEATURES.items():
        times, keywords = [], {key.replace("-", "_"): value for key, value in options.items()}
        for frame in frames:
            start = time.perf_counter()
            fourfold.evaluate(frame, truth="label", scores=["model_0", "model_1"], **keywords).to_frame()
            times.append(f"{time.perf_counter() - start:.1f}")
        print(f"Python, {name}: {' / '.join(times)} s")


def window():
    bench = Bench()
    for name, options in FEATURES.items():
        given = {"truth": ["label"], "score": ["model_0", "model_1"]} | {key: [own] for key, own in options.items()}
        times, stalls = [], []
        for rows in SIZES:
            project = project_from(file_of(rows, "designs"), given)
            seconds, stall = bench.watch(lambda project=project: bench.document.load(project))
            times.append(f"{seconds:.1f}")
            stalls += [stall, *(own for _, own in bench.tabs())]
        print(f"Window, {name}: {' / '.join(times)} s, drag {bench.drag():.0f} ms, stall {max(stalls):.0f} ms")
    bench.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOURFOLD_HOME"] = folder
        command_line()
        python()
        window()
