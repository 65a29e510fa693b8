"""The loops of the iterative method. `native` compiles them, and states what they may do."""

import math

from psl_lsp.engine.solver.layout import BATCH_ROWS, Atoms, Clock, Curves, Indices, Lane, Table, Tally, Travel

# A term joins the working set when it is closer to its kink than this share of its atoms' last movement.
MARGIN = 0.5
ROUNDS_PER_ENTRY = 2
MAX_ENTRIES = 1000
STIFFNESS_RANGE = 1e7


def build_curves(table: Table, curves: Curves, atom_count: int) -> None:
    knot = 0
    for atom in range(atom_count):
        terms = range(curves.term_starts[atom], curves.term_starts[atom + 1])
        floor, ceiling = _hard_bounds(table, curves, atom)
        slope = curvature = cost = 0.0
        for place in terms:
            term = curves.terms[place]
            kink, below = -table.constants[term], _soft(table.below[term])
            slope -= 2 * below * kink if table.squared[term] else below
            curvature += 2 * below if table.squared[term] else 0.0
            weight = _soft(table.above[term]) if floor > kink else below
            cost += weight * abs(floor - kink) * (abs(floor - kink) if table.squared[term] else 1.0)
        curves.knot_starts[atom], curves.first_costs[atom] = knot, cost
        _set_knot(curves, knot, floor, slope, curvature)
        for place in terms:
            term = curves.terms[place]
            kink, above, below = -table.constants[term], _soft(table.above[term]), _soft(table.below[term])
            if kink >= ceiling:
                break
            slope += 2 * (below - above) * kink if table.squared[term] else above + below
            curvature += 2 * (above - below) if table.squared[term] else 0.0
            knot += kink > floor
            _set_knot(curves, knot, max(kink, floor), slope, curvature)
        for _ in range(2 if knot == curves.knot_starts[atom] else 1):
            knot += 1
            _set_knot(curves, knot, ceiling, slope, curvature)
        knot += 1
    curves.knot_starts[atom_count] = knot


def repair(table: Table, curves: Curves, atoms: Atoms, hard_terms: Indices, count: int) -> None:
    """Remove each violation in turn, by moving those of the term's atoms that are not at a bound."""
    for place in range(count):
        term = hard_terms[place]
        entries = range(table.starts[term], table.starts[term + 1])
        if not atoms.is_open[table.atoms[table.starts[term]]]:
            continue
        excess = table.constants[term]
        for entry in entries:
            excess += table.coefficients[entry] * atoms.repaired[table.atoms[entry]]
        if (table.above[term] if excess > 0 else table.below[term]) < math.inf:
            continue
        norm = 0.0
        for entry in entries:
            floor, ceiling = _bounds(curves, table.atoms[entry])
            if floor < atoms.repaired[table.atoms[entry]] < ceiling:
                norm += table.coefficients[entry] ** 2
        for entry in entries:
            atom = table.atoms[entry]
            floor, ceiling = _bounds(curves, atom)
            if floor < atoms.repaired[atom] < ceiling:
                belief = _clip(atoms.repaired[atom] - excess * table.coefficients[entry] / norm, floor, ceiling)
                atoms.movements[atom] += abs(belief - atoms.repaired[atom])
                atoms.repaired[atom] = belief


def survey_terms(table: Table, atoms: Atoms, lane: Lane, tally: Tally) -> None:
    """Measure every term of a lane at the repaired beliefs, and pack the next working set."""
    size = 0
    for place in range(lane.term_count):
        term = lane.terms[place]
        start, stop = table.starts[term], table.starts[term + 1]
        if not atoms.is_open[table.atoms[start]]:
            continue
        excess, reach = table.constants[term], 0.0
        for entry in range(start, stop):
            excess += table.coefficients[entry] * atoms.repaired[table.atoms[entry]]
            reach += abs(table.coefficients[entry]) * atoms.movements[table.atoms[entry]]
        dual, above, below = table.duals[term], table.above[term], table.below[term]
        weight = above if excess > 0 else below
        if dual != 0 or weight != 0:
            _measure(table, term, excess, weight, tally, atoms.component[table.atoms[start]])
        if table.squared[term]:
            resting = (dual == 0) & ((weight == 0) | (excess == 0))
        else:
            resting = ((dual == above) & (excess >= 0)) | ((dual == -below) & (excess <= 0))
        if _renew_lease(table, term, (not resting) | (abs(excess) < MARGIN * reach)):
            _pack(table, term, lane, size)
            size += 1
        elif dual != 0:
            for entry in range(start, stop):
                lane.resting_pushes[table.atoms[entry]] += table.coefficients[entry] * dual
    lane.size[0] = size


