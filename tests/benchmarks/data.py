"""Seeded data for the benchmarks, and a way to time a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FOLDER = Path(tempfile.gettempdir()) / "fourfold-benchmarks"
FOURFOLD = str(Path(sys.executable).with_name("fourfold"))


def predictions(rows, prevalence=0.3, models=2):
    generator = np.random.default_rng(rows)
    truth = generator.random(rows) < prevalence
    truth[:2] = True, False
    shared = generator.normal(size=rows)
    logits = (shared * 0.7 + generator.normal(size=rows) * 0.7 + (1.5 - 0.05 * m) * truth - 1.4 for m in range(models))
    return truth, [1 / (1 + np.exp(-x)) for x in logits]


def table(rows, shape="plain"):
    import pandas as pd

    models = {"20 classifiers": 20, "5 markers": 5}.get(shape, 2)
    truth, scores = predictions(rows, 0.001 if shape == "rare" else 0.3, models)
    frame = pd.DataFrame({"id": np.arange(rows), "label": truth.astype(np.int8)})
    for m, values in enumerate(scores):
        frame[f"model_{m}"] = values.round({"ties": 1, "20 classifiers": 6}.get(shape, 17))
    if shape == "sorted":
        frame = frame.sort_values("model_0")
    if shape == "text labels":
        frame["label"] = pd.Categorical.from_codes(frame["label"], ["negative", "positive"])
    if shape == "detection limit":
        frame["model_0"] = frame["model_0"].round(6).astype("str").mask(frame["model_0"] < 0.05, "<0.05")
    if shape == "50 groups":
        frame["site"] = np.random.default_rng(0).integers(0, 50, rows)
    if shape == "designs":
        frame["part"] = pd.Categorical.from_codes(np.arange(rows) // 7 % 2, ["train", "test"])
        frame["fold"] = np.arange(rows) % 5
        frame["id"] = np.random.default_rng(0).integers(0, rows // 10, rows)
        frame["weight"] = np.random.default_rng(1).lognormal(0, 0.5, rows).round(3)
    return frame


def _write(rows, shape, path):
    import pyarrow as pa
    import pyarrow.csv

    frame = table(rows, shape)
    if shape == "Excel":
        frame.to_excel(path, index=False, engine="openpyxl")
    elif shape == "Parquet":
        frame.to_parquet(path)
    else:
        pyarrow.csv.write_csv(pa.table(frame).select(list(frame)), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def file_of(rows, shape="plain"):
    """Written once, by another process so that this one stays small, and kept in the temporary folder."""
    suffix = {"Excel": "xlsx", "Parquet": "parquet"}.get(shape, "csv")
    path = FOLDER / f"{shape}-{rows}.{suffix}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        subprocess.run([sys.executable, __file__, str(rows), shape, draft := path.with_stem("draft")], check=True)
        draft.rename(path)
    return path


def report_command(path, models=2, *options):
    scores = [f"--score=model_{m}" for m in range(models)]
    return [FOURFOLD, "report", str(path), "--truth=label", *scores, *options, "--csv", "-"]


def timed_process(command):
    """Seconds, peak memory in MB, and what it printed."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


if __name__ == "__main__":
    _write(int(sys.argv[1]), sys.argv[2], sys.argv[3])
