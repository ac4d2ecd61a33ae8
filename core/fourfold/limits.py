"""How much Fourfold takes. The manual states each of these."""

MAX_ROWS = 60_000_000
MAX_COLUMNS = 100_000
MAX_CLASSIFIERS = 20
MAX_TERMS = 50
MAX_GROUPS = 50
MAX_LABELS = 1000
MAX_STUDIES = 200