def survey_atoms(curves: Curves, atoms: Atoms, one: Lane, other: Lane, tally: Tally, half: int) -> None:
    """Measure the one-atom terms, and how much each atom could gain by its best response to the duals."""
    for place in _half_of(atoms, half):
        atom = atoms.open[place]
        belief, push = atoms.repaired[atom], _total_push(atoms, one, other, atom)
        cost, gap, response = curves.first_costs[atom], 0.0, curves.knots[curves.knot_starts[atom]]
        for knot in range(curves.knot_starts[atom], curves.knot_starts[atom + 1] - 1):
            left, right = curves.knots[knot], curves.knots[knot + 1]
            slope, curvature = curves.slopes[knot], curves.curvatures[knot]
            here = _clip(belief, left, right)
            best = here if slope + push + curvature * here == 0 else _clip(-(slope + push) / curvature, left, right)
            cost += (here - left) * (slope + curvature * (here + left) / 2)
            gap += (here - best) * (slope + push + curvature * (here + best) / 2)
            response = best if best > left else response
        component = atoms.component[atom]
        tally.objectives[component] += cost
        tally.gaps[component] += gap
        tally.movements[component] = max(tally.movements[component], atoms.movements[atom])
        atoms.responses[atom], atoms.surveyed_pushes[atom] = response, push


def run_steps(curves: Curves, atoms: Atoms, one: Lane, other: Lane, clock: Clock) -> None:
    """Take steps in one thread, up to the pause."""
    while clock.step[0] < clock.pause[0]:
        for half in range(2):
            move_beliefs(curves, atoms, one, other, clock, half)
        for half in range(2):
            move_duals(other if half else one, clock)
        clock.step[0] += 1


def move_beliefs(curves: Curves, atoms: Atoms, one: Lane, other: Lane, clock: Clock, half: int) -> None:
    """Move each atom to where its own terms, the forces on it and its inertia balance."""
    new, old, anchor = _blend(clock)
    for place in _half_of(atoms, half):
        atom = atoms.open[place]
        inertia, belief, knot = atoms.inertia[atom], atoms.beliefs[atom], atoms.nearest_knots[atom]
        pull = inertia * belief - _total_push(atoms, one, other, atom)
        one.exchange[_push_on(atom)] = other.exchange[_push_on(atom)] = 0.0
        floor, ceiling = _bounds(curves, atom)
        while True:
            left = (pull - curves.slopes[knot - 1]) / (inertia + curves.curvatures[knot - 1])
            right = (pull - curves.slopes[knot]) / (inertia + curves.curvatures[knot])
            kink = curves.knots[knot]
            target = _clip(_clip(left, floor, kink) + (right - kink if right > kink else 0.0), floor, ceiling)
            direction = (target > curves.knots[knot + 1]) - (target < curves.knots[knot - 1])
            if direction == 0:
                break
            knot += direction
        atoms.nearest_knots[atom] = knot
        one.exchange[_reflection_of(atom)] = other.exchange[_reflection_of(atom)] = 2 * target - belief
        atoms.beliefs[atom] = new * target + old * belief + anchor * atoms.anchors[atom]


def move_duals(lane: Lane, clock: Clock) -> None:
    """Move each dual by its term's excess, and sum the forces on each atom."""
    new, old, anchor = _blend(clock)
    for first in range(0, lane.size[0], BATCH_ROWS):
        count = min(BATCH_ROWS, lane.size[0] - first)
        # Short loops let the processor wait for many atoms at once, and work on several duals at once.
        for entry in range(lane.starts[first], lane.starts[first + count]):
            reflection = lane.exchange[_reflection_of(lane.atoms[entry])]
            lane.excesses[lane.slots[entry]] += lane.coefficients[entry] * reflection
        for slot in range(count):
            row = first + slot
            dual = lane.duals[row] + lane.steps[row] * (lane.excesses[slot] + lane.constants[row])
            lower, upper = lane.lower[row], lane.upper[row]
            shrunk = _clip(dual, 0.0, math.inf) * upper - _clip(dual, -math.inf, 0.0) * lower
            dual = shrunk if lane.squared[row] else _clip(dual, lower, upper)
            lane.duals[row] = new * dual + old * lane.duals[row] + anchor * lane.anchors[row]
            lane.excesses[slot] = 0.0
        for entry in range(lane.starts[first], lane.starts[first + count]):
            dual = lane.duals[first + lane.slots[entry]]
            lane.exchange[_push_on(lane.atoms[entry])] += lane.coefficients[entry] * dual


