"""The first guess at the columns, on tables as other programs write them."""

import numpy as np
import pandas as pd
import pytest

from fourfold.analysis.analyse import finish
from fourfold.project.project import Project
from fourfold.sample.proposal import propose, propose_shape
from support import frame_of, near

_random = np.random.default_rng(1)
ROWS = 80
Y = _random.permutation(np.arange(ROWS) % 2)
P = (1 / (1 + np.exp(-_random.normal(Y - 0.5, 1)))).round(4)
CALL, Q, SURE = (P > 0.5).astype(int), (1 - P).round(4), np.maximum(P, 1 - P).round(4)
FLAG, OTHER_FLAG = _random.integers(0, 2, (2, ROWS))
AGE, LEVEL, ID = _random.integers(20, 80, ROWS), (P * 40).round(1), np.arange(1, ROWS + 1)


def words(codes, no="No", yes="Yes"):
    return np.where(codes, yes, no)


# fmt: off
TABLES = {
    "scikit-learn": ({"": ID, "y_pred": CALL, "y_test": Y, "y_proba": P}, "y_test", ["y_proba"], ["y_pred"]),
    "predict_proba": ({"proba_0": Q, "proba_1": P, "label": Y}, "label", ["proba_1"], []),
    "positive first": ({"prob_pos": P, "prob_neg": Q, "target": Y}, "target", ["prob_pos"], []),
    "calls named y": ({"y_rf": CALL, "y_rf_prob": P, "readmitted": Y}, "readmitted", ["y_rf_prob"], ["y_rf"]),
    "tidymodels": ({".pred_class": words(CALL), ".pred_No": Q, ".pred_Yes": P, ".row": ID, "left": words(Y),
                    ".config": "Model1"}, "left", [".pred_Yes"], [".pred_class"]),
    "caret": ({"pred": words(CALL), "obs": words(Y), "Yes": P, "No": Q, "rowIndex": ID[::-1], "mtry": 2},
              "obs", ["Yes"], ["pred"]),
    "H2O": ({"predict": CALL, "p0": Q, "p1": P, "CAPSULE": Y}, "CAPSULE", ["p1"], ["predict"]),
    "KNIME": ({"row ID": ID, "Intl Plan": words(FLAG), "Left": words(Y), "P (Left=Yes)": P, "P (Left=No)": Q,
               "Prediction (Left)": words(CALL)}, "Left", ["P (Left=Yes)"], ["Prediction (Left)"]),
    "PyCaret": ({"bmi": LEVEL, "owner": FLAG, "Purchase": Y, "prediction_label": CALL, "prediction_score": SURE},
                "Purchase", ["prediction_score"], ["prediction_label"]),
    "PyCaret 2": ({"owner": FLAG, "Purchase": Y, "Label": CALL, "Score": SURE}, "Purchase", ["Score"], ["Label"]),
    "Weka": ({"inst#": ID, "actual": words(Y, "1:no", "2:yes"), "predicted": words(CALL, "1:no", "2:yes"),
              "error": np.where(CALL == Y, "", "+"), "prediction": SURE}, "actual", ["prediction"], ["predicted"]),
    "SPSS": ({"id": ID, "age": AGE, "sex": FLAG + 1, "disease": Y, "PRE_1": P, "PGR_1": CALL},
             "disease", ["PRE_1"], ["PGR_1"]),
    "REDCap": ({"record_id": ID, "redcap_event_name": "baseline_arm_1", "consent": 1, "sex": FLAG, "ddimer": LEVEL,
                "pe_confirmed": Y, "labs_complete": OTHER_FLAG * 2}, "pe_confirmed", ["ddimer"], []),
    "clinical": ({"Patient No": ID, "Age": AGE, "Smoker": words(FLAG), "PSA (ng/mL)": LEVEL,
                  "Biopsy result": words(Y, "benign", "malignant")}, "Biopsy result", ["PSA (ng/mL)"], []),
    "constant": ({"status": "included", "ill": Y, "crp": LEVEL}, "ill", ["crp"], []),
    "two tests": ({"test": words(CALL, "neg", "pos"), "reference": words(Y, "neg", "pos")}, "reference", [], ["test"]),
    "in doubt": ({"fever": Y, "cough": FLAG, "crp": LEVEL}, "", ["crp"], []),
    "only calls": ({"y_pred": CALL, "y_score": P}, "", ["y_score"], ["y_pred"]),
}
# fmt: on


def table(columns):
    return frame_of(pd.DataFrame(columns).to_csv(index=False))


@pytest.mark.parametrize("name", TABLES)
def test_columns_are_proposed(name):
    columns, *expected = TABLES[name]
    design = propose(table(columns))
    assert [design.truth, list(design.scores), list(design.predicted)] == expected


def test_a_confidence_gives_the_auc_of_the_probability():
    frame = table(TABLES["PyCaret"][0])
    wins = (np.sign(np.subtract.outer(P[Y == 1], P[Y == 0])) + 1) / 2
    assert finish(Project().with_frame(frame, propose(frame)).with_settings(resamples=0)).focus.auc.value == near(
        wins.mean()
    )


@pytest.mark.parametrize(
    ("name", "is_count"), [("n_patients", True), ("Freq", True), ("Number of cases", True), ("n_pregnancies", False)]
)
def test_a_frequency_is_proposed_by_its_name(name, is_count):
    design = propose(table({"truth": [1, 1, 1, 0, 0, 0], "rating": [1, 2, 3] * 2, name: [3, 9, 20, 30, 9, 2]}))
    assert design.count == (name if is_count else "")


def test_a_file_sorted_by_its_truth_still_has_one():
    assert propose(table({"outcome": np.repeat([0, 1], 1500), "score": np.arange(3000) / 7})).truth == "outcome"


def test_a_group_and_two_class_columns_are_proposed():
    assert propose(table(TABLES["SPSS"][0])).groupings[0].column == "sex"
    assert propose_shape(table({"cases": LEVEL, "controls": P})).class_columns == ("cases", "controls")
