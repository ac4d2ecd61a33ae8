"""The fastest script that a user could write: AUC, average precision and the table at 0.5. No intervals."""

import sys

import polars as pl
from rapidstats import metrics

frame = pl.read_csv(sys.argv[1], columns=["label", "model_0", "model_1"])
truth = frame["label"].cast(pl.Boolean)
for model in ("model_0", "model_1"):
    scores = frame[model]
    table = metrics.confusion_matrix(truth, scores >= 0.5)
    print(metrics.roc_auc(truth, scores), metrics.average_precision(truth, scores), table.tp)
