"""Gives whole groups of columns another proto-sound, wherever that shortens the description of the family.

This is what unites correspondences in complementary distribution, and what turns a change around.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from soinen_model.lexicon.layout import Indices
from soinen_model.soundlaws.comparative.alphabet import NONE, Flags
from soinen_model.soundlaws.comparative.analysis import Analysis
from soinen_model.soundlaws.comparative.columns import MISSING
from soinen_model.soundlaws.comparative.description import Account, Description
from soinen_model.soundlaws.comparative.direction import RARITY_IN_USE

_RIVALS = 3
_LEAST_GROUP = 3
_LEAST_SHARE = 0.05
_LEAST_TO_NAME = 0.2
_HOPELESS, _HOPELESS_PER_COLUMN = 10.0, 0.3


class Move(NamedTuple):
    """From one proto-sound to another. `group` tells the moves between the same two sounds apart."""

    source: int
    target: int
    group: object


def regrouped(analysis: Analysis, hopeless: set[Move]) -> Indices:
    """The rarest proto-sounds go first, and each gives up one group at most. Clear failures are added to `hopeless`."""
    protos, description = analysis.sites.protos.copy(), Description(analysis)
    rarities, accounts = analysis.columns.alphabet.rarities, dict[int, Account]()
    for source in sorted(np.unique(protos).tolist(), key=np.bincount(protos).__getitem__):
        own, best, saving = protos == source, None, 0.0
        proposed = *_moves_to_reflexes(analysis, own, source), *_moves_of_correspondences(analysis, own, source)
        moves = {(move.target, moved.tobytes()): (move, moved) for move, moved in proposed if move not in hopeless}
        for move, moved in moves.values():
            accounts |= {proto: description.of(proto, protos == proto) for proto in {*move[:2]} - accounts.keys()}
            before = accounts[source], accounts[move.target]
            after = description.of(source, own & ~moved), description.of(move.target, before[1].chosen | moved)
            # The laws that the search finds vary by luck, the more so in a large group. A rarer sound must beat that.
            doubt = RARITY_IN_USE * moved.sum() * max(0, rarities[move.target] - rarities[source])
            saved = round(description.cost_of_both(*before) - description.cost_of_both(*after) - doubt, 6)
            if saved > saving:
                best, saving = after, saved
            elif saved < -_HOPELESS - _HOPELESS_PER_COLUMN * moved.sum():
                hopeless.add(move)
        for account in _better_named(description, *best, own.sum()) if best else ():
            protos[account.chosen], accounts[account.proto] = account.proto, account
    return protos


def _better_named(description: Description, source: Account, target: Account, size: int) -> tuple[Account, Account]:
    """Of two proto-sounds that become one, either may be the older, unless the source had a small `size`."""
    is_merger = not source.chosen.any() and NONE not in (source.proto, target.proto)
    if is_merger and size > _LEAST_TO_NAME * target.chosen.sum():
        renamed = description.of(source.proto, target.chosen)
        if round(renamed.cost - target.cost, 6) < 0:
            return renamed, description.of(target.proto, source.chosen)
    return source, target


def _moves_to_reflexes(analysis: Analysis, own: Flags, source: int) -> Iterator[tuple[Move, Flags]]:
    """Groups of the columns of one proto-sound, each with a reflex in it that could be the older sound."""
    cells, expected = analysis.evidence, analysis.expected
    there, least = cells[own], max(_LEAST_GROUP, _LEAST_SHARE * own.sum())
    spread = Counter({reflex: (there == reflex).any(axis=1).sum() for reflex in np.unique(there).tolist()})
    del spread[MISSING], spread[source]
    for target, count in spread.most_common(_RIVALS):
        if source != NONE and 3 * count > len(there):
            yield Move(source, target, "all"), own
        if count < least:
            continue
        yield Move(source, target, "any language"), own & (analysis.columns.cells == target).any(axis=1)
        # One language alone may keep a contrast that the others have merged.
        irregular = ((there != MISSING) & (there != expected[own])).sum(axis=0)
        surprises = np.minimum(irregular, (there == target).sum(axis=0))
        if surprises.max() >= 2 * least:
            yield Move(source, target, language := surprises.argmax()), own & (cells[:, language] == target)


def _moves_of_correspondences(analysis: Analysis, own: Flags, source: int) -> Iterator[tuple[Move, Flags]]:
    cells, expected = analysis.evidence, analysis.expected
    vectors = [vector for vector, _ in Counter(map(tuple, expected[own].tolist())).most_common(2 * _RIVALS)]
    # The older sound may have changed in every language. Then only its other correspondences point to it.
    if source != NONE and own.sum() >= _LEAST_GROUP:
        alike = 2 * (expected == vectors[0]).sum(axis=1) >= len(vectors[0])
        for target, count in Counter(analysis.sites.protos[alike & ~own].tolist()).most_common(1):
            if target not in (NONE, source) and count > own.sum():
                yield Move(source, target, "all"), own
        # The language that has kept it may have few words in the sets.
        kept = Counter(reflex for reflex in vectors[0] if reflex in analysis.theory.protos)
        del kept[NONE], kept[source]
        yield from ((Move(source, target, "all"), own) for target, _ in kept.most_common(2))
    # The columns of one conditioned law may have been read the wrong way round.
    for vector in vectors:
        for target, _ in Counter(reflex for reflex in vector if reflex != source).most_common(2):
            moved = own & (expected == vector).all(axis=1) & (cells == target).any(axis=1)
            if moved.sum() >= _LEAST_GROUP:
                yield Move(source, target, vector), moved