def measure_travel(table: Table, atoms: Atoms, lane: Lane) -> None:
    """Store the duals of a finished round, and add up by atom how far they and the beliefs moved."""
    for row in range(lane.size[0]):
        if atoms.is_open[lane.atoms[lane.starts[row]]]:
            table.duals[lane.working[row]] = lane.duals[row]
        primal, dual = _travel(table, atoms, lane, row)
        for entry in range(lane.starts[row], lane.starts[row + 1]):
            lane.degrees[lane.atoms[entry]] += 1
            lane.primal_travel[lane.atoms[entry]] += primal
            lane.dual_travel[lane.atoms[entry]] += dual


def adapt_stiffness(table: Table, atoms: Atoms, lane: Lane, around: Travel, unit: float) -> None:
    """Stiffen the terms whose duals travelled further than their atoms, and soften the others.

    The method's error after a round is bounded by the sum of both distances, which is least when they are equal.
    """
    for row in range(lane.size[0]):
        primal, dual = _travel(table, atoms, lane, row)
        start, stop = lane.starts[row], lane.starts[row + 1]
        primal, dual = primal * (stop - start), dual * (stop - start)
        for entry in range(start, stop):
            primal += around.primal[lane.atoms[entry]]
            dual += around.dual[lane.atoms[entry]]
        if primal + dual > 0:
            change = _damped_ratio(dual / (primal + dual))
            term = lane.working[row]
            table.stiffness[term] = _clip(
                table.stiffness[term] * change, unit / STIFFNESS_RANGE, unit * STIFFNESS_RANGE
            )


def balance_atoms(table: Table, curves: Curves, atoms: Atoms, atom_count: int) -> None:
    """Give the one-atom terms the duals that hold each atom at its best response."""
    for atom in range(atom_count):
        places = range(curves.term_starts[atom], curves.term_starts[atom + 1])
        response, push = atoms.responses[atom], atoms.surveyed_pushes[atom]
        for place in places:
            term = curves.terms[place]
            excess = response + table.constants[term]
            weight = _soft(table.above[term] if excess > 0 else table.below[term])
            table.duals[term] = weight * (2 * excess if table.squared[term] else (excess > 0) - (excess < 0))
            push += table.duals[term]
        for place in places:
            term = curves.terms[place]
            excess = response + table.constants[term]
            on_kink = excess == 0 or (table.above[term] if excess > 0 else table.below[term]) == math.inf
            held_by_box = (response == 0 and push > 0) or (response == 1 and push < 0)
            if on_kink and not table.squared[term] and not held_by_box:
                table.duals[term] = _clip(-push, -table.below[term], table.above[term])
                push += table.duals[term]


def _clip(value: float, floor: float, ceiling: float) -> float:
    # Unlike `min` and `max`, which attend to NaN, each of these is one instruction.
    value = value if value > floor else floor
    return value if value < ceiling else ceiling


