"""The loops of alignment and clustering. `psl_lsp.Library` compiles them, and states what they may do.

Among the words of one group, the pair of `i` and a later `j` is number `j * (j - 1) // 2 + i`.
"""

import math

from soinen_model.lexicon.layout import Floats, Indices, Pairs, Places, Scratch, Words

# Affixes come and go, so a gap before or after the whole other word costs only this share.
OUTER_GAP = 0.4
_MATCH, _ONLY_FIRST, _ONLY_SECOND = 0, 1, 2


def align_pairs(
    words: Words,
    pairs: Pairs,
    chosen: Indices,
    count: int,
    scores: Floats,
    width: int,
    best: Floats,
    moves: Places,
    totals: Floats,
) -> None:
    """Information-weighted sequence alignment (Dellert 2018) of the chosen pairs, which share two languages."""
    for number in range(count):
        pair = chosen[number]
        one, other = words.starts[pairs.firsts[pair]], words.starts[pairs.seconds[pair]]
        rows, columns = words.starts[pairs.firsts[pair] + 1] - one, words.starts[pairs.seconds[pair] + 1] - other
        stride = columns + 1
        best[0] = 0.0
        for j in range(columns):
            best[j + 1] = best[j] + scores[words.sounds[other + j]] * words.weights[other + j] * OUTER_GAP
        for i in range(rows):
            row, weight = words.sounds[one + i] * width, words.weights[one + i]
            above, here = i * stride, (i + 1) * stride
            best[here] = best[above] + scores[row] * weight * OUTER_GAP
            for j in range(columns):
                sound, other_weight = words.sounds[other + j], words.weights[other + j]
                both = best[above + j] + scores[row + sound] * math.sqrt((weight**2 + other_weight**2) / 2)
                first = best[above + j + 1] + scores[row] * weight * (OUTER_GAP if j == columns - 1 else 1.0)
                second = best[here + j] + scores[sound] * other_weight * (OUTER_GAP if i == rows - 1 else 1.0)
                best[here + j + 1], moves[here + j + 1] = _best_move(both, first, second)
        totals[number] = best[rows * stride + columns]
        i, j = rows, columns
        while i > 0:
            move = moves[i * stride + j] if j > 0 else _ONLY_FIRST
            if move != _ONLY_SECOND:
                i -= 1
                pairs.matches[pairs.starts[pair] + i] = j - 1 if move == _MATCH else -1
            j -= move != _ONLY_FIRST


def count_matches(
    words: Words, pairs: Pairs, chosen: Indices, count: int, shares: Floats, width: int, counts: Floats
) -> None:
    """Adds each pair's share to the cell of every column of its alignment."""
    for number in range(count):
        pair, share = chosen[number], shares[number]
        one, other = words.starts[pairs.firsts[pair]], words.starts[pairs.seconds[pair]]
        passed = 0
        for i in range(words.starts[pairs.firsts[pair] + 1] - one):
            j = pairs.matches[pairs.starts[pair] + i]
            counts[words.sounds[one + i] * width + (words.sounds[other + j] if j >= 0 else 0)] += share
            for skipped in range(passed, j):
                counts[words.sounds[other + skipped]] += share
            passed = max(passed, j + 1)
        for skipped in range(other + passed, words.starts[pairs.seconds[pair] + 1]):
            counts[words.sounds[skipped]] += share


def cluster(
    group_starts: Indices, count: int, distances: Floats, threshold: float, sizes: Indices, clusters: Indices
) -> None:
    """UPGMA in each group, which uses up `distances`. A cluster bears the place of its first word in the group."""
    first_pair = 0
    for group in range(count):
        start, size = group_starts[group], group_starts[group + 1] - group_starts[group]
        for i in range(size):
            clusters[start + i], sizes[i] = i, 1
        for _ in range(size - 1):
            kept, gone, distance = _nearest(distances, first_pair, sizes, size)
            if distance > threshold:
                break
            _join(distances, first_pair, sizes, size, kept, gone)
            for i in range(start, start + size):
                clusters[i] = kept if clusters[i] == gone else clusters[i]
        first_pair += size * (size - 1) // 2


def align_groups(
    words: Words, pairs: Pairs, group_starts: Indices, count: int, distances: Floats, scratch: Scratch, columns: Indices
) -> None:
    """T-Coffee (Notredame, Higgins and Heringa 2000), which uses up `distances`. Gives each sound its column."""
    first_pair = 0
    for group in range(count):
        start, size = group_starts[group], group_starts[group + 1] - group_starts[group]
        _fill_library(words, pairs, start, size, first_pair, distances, scratch)
        for i in range(size):
            scratch.clusters[i], scratch.sizes[i] = i, 1
            scratch.widths[i] = words.starts[start + i + 1] - words.starts[start + i]
            for place in range(scratch.widths[i]):
                columns[words.starts[start + i] + place] = place
        for _ in range(size - 1):
            kept, gone, _distance = _nearest(distances, first_pair, scratch.sizes, size)
            _join(distances, first_pair, scratch.sizes, size, kept, gone)
            _gather_support(words, start, size, kept, gone, scratch, columns)
            _merge_columns(words, start, size, kept, gone, scratch, columns)
        first_pair += size * (size - 1) // 2


