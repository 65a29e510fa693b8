"""The set of all optima, as complementary slackness describes it from one optimum and its duals."""

import numpy as np

from psl_lsp.engine.solver.matrix import maxima_by
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.terms import Point, Terms


def optimal_moves(terms: Terms, optimum: Point, noise: float) -> Polytope:
    """The changes of the beliefs that cost nothing.

    A force counts as none if it is less than `noise` times the sum of the forces on an atom that it acts on.
    """
    matrix, beliefs, duals = terms.matrix, optimum.beliefs, optimum.duals
    forces = matrix.values * duals.take(matrix.entry_rows)
    pushes, atom_noise = matrix.column_sums(forces), noise * matrix.column_sums(np.abs(forces))
    slight = maxima_by(matrix.entry_rows, atom_noise.take(matrix.columns), len(terms))
    slight = np.minimum(slight, (terms.above + terms.below) / 4)

    excesses = terms.excesses(beliefs)
    strained = terms.squared & (np.abs(duals) > slight) & (np.abs(excesses) > noise / 10)
    dear_above = np.where(terms.squared, terms.above > 0, terms.above - duals > slight)
    dear_below = np.where(terms.squared, terms.below > 0, terms.below + duals > slight)
    return Polytope(
        floors=np.where(pushes < -atom_noise, 0.0, -beliefs),
        ceilings=np.where(pushes > atom_noise, 0.0, 1 - beliefs),
        matrix=matrix,
        lower=np.select([strained, dear_below], [0.0, np.minimum(-excesses, 0.0)], -np.inf),
        upper=np.select([strained, dear_above], [0.0, np.maximum(-excesses, 0.0)], np.inf),
    )
