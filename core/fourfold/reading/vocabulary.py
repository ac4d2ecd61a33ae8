"""What the words in a column's name hint at. A hint may lead to a proposal or a question, never to an unseen figure."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRUTH = _words(
    "truth true actual actuals obs observed reference ref gold target outcome label labels class diagnosis dx"
)
CONDITION = _words(
    "y status disease diseased condition event case death died dead mortality survived malignant malignancy cancer "
    "sepsis infection histology histopathology pathology biopsy culture confirmed churn fraud default attrition "
    "response"
)
CALL = _words("pred preds predict predicted prediction predictions pgr hat yhat ypred call called forecast")
TEST = _words("test result index model rapid screen assay reader rater")
SCORE = _words(
    "score scores prob probs proba probability pred preds prediction predicted pre p model risk logit marker rating "
    "test hat confidence conf"
)
GROUP = _words("group subgroup sex gender site centre center fold cohort hospital region clinic ward resample")
BACKGROUND = _words("age date year time zip phone dob birth smoker smoking married consent side arm visit timestamp")
ID = _words(
    "id ids idx uid uuid no nr num number row record mrn patientid sampleid subjectid unnamed accession barcode inst"
)
SUBJECT = _words("index patient subject sample participant case person")
HOUSEKEEPING = _words("complete config redcap filter error")
COUNT = _words("count counts n freq frequency subjects patients")
COUNTED = _words("of no num number total cases people persons rows obs observations samples weight")
MODEL = _words("model models classifier algorithm method learner wflow")
POSITIVES = _words("positive positives pos case cases diseased disease patients abnormal malignant sick ill")
NEGATIVES = _words("negative negatives neg control controls healthy normal benign well")


def words_of(name: str) -> frozenset[str]:
    """The words of `PatientID`, `y_true` or `.pred_class`, in lower case."""
    return frozenset(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
