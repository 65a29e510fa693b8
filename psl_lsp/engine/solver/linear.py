"""Linear programs, solved by HiGHS. A program can be changed and solved again from its last vertex."""

import highspy
import numpy as np

from psl_lsp.arrays import Floats, Ints
from psl_lsp.engine.solver.polytope import Polytope
from psl_lsp.engine.solver.watch import Watch

TOLERANCE = 1e-9


class LinearProgram:
    def __init__(self, region: Polytope, watch: Watch | None = None) -> None:
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("primal_feasibility_tolerance", TOLERANCE)
        matrix = region.matrix
        highs.addVars(matrix.width, region.floors, region.ceilings)
        starts, columns = matrix.starts.astype(np.int32), matrix.columns.astype(np.int32)
        highs.addRows(matrix.height, region.lower, region.upper, len(columns), starts, columns, matrix.values)
        if watch:
            for callback in (highs.cbSimplexInterrupt, highs.cbIpmInterrupt):
                callback.subscribe(lambda event: event.interrupt(watch.expired()))

    def use_interior_point(self) -> None:
        """Reach the vertex from the inside, which is faster where the simplex method needs many dense pivots."""
        self._highs.setOptionValue("solver", "ipx")

    def minimise(self, costs: Floats) -> Floats | None:
        """A best vertex, or None if the region is empty or time or pivots ran out."""
        self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.array(self._highs.getSolution().col_value)

    def limit_pivots(self, count: int) -> None:
        """Give up after so many. Presolve goes off too, since it would move the start from the vertex of the floors."""
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("simplex_iteration_limit", count)

    def last_pivots(self) -> int:
        return max(self._highs.getInfo().simplex_iteration_count, 0)

    def row_forces(self) -> Floats:
        """The force with which each row is held down at the last vertex."""
        return -np.array(self._highs.getSolution().row_dual)

    def bound_rows(self, rows: Ints, lower: Floats, upper: Floats) -> None:
        self._highs.changeRowsBounds(len(rows), rows.astype(np.int32), lower, upper)  # type: ignore[attr-defined]
