"""The arrays that the kernels of the iterative method work on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from psl_lsp.arrays import Flags, Floats, starts_of
from psl_lsp.engine.solver.components import Components
from psl_lsp.engine.solver.matrix import Matrix
from psl_lsp.engine.solver.terms import Terms

LANE_BLOCK = 1 << 9
BATCH_ROWS = 1 << 8

Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Counts = NDArray[np.int16]
# One number that changes between calls.
Cell = NDArray[np.int64]


class Table(NamedTuple):
    """The terms, as in `Terms`, and what the method keeps for each."""

    starts: Offsets
    atoms: Indices
    coefficients: Floats
    constants: Floats
    above: Floats
    below: Floats
    squared: Flags
    duals: Floats
    # How strongly a term ties its atoms. A stiffer one takes longer dual steps and makes the atoms take shorter ones.
    stiffness: Floats
    # For how many more rounds a term stays in the working set, and how often it has entered it.
    leases: Counts
    entries: Counts


class Curves(NamedTuple):
    """The one-atom terms of each atom, summed into a convex function of quadratic pieces.

    An atom's terms are `terms[term_starts[atom]:term_starts[atom + 1]]`, by ascending kink. It has three or more knots
    from `knot_starts[atom]` on, of which the outer two bound its belief. From a knot to the next the derivative is
    `slope + curvature * belief`.
    """

    term_starts: Offsets
    terms: Indices
    knot_starts: Indices
    knots: Floats
    slopes: Floats
    curvatures: Floats
    first_costs: Floats


class Atoms(NamedTuple):
    """What the method keeps for each atom. Kernels touch only the atoms of the components that are still open."""

    component: Indices
    is_open: Flags
    open: Indices
    open_count: Cell
    nearest_knots: Indices
    beliefs: Floats
    anchors: Floats
    repaired: Floats
    # The beliefs that would be best if the duals were right.
    responses: Floats
    surveyed_pushes: Floats
    movements: Floats
    inertia: Floats
    # The sum of the forces of the terms outside the working set.
    resting_pushes: Floats


class Lane(NamedTuple):
    """Half of the terms with several atoms: one thread's share. Its working set is packed in the order of `terms`."""

    term_count: int
    terms: Indices
    size: Cell
    working: Indices
    starts: Indices
    atoms: Indices
    coefficients: Floats
    # A step takes the rows in batches. These are the place in its batch of each entry's row, and a sum for each place.
    slots: NDArray[np.uint8]
    excesses: Floats
    squared: Flags
    constants: Floats
    steps: Floats
    # Limits of the dual for a linear term. For a squared one, `upper` and `-lower` are factors that shrink it.
    upper: Floats
    lower: Floats
    duals: Floats
    anchors: Floats
    # For each atom, this lane's push on it and its reflected belief. Side by side, they cost one cache miss, not two.
    exchange: Floats
    # This lane's part of some sums, by atom.
    resting_pushes: Floats
    inertia: Floats
    degrees: Floats
    primal_travel: Floats
    dual_travel: Floats


class Tally(NamedTuple):
    """Measures by component."""

    objectives: Floats
    gaps: Floats
    violations: Floats
    movements: Floats


class Travel(NamedTuple):
    """How far beliefs and duals moved in a round, in the method's norm, as a mean over the terms around each atom."""

    primal: Floats
    dual: Floats


class Clock(NamedTuple):
    """The next step of a round, the step at which a call returns, and the length of the round."""

    step: Cell
    pause: Cell
    length: Cell


def table_of(terms: Terms, unit: float) -> Table:
    """Stiffness starts at the weight. A great weight says little about the force, so it is capped."""
    matrix = terms.matrix
    return Table(
        matrix.starts,
        matrix.columns,
        matrix.values,
        terms.constants,
        terms.above,
        terms.below,
        terms.squared,
        duals=np.zeros(len(terms)),
        stiffness=2 * np.minimum(terms.above + terms.below, 4 * unit),
        leases=np.zeros(len(terms), np.int16),
        entries=np.zeros(len(terms), np.int16),
    )


def empty_curves(terms: Terms) -> Curves:
    matrix = terms.matrix
    singles = np.flatnonzero(matrix.lengths == 1).astype(np.int32)
    singles = singles[np.argsort(-terms.constants[singles], kind="stable")]
    atoms = matrix.columns[matrix.starts[singles]]
    room = len(singles) + 3 * matrix.width
    return Curves(
        term_starts=starts_of(np.bincount(atoms, minlength=matrix.width)),
        terms=singles[np.argsort(atoms, kind="stable")],
        knot_starts=np.empty(matrix.width + 1, np.int32),
        knots=np.empty(room),
        slopes=np.empty(room),
        curvatures=np.empty(room),
        first_costs=np.empty(matrix.width),
    )


def open_atoms(components: Components, curves: Curves) -> Atoms:
    count = len(components.of_atom)
    return Atoms(
        components.of_atom.astype(np.int32),
        np.ones(count, np.bool_),
        np.arange(count, dtype=np.int32),
        np.array([count], np.int64),
        curves.knot_starts[:-1] + np.int32(1),
        *np.zeros((8, count)),
    )


def empty_lanes(matrix: Matrix) -> list[Lane]:
    """Blocks of terms are dealt out in turn, and sorted by length so that the processor can predict the loops."""
    coupling = np.flatnonzero(matrix.lengths > 1).astype(np.int32)
    halves = (coupling[(coupling & LANE_BLOCK) == half * LANE_BLOCK] for half in range(2))
    return [_empty_lane(matrix, terms) for terms in halves]


def _empty_lane(matrix: Matrix, terms: Indices) -> Lane:
    """Memory that no working set reaches is never touched, and so costs nothing."""
    lengths = matrix.lengths[terms]
    count, room, width = len(terms), int(lengths.sum()), matrix.width
    return Lane(
        term_count=count,
        terms=terms[np.argsort(np.minimum(lengths, 255).astype(np.uint8), kind="stable")],
        size=np.zeros(1, np.int64),
        working=np.empty(count, np.int32),
        starts=np.zeros(count + 1, np.int32),
        atoms=np.empty(room, np.int32),
        coefficients=np.empty(room),
        slots=np.empty(room, np.uint8),
        excesses=np.zeros(BATCH_ROWS),
        squared=np.empty(count, np.bool_),
        constants=np.empty(count),
        steps=np.empty(count),
        upper=np.empty(count),
        lower=np.empty(count),
        duals=np.empty(count),
        anchors=np.empty(count),
        exchange=np.zeros(2 * width),
        resting_pushes=np.zeros(width),
        inertia=np.zeros(width),
        degrees=np.zeros(width),
        primal_travel=np.zeros(width),
        dual_travel=np.zeros(width),
    )
