"""Several markers as one score: the model, what each marker adds, and scores that no row has helped to fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fourfold.errors import InputError
from fourfold.parallel import Progress
from fourfold.sentences import listed
from fourfold.stats.calibration.recalibration import Normal
from fourfold.stats.curve.curve import Curve
from fourfold.stats.dependence.tallies import allowance
from fourfold.stats.numeric import expit
from fourfold.stats.regression.logistic import Fit, Rows
from fourfold.stats.result import Floats, Numbers, Result, undefined

FOLDS = 10
FEWEST_IN_CLASS = 5
# No score is so sure that it rounds to 0 or 1.
MOST_LOGIT = 35
ROUGHLY = 2e-3


class Term(NamedTuple):
    """A column, or with a `level` the indicator of one of its words."""

    column: str
    values: Floats
    level: str = ""

    @property
    def name(self) -> str:
        return f"{self.column} = {self.level}" if self.level else self.column


class Fitting(NamedTuple):
    """The rows to fit on. `subjects` numbers them from 0, where their variances must allow for subjects or weights."""

    rows: Numbers
    truth: Numbers
    weights: Floats | None
    subjects: Numbers | None
    shortage: str = ""


@dataclass(frozen=True)
class Model:
    intercept: Normal
    coefficients: dict[str, tuple[str, Normal]]
    """By term: its column, and the coefficient for one unit of it."""
    added: dict[str, Result]
    """By column, the p-value of its adding nothing to the others."""
    apparent_auc: float
    robust: bool
    shortage: str
    folds: int
    """0 if the scores are those of the model itself, as they are when there are validation rows."""
    penalised_folds: int
    noise: float
    """The share of the model's chi-square that noise alone would give."""


def _standardised(terms: Sequence[Term], rows: Numbers) -> tuple[Floats, Floats, Floats]:
    """With the means and the standard deviations that were taken out."""
    table, means, spreads = np.ones((len(terms) + 1, len(rows))), np.zeros(len(terms)), np.ones(len(terms))
    for at, term in enumerate(terms):
        own = table[at + 1]
        term.values.take(rows, out=own)
        if own.min() == own.max():
            raise InputError(f'"{term.name}" is the same in every row that is fitted. Take it out.')
        if not 1e-100 < max(-own.min(), own.max()) < 1e100:
            raise InputError(f'"{term.name}" has infinite or extreme values, which no formula can use.')
        means[at] = own.mean()
        own -= means[at]
        spreads[at] = math.sqrt(own @ own / len(own))
        own /= spreads[at]
    return table, means, spreads


def _refuse_redundant(terms: Sequence[Term], table: Floats) -> None:
    sizes, directions = np.linalg.eigh(table[1:] @ table[1:].T / table.shape[1])
    if sizes[0] < 1e-10:
        names = dict.fromkeys(
            f'"{term.column}"' for term, part in zip(terms, directions[:, 0], strict=True) if abs(part) > 1e-3
        )
        raise InputError(f"{listed(list(names))} say the same: one can be worked out from the rest. Take one out.")


def _separation(terms: Sequence[Term], rows: Rows) -> InputError:
    ill = rows.truth > 0
    for term, own in zip(terms, rows.terms[1:], strict=True):
        if own[ill].min() >= own[~ill].max() or own[ill].max() <= own[~ill].min():
            return InputError(f'"{term.name}" separates the classes, so it has no finite coefficient. Take it out.')
    return InputError("Together these columns separate the classes, so no finite formula fits. Use fewer columns.")


def _covariance(rows: Rows, fit: Fit, subjects: Numbers | None) -> Floats:
    """The model's own, or with subjects or weights the sandwich (Liang and Zeger 1986)."""
    bread: Floats = np.linalg.inv(fit.information).astype(float)
    if subjects is None:
        return bread
    residuals = (rows.truth - expit(fit.coefficients @ rows.terms)) * (1 if rows.weights is None else rows.weights)
    errors = bread @ np.array([np.bincount(subjects, own * residuals) for own in rows.terms])
    # Each coefficient's variance is as uncertain as the few subjects who make up most of it.
    squares = errors**2
    telling = np.minimum(2 * squares.sum(axis=1) ** 2 / (squares**2).sum(axis=1) + 1, errors.shape[1] - len(errors))
    errors *= np.sqrt([allowance(max(each, 2)) for each in telling])[:, None]
    sandwich: Floats = errors @ errors.T
    return sandwich


def _chi_square_p(statistic: float, freedom: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(freedom, max(statistic, 0)))


def _wald(fit: Fit, covariance: Floats, tested: Numbers) -> float:
    return float(
        fit.coefficients[tested] @ np.linalg.pinv(covariance[np.ix_(tested, tested)]) @ fit.coefficients[tested]
    )


