"""Multiple alignment of cognate sets."""

from collections.abc import Sequence

import numpy as np

from psl_lsp import Progress, silent
from soinen_model.lexicon import kernels
from soinen_model.lexicon.comparison import Comparison
from soinen_model.lexicon.layout import Scratch
from soinen_model.lexicon.scores import Scorer, general_scores
from soinen_model.lexicon.words import GAP, AlignedSet, CognateSet, Member, WordList


def align(
    words: WordList, sets: Sequence[CognateSet], scorer: Scorer | None = None, progress: Progress = silent
) -> tuple[AlignedSet, ...]:
    """Aligns each two members of a set, and merges the results by T-Coffee. The word list gives the sounds' weights."""
    progress("Aligning", 0.0)
    groups = [tuple(sorted(one.members, key=lambda member: member.form.language)) for one in sets]
    comparison = Comparison(words, groups, progress)
    distances = comparison.distances(scorer or general_scores())
    progress("Aligning", 0.5)
    columns = np.zeros(len(comparison.words.sounds), np.int64)
    comparison.library.bind(
        kernels.align_groups,
        comparison.words,
        comparison.pairs,
        comparison.group_starts,
        len(groups),
        distances,
        _scratch(comparison),
        columns,
    )()
    places = iter(columns.tolist())
    return tuple(
        AlignedSet(one.id, group, _rows(group, [[next(places) for _ in member.positions] for member in group]))
        for one, group in zip(sets, groups, strict=True)
    )


def _scratch(comparison: Comparison) -> Scratch:
    size = int(np.diff(comparison.group_starts).max(initial=0))
    length = int(np.diff(comparison.words.starts[comparison.group_starts]).max(initial=0))
    # At worst every sound has a column of its own. Pages that are never touched cost no memory.
    cells = (length // 2 + 2) ** 2
    return Scratch(
        partners=np.zeros(length * size, np.int8),
        trust=np.zeros(size * size),
        sizes=np.zeros(size, np.int64),
        clusters=np.zeros(size, np.int64),
        widths=np.zeros(size, np.int64),
        support=np.zeros(cells),
        moves=np.zeros(cells, np.int8),
        from_end=np.zeros(length, np.int64),
    )


def _rows(members: Sequence[Member], columns: list[list[int]]) -> tuple[tuple[str, ...], ...]:
    width = max((places[-1] + 1 for places in columns), default=0)
    rows = []
    for member, places in zip(members, columns, strict=True):
        row = [GAP] * width
        for place, symbol in zip(places, member.sounds, strict=True):
            row[place] = symbol
        rows.append(tuple(row))
    return tuple(rows)
