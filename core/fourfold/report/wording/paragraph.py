"""A paragraph that numbers its references as it cites them."""

from collections.abc import Collection

from fourfold.analysis.metrics import shown_keys
from fourfold.analysis.results import Results

REFERENCES = {
    "wilson": "Wilson EB. J Am Stat Assoc 1927;22:209-212.",
    "clopper-pearson": "Clopper CJ, Pearson ES. Biometrika 1934;26:404-413.",
    "jeffreys": "Brown LD, Cai TT, DasGupta A. Stat Sci 2001;16:101-133.",
    "agresti-coull": "Agresti A, Coull BA. Am Stat 1998;52:119-126.",
    "simel": "Simel DL, Samsa GP, Matchar DB. J Clin Epidemiol 1991;44:763-770.",
    "woolf": "Woolf B. Ann Hum Genet 1955;19:251-253.",
    "mover": "Zou GY, Donner A. Stat Med 2008;27:1693-1702.",
    "simes": "Simes RJ. Biometrika 1986;73:751-754.",
    "koopman": "Koopman PAR. Biometrics 1984;40:513-517.",
    "hybrid": "Newcombe RG. Stat Med 1998;17:873-890.",
    "paired": "Newcombe RG. Stat Med 1998;17:2635-2650.",
    "auc score": "Newcombe RG. Stat Med 2006;25:559-573.",
    "delong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Biometrics 1988;44:837-845.",
    "mcclish": "McClish DK. Med Decis Making 1989;9:190-195.",
    "efron": "Efron B. J Am Stat Assoc 1983;78:316-331.",
    "holm": "Holm S. Scand J Stat 1979;6:65-70.",
    "mercaldo": "Mercaldo ND, Lau KF, Zhou XH. Stat Med 2007;26:2170-2183.",
    "cox": "Cox DR. Biometrika 1958;45:562-565.",
    "spiegelhalter": "Spiegelhalter DJ. Stat Med 1986;5:421-433.",
    "chu": "Chu H, Cole SR. J Clin Epidemiol 2006;59:1331-1332.",
    "harbord": "Harbord RM, Deeks JJ, Egger M, Whiting P, Sterne JAC. Biostatistics 2007;8:239-251.",
    "higgins": "Higgins JPT, Thompson SG, Spiegelhalter DJ. J R Stat Soc A 2009;172:137-159.",
    "obuchowski": "Obuchowski NA. Biometrics 1997;53:567-578.",
    "korn": "Korn EL, Graubard BI. Surv Methodol 1998;24:193-201.",
    "dorfman": "Dorfman DD, Alf E. J Math Psychol 1969;6:487-496.",
    "vickers": "Vickers AJ, Elkin EB. Med Decis Making 2006;26:565-574.",
}


class Paragraph:
    """It is about these `sections` of a report, and unless that is `complete`, about their main parts only."""

    def __init__(self, results: Results, sections: Collection[str], complete: bool) -> None:
        self.results, self.settings, self.sections, self.complete = results, results.settings, sections, complete
        self.lists_all = complete and "metrics" in sections
        """Whether the report has every metric and test."""
        self.sentences: list[str] = []
        self.cited: list[str] = []

    def has(self, key: str) -> bool:
        """Whether the report shows this figure."""
        return self.lists_all or key in shown_keys(self.settings)

    def cite(self, key: str) -> str:
        if key not in self.cited:
            self.cited.append(key)
        return f"[{self.cited.index(key) + 1}]"

    def say(self, text: str) -> None:
        self.sentences.append(text)

    def text(self) -> str:
        """The sentences, then the references, one on each line."""
        references = (f"[{number}] {REFERENCES[key]}" for number, key in enumerate(self.cited, 1))
        return "\n".join([" ".join(filter(None, self.sentences)), *references])
