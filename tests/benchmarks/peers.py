"""Fourfold against polars and rapidstats: the same data, alternating, with the answers checked."""

import csv
import io
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np

import fourfold
from data import file_of, predictions, report_command, timed_process

ROWS = 10_000_000


def race(job, goal, ours, theirs, tolerance=1e-9, rounds=5):
    times = [], []
    for _ in range(rounds):
        answers = []
        for side, run in enumerate((ours, theirs)):
            start = time.perf_counter()
            answers.append(run())
            times[side].append(time.perf_counter() - start)
        np.testing.assert_allclose(*answers, atol=tolerance, rtol=0)
    own, peer = map(median, times)
    print(f"{job}: {own:.3f} s against {peer:.3f} s = {peer / own:.1f}x (goal {goal}x)")


def in_memory():
    import polars as pl
    import rapidstats

    def arrays(rows):
        truth, (scores,) = predictions(rows, models=1)
        return (truth, scores), (pl.Series(truth), pl.Series(scores))

    ours, theirs = arrays(ROWS)
    race("AUC, 10 million", 3, lambda: fourfold.roc(*ours).auc, lambda: rapidstats.metrics.roc_auc(*theirs))

    def everything():
        curve = fourfold.roc(*ours)
        curve.auc_interval(), curve.cutoff()
        return curve.auc, curve.average_precision

    def both():
        return rapidstats.metrics.roc_auc(*theirs), rapidstats.metrics.average_precision(*theirs)

    race("AUC, interval, average precision and cut-off, 10 million", 2, everything, both, 1e-6)
    for rows, goal, rounds in ((100_000, 20, 3), (1000, 2, 9)):
        ours, theirs = arrays(rows)

        def resampled(ours=ours):
            interval = fourfold.roc(*ours).auc_interval("bootstrap")
            return interval.lower, interval.upper

        def peer(theirs=theirs):
            return rapidstats.Bootstrap(iterations=2000, method="percentile", seed=1).roc_auc(*theirs)[::2]

        race(f"2,000 bootstrap AUCs, {rows:,}", goal, resampled, peer, 0.2 / rows**0.5, rounds)


def from_file():
    path = file_of(ROWS)
    whole = report_command(path, 2, "--resamples=0")
    commands = {
        "polars and rapidstats": [sys.executable, str(Path(__file__).with_name("peer_script.py")), str(path)],
        "AUC, average precision and table (goal 2x, no more memory)": [
            *whole[:-2],
            "--omit=compare",
            "--omit=probabilities",
        ],
        "The full CSV report, --resamples 0 (goal 1.3x)": whole,
        "The same with default resampling": report_command(path),
    }
    rounds = [[timed_process(command) for command in commands.values()] for _ in range(7)]
    printed = timed_process([*whole, "--cutoff=0.5"])[2]
    found = {(row["classifier"], row["key"]): row["value"] for row in csv.DictReader(io.StringIO(printed))}
    answers = [float(found[f"model_{m}", key]) for m in (0, 1) for key in ("auc", "average_precision", "tp")]
    np.testing.assert_allclose(answers, [float(word) for word in rounds[0][0][2].split()], rtol=1e-6)
    for side, job in enumerate(commands):
        seconds, memory = (median(runs[side][part] for runs in rounds) for part in (0, 1))
        print(f"{job}: {seconds:.1f} s, {memory:,.0f} MB = {median(runs[0][0] for runs in rounds) / seconds:.2f}x")


def main():
    # A child's peak memory counts from its parent's, so the processes go first, while this one is small.
    from_file()
    in_memory()
