"""The state of the iterative method on one part of a problem, and the moves that it makes."""

import numpy as np

from psl_lsp.arrays import Flags, Floats
from psl_lsp.engine.solver import kernels, layout
from psl_lsp.engine.solver.layout import Clock, Tally, Travel
from psl_lsp.engine.solver.matrix import sums_by
from psl_lsp.engine.solver.native import Library
from psl_lsp.engine.solver.parts import Part
from psl_lsp.engine.solver.terms import Point
from psl_lsp.engine.solver.threads import Pairing, in_turn
from psl_lsp.engine.solver.watch import Watch

# In coefficients and atoms: the least step that is worth sharing between threads, and the work between pauses.
SHARED_STEP_SIZE = 150_000
WORK_BETWEEN_PAUSES = 10_000_000
REPAIR_SWEEPS = 2
# In units of a typical weight.
LEAST_INERTIA = 0.01
# What the terms around a term, and those of its whole component, count for beside its own travel.
NEIGHBOURS_SHARE = 0.2
COMPONENT_SHARE = 0.1


class Search:
    """Work is cut into the same two halves whether or not `both` runs them at once, so the results are the same."""

    def __init__(self, part: Part, start: Point | None, library: Library, both: Pairing) -> None:
        terms, count, bind = part.terms, part.terms.matrix.width, library.bind
        self._part, self._both = part, both
        self._unit = terms.typical_weight()
        self._table = table = layout.table_of(terms, self._unit)
        curves = layout.empty_curves(terms)
        bind(kernels.build_curves, table, curves, count)()
        self._atoms = atoms = layout.open_atoms(part.components, curves)
        self._lanes = one, other = lanes = layout.empty_lanes(terms.matrix)
        self._clock = clock = Clock(*np.zeros((3, 1), np.int64))
        self._around = Travel(*np.zeros((2, count)))
        self._tallies = np.zeros((2, len(Tally._fields), part.components.count))
        tallies = [Tally(*half) for half in self._tallies]
        hard = np.flatnonzero(np.isinf(terms.above + terms.below) & (terms.matrix.lengths > 1)).astype(np.int32)

        self._repair = bind(kernels.repair, table, curves, atoms, hard, len(hard))
        self._survey_terms = [bind(kernels.survey_terms, table, atoms, lanes[i], tallies[i]) for i in range(2)]
        self._survey_atoms = [bind(kernels.survey_atoms, curves, atoms, one, other, tallies[i], i) for i in range(2)]
        self._run_steps = bind(kernels.run_steps, curves, atoms, one, other, clock)
        self._move_beliefs = [bind(kernels.move_beliefs, curves, atoms, one, other, clock, i) for i in range(2)]
        self._move_duals = [bind(kernels.move_duals, lane, clock) for lane in lanes]
        self._measure_travel = [bind(kernels.measure_travel, table, atoms, lane) for lane in lanes]
        self._adapt = [bind(kernels.adapt_stiffness, table, atoms, lane, self._around, self._unit) for lane in lanes]
        self._balance = bind(kernels.balance_atoms, table, curves, atoms, count)

        if start is None:
            both(*self._survey_atoms)
            atoms.beliefs[:] = atoms.responses
        else:
            floors, ceilings = curves.knots[curves.knot_starts[:-1]], curves.knots[curves.knot_starts[1:] - 1]
            atoms.beliefs[:] = np.where(terms.matrix.used_columns(), np.clip(start.beliefs, floors, ceilings), 0.0)
            table.duals[:] = np.clip(start.duals, *terms.dual_limits())

    def survey(self) -> Tally:
        """Measure the open components, and choose the working set of the next round."""
        atoms, (one, other) = self._atoms, self._lanes
        np.copyto(atoms.repaired, atoms.beliefs, where=atoms.is_open)
        for _ in range(REPAIR_SWEEPS):
            self._repair()
        self._tallies[:] = 0.0
        for lane in self._lanes:
            lane.exchange[:] = lane.resting_pushes[:] = lane.inertia[:] = 0.0
        self._both(*self._survey_terms)
        np.add(one.resting_pushes, other.resting_pushes, out=atoms.resting_pushes)
        np.add(one.inertia, other.inertia + LEAST_INERTIA * self._unit, out=atoms.inertia)
        self._both(*self._survey_atoms)
        sums, maxima = Tally(*self._tallies.sum(axis=0)), Tally(*self._tallies.max(axis=0))
        return Tally(sums.objectives, sums.gaps, maxima.violations, maxima.movements)

    def keep_open(self, components: Flags) -> None:
        """Leave the other components as the last survey found them."""
        atoms = self._atoms
        atoms.is_open[:] = components[atoms.component]
        atoms.open_count[0] = count = atoms.is_open.sum()
        atoms.open[:count] = np.flatnonzero(atoms.is_open)

    def run_round(self, length: int, watch: Watch) -> None:
        """Take some steps from the last survey, then adapt the stiffness of the terms to what happened."""
        atoms, clock = self._atoms, self._clock
        atoms.anchors[:] = atoms.beliefs
        step_size = int(atoms.open_count[0] + sum(lane.starts[lane.size[0]] for lane in self._lanes))
        shared = self._both is not in_turn and step_size >= SHARED_STEP_SIZE
        clock.step[0], clock.length[0] = 0, length
        while clock.step[0] < clock.length[0]:
            if watch.expired():
                clock.length[0] = clock.step[0] + 1
            clock.pause[0] = min(clock.step[0] + 1 + WORK_BETWEEN_PAUSES // step_size, clock.length[0])
            if shared:
                self._share_steps()
            else:
                self._run_steps()
        np.abs(atoms.beliefs - atoms.anchors, out=atoms.movements)
        self._adapt_stiffness()

    def point(self) -> Point:
        """The beliefs and duals of each component's last survey."""
        self._balance()
        return Point(self._atoms.repaired, self._table.duals)

    def _share_steps(self) -> None:
        while self._clock.step[0] < self._clock.pause[0]:
            self._both(*self._move_beliefs)
            self._both(*self._move_duals)
            self._clock.step[0] += 1

    def _adapt_stiffness(self) -> None:
        one, other = self._lanes
        for lane in self._lanes:
            lane.degrees[:] = lane.primal_travel[:] = lane.dual_travel[:] = 0.0
        self._both(*self._measure_travel)
        degrees = one.degrees + other.degrees
        atom_shares = NEIGHBOURS_SHARE / np.maximum(degrees, 1.0)
        component_shares = COMPONENT_SHARE / np.maximum(self._by_component(degrees), 1.0)
        for around, travel in zip(
            self._around, (one.primal_travel + other.primal_travel, one.dual_travel + other.dual_travel), strict=True
        ):
            means = self._by_component(travel) * component_shares
            np.add(travel * atom_shares, means.take(self._part.components.of_atom), out=around)
        self._both(*self._adapt)

    def _by_component(self, values: Floats) -> Floats:
        return sums_by(self._part.components.of_atom, values, self._part.components.count)
