"""What the words in a column's name hint at. A hint may lead to a proposal or a question, never to an unseen figure."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRUTH = word_set(
    "truth true actual actuals obs observed reference ref gold target outcome label labels class diagnosis dx"
)
CONDITION = word_set(
    "y status disease diseased condition event case death died dead mortality survived malignant malignancy cancer "
    "sepsis infection histology histopathology pathology biopsy culture confirmed churn fraud default attrition "
    "response"
)
CALL = word_set("pred preds predict predicted prediction predictions pgr hat yhat ypred call called forecast")
TEST = word_set("test result index model rapid screen assay reader rater")
SCORE = word_set(
    "score scores prob probs proba probability pred preds prediction predicted pre p model risk logit marker rating "
    "test hat confidence conf"
)
GROUP = word_set("group subgroup sex gender site centre center fold cohort hospital region clinic ward resample")
BACKGROUND = word_set("age date year time zip phone dob birth smoker smoking married consent side arm visit timestamp")
ID = word_set(
    "id ids idx uid uuid no nr num number row record mrn patientid sampleid subjectid unnamed accession barcode inst"
)
SUBJECT = word_set("index patient subject sample participant case person")
PART = word_set("lesion nodule segment vessel tooth replicate repeat")
PERSON = word_set("patient participant subject person pt pat subj")
PERSON_ID = word_set("patientid participantid subjectid personid subjid usubjid patid ptid pid mrn")
NAMING = word_set("id identifier no nr num number code name key study")
TIME = word_set("year quarter month week day visit wave period round time age stage grade")
FOLD = word_set("fold folds kfold resample")
WEIGHT = word_set("weight weights wt w")
SAMPLING = word_set("sampling sample survey design ipw inverse")
HELD_OUT = ("external", "test", "testing", "holdout", "validation", "valid", "val")
"""What the rows that are kept for the last check are called, the likeliest first."""
FITTED_ON = word_set("train training development dev derivation discovery")
HOUSEKEEPING = word_set("complete config redcap filter error")
COUNT = word_set("count counts n freq frequency subjects patients")
COUNTED = word_set("of no num number total cases people persons rows obs observations samples weight")
MODEL = word_set("model models classifier algorithm method learner wflow")
POSITIVES = word_set("positive positives pos case cases diseased disease patients abnormal malignant sick ill")
NEGATIVES = word_set("negative negatives neg control controls healthy normal benign well")


def words_of(name: str) -> frozenset[str]:
    """The words of `PatientID`, `y_true` or `.pred_class`, in lower case."""
    return frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_a_person(name: str) -> bool:
    """As `Patient ID`, `participant` and `MRN` do, and `patient_age` does not."""
    words = words_of(name)
    return words <= PERSON | PERSON_ID | NAMING and not words.isdisjoint(PERSON | PERSON_ID)