def _added(terms: Sequence[Term], rows: Rows, fit: Fit, covariance: Floats, fitting: Fitting) -> dict[str, Result]:
    """By the likelihood ratio, which holds only for independent rows, or else by Wald's test."""
    found, best = {}, rows.log_likelihood(fit.coefficients)
    for column in dict.fromkeys(term.column for term in terms):
        tested = np.array([False, *(term.column == column for term in terms)])
        freedom = int(tested.sum())
        if fitting.shortage:
            found[column] = undefined(fitting.shortage)
        elif fitting.subjects is not None:
            found[column] = Result(_chi_square_p(_wald(fit, covariance, tested), freedom), method="robust Wald")
        else:
            loss = best - rows.log_likelihood(
                rows.fit(free=~tested, tolerance=ROUGHLY if len(rows.truth) > 1e5 else 1e-6).coefficients
            )
            found[column] = Result(_chi_square_p(2 * loss, freedom), method="likelihood ratio")
    return found


def folds_of(truth: Numbers, subjects: Numbers | None, seed: int) -> Numbers:
    """Each row's fold. Subjects stay together, and are dealt out in the order of their share of positives."""
    shares = truth if subjects is None else np.bincount(subjects, truth) / np.bincount(subjects)
    order = np.random.default_rng(seed).permutation(len(shares))
    order = order[np.argsort(shares[order], kind="stable")]
    dealt = np.empty(len(shares), np.int8)
    dealt[order] = np.arange(len(shares)) % min(FOLDS, int(np.sum(shares > 0)), int(np.sum(shares < 1)))
    return dealt if subjects is None else dealt[subjects]


def _cross_validated(rows: Rows, fit: Fit, folds: Numbers, progress: Progress) -> tuple[Floats, int]:
    """Each row's logit, and the number of folds whose other rows have no finite fit without a penalty."""
    logits, count, penalised = np.empty(len(folds)), int(folds.max()) + 1, 0
    for fold in range(count):
        progress(0.5 + fold / count / 2)
        held = np.flatnonzero(folds == fold)
        others = rows.with_weights(folds != fold)
        if not (own := others.fit(fit.coefficients, tolerance=ROUGHLY)).converged:
            own = replace(others, ridge=1 if rows.weights is None else float(rows.weights.mean())).fit()
            penalised += 1
        logits[held] = own.coefficients @ rows.terms[:, held]
    return logits, penalised


def _refuse_too_few(fitting: Fitting, terms: int) -> None:
    has_frequencies = fitting.weights is not None and fitting.subjects is None
    sizes = np.asarray(fitting.weights) if has_frequencies else np.ones(len(fitting.rows))
    for name, side in (("positive", fitting.truth), ("negative", ~fitting.truth)):
        count = sizes[side].sum() if fitting.subjects is None else np.count_nonzero(np.bincount(fitting.subjects, side))
        if count < FEWEST_IN_CLASS:
            raise InputError(f"A formula needs at least {FEWEST_IN_CLASS} {name} subjects who have every column.")
    if sizes.sum() <= 2 * terms:
        raise InputError(f"{len(fitting.rows)} rows are too few for {terms} terms. Use fewer columns.")


def combine(terms: Sequence[Term], fitting: Fitting, seed: int | None, progress: Progress) -> tuple[Model, Floats]:
    """The model, and every row's probability. With a `seed`, those of the fitted rows are cross-validated."""
    _refuse_too_few(fitting, len(terms))
    table, means, spreads = _standardised(terms, fitting.rows)
    _refuse_redundant(terms, table)
    rows = Rows(table, fitting.truth.astype(float), fitting.weights)
    if not (fit := rows.fit()).converged:
        raise _separation(terms, rows)
    progress(0.2)
    covariance = _covariance(rows, fit, fitting.subjects)
    to_units = np.diag(np.append(1, 1 / spreads))
    to_units[0, 1:] = -means / spreads
    values, errors = to_units @ fit.coefficients, np.sqrt(np.diag(to_units @ covariance @ to_units.T))
    logits = np.full(len(terms[0].values), fit.coefficients[0])
    with np.errstate(invalid="ignore"):
        for term, mean, slope in zip(terms, means, values[1:], strict=True):
            logits += (term.values - mean) * slope
    whole = None if fitting.weights is None else np.rint(fitting.weights * (2**40 / fitting.weights.sum())).clip(1)
    apparent = Curve.of_rows((fitting.truth, ~fitting.truth), logits[fitting.rows], whole).auc
    added, folds, penalised = _added(terms, rows, fit, covariance, fitting), 0, 0
    if seed is not None:
        dealt = folds_of(fitting.truth, fitting.subjects, seed)
        logits[fitting.rows], penalised = _cross_validated(rows, fit, dealt, progress)
        folds = int(dealt.max()) + 1
    intercept, *slopes = map(Normal, values.tolist(), errors.tolist(), strict=True)
    noise = len(terms) / max(_wald(fit, covariance, np.arange(len(values)) > 0), len(terms))
    coefficients = {term.name: (term.column, slope) for term, slope in zip(terms, slopes, strict=True)}
    model = Model(
        intercept,
        coefficients,
        added,
        apparent,
        fitting.subjects is not None,
        fitting.shortage,
        folds,
        penalised,
        noise,
    )
    return model, expit(logits.clip(-MOST_LOGIT, MOST_LOGIT))
