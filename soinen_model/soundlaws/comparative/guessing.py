"""Proto-sounds before any law is known."""

import numpy as np

from soinen_model.lexicon.layout import Indices
from soinen_model.soundlaws.comparative.alphabet import NONE, Flags
from soinen_model.soundlaws.comparative.columns import MISSING, Columns
from soinen_model.soundlaws.comparative.direction import RARITY_IN_USE

_ROUNDS = 20
# A proto-sound starts as if it had this many reflexes, spread as sound change in general would have them.
_PRIOR_REFLEXES = 4.0
# Each count is less by this, or a column would vouch for its own proto-sound.
_DISCOUNT = 0.5


def first_guess(columns: Columns) -> Indices:
    """For each column, the sound in it from which the others arise most easily."""
    if columns.attested is not None:
        return columns.attested
    alphabet, cells = columns.alphabet, columns.cells
    costs = np.pad(alphabet.change_costs.T, ((0, 1), (0, 0)))
    users = sum(np.isin(np.arange(len(alphabet.sounds)), own) for own in cells.T)
    prior = RARITY_IN_USE * alphabet.rarities - np.log((users + 0.1) / cells.shape[1])
    totals = sum(costs[own] for own in cells.T) + prior
    attested = np.maximum(cells, cells.max(axis=1, keepdims=True).clip(NONE) * (cells == MISSING))
    best = np.take_along_axis(totals, attested, axis=1).argmin(axis=1)
    return np.where(_added_marks(columns), NONE, attested[np.arange(len(cells)), best])


def clustered_guess(columns: Columns) -> Indices:
    """The first guess, refined by expectation maximization until columns with like reflexes have one proto-sound.

    Chosen one by one, they get whichever sound the languages that have the word happen to show.
    """
    guess = first_guess(columns)
    rows = np.flatnonzero(guess != NONE)
    if columns.attested is not None or not len(rows):
        return guess
    cells = columns.cells[rows]
    protos = np.unique(cells[cells > NONE])
    shares = (guess[rows, None] == protos) + (cells[:, :, None] == protos).sum(axis=1) / (cells > NONE).sum(
        axis=1, keepdims=True
    )
    shares /= 2
    compared = (columns.stems[rows] != MISSING).sum(axis=1, keepdims=True) > 1
    prior = np.exp(-columns.alphabet.change_costs[protos].T)
    prior *= _PRIOR_REFLEXES / prior.sum(axis=0)
    for _ in range(_ROUNDS):
        weights = shares * compared
        scores = np.tile(np.log(weights.sum(axis=0) + 1e-9), (len(rows), 1))
        for reflexes in cells.T:
            seen, counts = reflexes != MISSING, np.zeros_like(prior)
            np.add.at(counts, reflexes[seen], weights[seen])
            counts = (counts - _DISCOUNT).clip(0) + prior
            scores[seen] += np.log(counts / counts.sum(axis=0))[reflexes[seen]]
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
    guess[rows] = protos[shares.argmax(axis=1)]
    return guess


def _added_marks(columns: Columns) -> Flags:
    """Columns with nothing but a vowel's length or a secondary articulation, which half of the words lack."""
    alphabet, cells = columns.alphabet, columns.cells
    doubled = (alphabet.kinds[cells] == "vowel") & (cells == np.roll(cells, 1, axis=0))
    doubled[columns.starts[:-1]] = False
    marks = ((cells <= NONE) | alphabet.secondary[cells] | doubled).all(axis=1)
    added: Flags = marks & ((cells == NONE).sum(axis=1) >= (cells > NONE).sum(axis=1))
    return added