def _half_of(atoms: Atoms, half: int) -> range:
    return range(atoms.open_count[0] * half // 2, atoms.open_count[0] * (half + 1) // 2)


def _push_on(atom: int) -> int:
    return 2 * atom


def _reflection_of(atom: int) -> int:
    return 2 * atom + 1


def _total_push(atoms: Atoms, one: Lane, other: Lane, atom: int) -> float:
    return float(atoms.resting_pushes[atom] + one.exchange[_push_on(atom)] + other.exchange[_push_on(atom)])


def _soft(weight: float) -> float:
    return weight if weight < math.inf else 0.0


def _hard_bounds(table: Table, curves: Curves, atom: int) -> tuple[float, float]:
    floor, ceiling = 0.0, 1.0
    for place in range(curves.term_starts[atom], curves.term_starts[atom + 1]):
        term = curves.terms[place]
        if table.above[term] == math.inf:
            ceiling = _clip(-table.constants[term], 0.0, ceiling)
        if table.below[term] == math.inf:
            floor = max(-table.constants[term], floor)
    return min(floor, ceiling), ceiling


def _bounds(curves: Curves, atom: int) -> tuple[float, float]:
    return curves.knots[curves.knot_starts[atom]], curves.knots[curves.knot_starts[atom + 1] - 1]


def _set_knot(curves: Curves, knot: int, belief: float, slope: float, curvature: float) -> None:
    curves.knots[knot], curves.slopes[knot] = belief, slope
    curves.curvatures[knot] = curvature if curvature > 0 else 0.0


def _measure(table: Table, term: int, excess: float, weight: float, tally: Tally, component: int) -> None:
    dual = table.duals[term]
    if weight == math.inf:
        tally.violations[component] = max(tally.violations[component], abs(excess))
        tally.gaps[component] += abs(dual * excess)
        return
    cost = weight * abs(excess) * (abs(excess) if table.squared[term] else 1.0)
    gap = cost - dual * excess
    if table.squared[term] and dual != 0:
        gap += dual * dual / (4 * (table.above[term] if dual > 0 else table.below[term]))
    tally.objectives[component] += cost
    tally.gaps[component] += gap


def _renew_lease(table: Table, term: int, wanted: bool) -> bool:
    """Whether a term is in the next working set. It stays longer each time that it comes back, so it cannot cycle."""
    if wanted:
        table.entries[term] += table.leases[term] == 0 and table.entries[term] < MAX_ENTRIES
        table.leases[term] = ROUNDS_PER_ENTRY * table.entries[term]
    elif table.leases[term] > 0:
        table.leases[term] -= 1
    return bool(table.leases[term] > 0)


def _pack(table: Table, term: int, lane: Lane, row: int) -> None:
    place, norm = lane.starts[row], 0.0
    dual, stiffness = table.duals[term], table.stiffness[term]
    for entry in range(table.starts[term], table.starts[term + 1]):
        atom, coefficient = table.atoms[entry], table.coefficients[entry]
        lane.atoms[place], lane.coefficients[place], lane.slots[place] = atom, coefficient, row % BATCH_ROWS
        lane.exchange[_push_on(atom)] += coefficient * dual
        lane.inertia[atom] += stiffness * abs(coefficient)
        norm += abs(coefficient)
        place += 1
    step, above, below = stiffness / norm, table.above[term], table.below[term]
    if table.squared[term]:
        above, below = above / (above + step / 2), below / (below + step / 2)
    lane.working[row], lane.starts[row + 1], lane.constants[row] = term, place, table.constants[term]
    lane.steps[row], lane.upper[row], lane.lower[row], lane.squared[row] = step, above, -below, table.squared[term]
    lane.duals[row] = lane.anchors[row] = dual


def _blend(clock: Clock) -> tuple[float, float, float]:
    """Halpern's weights for the new point, the old one and the anchor. The last step of a round is a plain one."""
    share = (clock.step[0] + 1) / (clock.step[0] + 2)
    return (1.0, 0.0, 0.0) if clock.step[0] == clock.length[0] - 1 else (2 * share, -share, 1 - share)


def _travel(table: Table, atoms: Atoms, lane: Lane, row: int) -> tuple[float, float]:
    """The squared distances that a term's atoms and its dual have moved, in the method's norm, for each atom."""
    start, stop = lane.starts[row], lane.starts[row + 1]
    primal = 0.0
    for entry in range(start, stop):
        primal += abs(lane.coefficients[entry]) * atoms.movements[lane.atoms[entry]] ** 2
    dual = (lane.duals[row] - lane.anchors[row]) ** 2 / lane.steps[row]
    return primal * table.stiffness[lane.working[row]] / (stop - start), dual / (stop - start)


def _damped_ratio(share: float) -> float:
    """About `(share / (1 - share)) ** 0.3`, but between 1/4 and 4."""
    rest = 1 - share
    return (rest * rest + 15 * rest * share + 4 * share * share) / (4 * rest * rest + 15 * rest * share + share * share)