def _best_move(both: float, first: float, second: float) -> tuple[float, int]:
    """Ties go to a gap, which puts gaps late: of a doubled sound, the first half is matched."""
    gap, move = (first, _ONLY_FIRST) if first >= second else (second, _ONLY_SECOND)
    return (both, _MATCH) if both > gap + 1e-9 else (gap, move)


def _pair(i: int, j: int) -> int:
    return max(i, j) * (max(i, j) - 1) // 2 + min(i, j)


def _nearest(distances: Floats, first_pair: int, sizes: Indices, size: int) -> tuple[int, int, float]:
    kept, gone, least = 0, 0, math.inf
    for j in range(size):
        for i in range(j if sizes[j] else 0):
            if sizes[i] and distances[first_pair + _pair(i, j)] < least:
                kept, gone, least = i, j, distances[first_pair + _pair(i, j)]
    return kept, gone, least


def _join(distances: Floats, first_pair: int, sizes: Indices, size: int, kept: int, gone: int) -> None:
    for i in range(size):
        if sizes[i] and i != kept and i != gone:
            to_kept, to_gone = first_pair + _pair(i, kept), first_pair + _pair(i, gone)
            total = sizes[kept] * distances[to_kept] + sizes[gone] * distances[to_gone]
            distances[to_kept] = total / (sizes[kept] + sizes[gone])
    sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0


def _fill_library(
    words: Words, pairs: Pairs, start: int, size: int, first_pair: int, distances: Floats, scratch: Scratch
) -> None:
    """For each sound its partner in every word of the group, and for each two words the trust in their alignment."""
    origin = words.starts[start]
    for j in range(size):
        scratch.trust[j * size + j] = 1.0
        other = words.starts[start + j] - origin
        for place in range(words.starts[start + j + 1] - words.starts[start + j]):
            for i in range(size):
                scratch.partners[(other + place) * size + i] = place if i == j else -1
        for i in range(j):
            pair, one = first_pair + _pair(i, j), words.starts[start + i] - origin
            scratch.trust[i * size + j] = scratch.trust[j * size + i] = min(1.0, max(0.05, 1 - distances[pair] / 1.5))
            for place in range(words.starts[start + i + 1] - words.starts[start + i]):
                match = pairs.matches[pairs.starts[pair] + place]
                scratch.partners[(one + place) * size + j] = match
                if match >= 0:
                    scratch.partners[(other + match) * size + i] = place


def _gather_support(
    words: Words, start: int, size: int, kept: int, gone: int, scratch: Scratch, columns: Indices
) -> None:
    """How strongly each two columns of two clusters are linked, directly or through a third word."""
    origin, stride = words.starts[start], scratch.widths[gone] + 1
    for cell in range((scratch.widths[kept] + 1) * stride):
        scratch.support[cell] = 0.0
    for i in range(size):
        for j in range(size if scratch.clusters[i] == kept else 0):
            for third in range(size if scratch.clusters[j] == gone else 0):
                if third == i:
                    continue
                trust = min(scratch.trust[i * size + third], scratch.trust[third * size + j])
                for sound in range(words.starts[start + i], words.starts[start + i + 1]):
                    step = scratch.partners[(sound - origin) * size + third]
                    end = (
                        scratch.partners[(words.starts[start + third] - origin + step) * size + j] if step >= 0 else -1
                    )
                    if end >= 0:
                        scratch.support[(columns[sound] + 1) * stride + columns[words.starts[start + j] + end] + 1] += (
                            trust
                        )


def _merge_columns(
    words: Words, start: int, size: int, kept: int, gone: int, scratch: Scratch, columns: Indices
) -> None:
    height, width = scratch.widths[kept], scratch.widths[gone]
    best, stride = scratch.support, width + 1
    for i in range(1, height + 1):
        for cell in range(i * stride + 1, (i + 1) * stride):
            both = best[cell - stride - 1] + best[cell]
            best[cell], scratch.moves[cell] = _best_move(both, best[cell - stride], best[cell - 1])
    i, j, merged = height, width, 0
    while i > 0 or j > 0:
        move = _ONLY_SECOND if i == 0 else _ONLY_FIRST if j == 0 else scratch.moves[i * stride + j]
        merged += 1
        if move != _ONLY_SECOND:
            i -= 1
            scratch.from_end[i] = merged
        if move != _ONLY_FIRST:
            j -= 1
            scratch.from_end[height + j] = merged
    for word in range(size):
        if scratch.clusters[word] == kept or scratch.clusters[word] == gone:
            shift = height if scratch.clusters[word] == gone else 0
            for sound in range(words.starts[start + word], words.starts[start + word + 1]):
                columns[sound] = merged - scratch.from_end[shift + columns[sound]]
            scratch.clusters[word] = kept
    scratch.widths[kept] = merged
