"""What a data scientist writes today: curve, AUC, average precision and the table at Youden's cut-off. No intervals."""

import sys

import pandas as pd
from sklearn import metrics

frame = pd.read_csv(sys.argv[1], usecols=["label", "model_0", "model_1"])
for model in ("model_0", "model_1"):
    fpr, tpr, thresholds = metrics.roc_curve(frame["label"], frame[model])
    precision = metrics.average_precision_score(frame["label"], frame[model])
    called = frame[model] >= thresholds[(tpr - fpr).argmax()]
    print(metrics.auc(fpr, tpr), precision, metrics.confusion_matrix(frame["label"], called)[1, 1])
