"""The sounds of ancestors that explain a column of an alignment most cheaply (Sankoff 1975)."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from soinen_model.lexicon.layout import Floats, Indices
from soinen_model.lexicon.trees import Node


class Lineages:
    """A tree whose nodes are numbered so that each comes after its children."""

    def __init__(self, tree: Node) -> None:
        self.nodes = list(tree.walk())
        numbers = {id(node): number for number, node in enumerate(self.nodes)}
        self._parents = {numbers[id(child)]: numbers[id(node)] for node in self.nodes for child in node.children}

    def changes(self, attested: Mapping[int, Indices], costs: Floats) -> Iterator[tuple[int, Indices, Indices]]:
        """Each node below the words' last common ancestor, with its parent's sounds and its own.

        `attested` has an aligned word for some nodes. An ancestor's sound is one that occurs in the column.
        """
        rows = np.array(list(attested.values()))
        states = _commonest_first(rows)
        steps = costs[states[:, :, None], states[:, None, :]]
        below = {node: np.where(states == row[:, None], 0.0, np.inf) for node, row in attested.items()}
        edges = []
        while len(below) > 1:
            node = min(below)
            choices = steps + below.pop(node)[:, None, :]
            parent = self._parents[node]
            below[parent] = below.get(parent, 0.0) + choices.min(axis=2)
            # A tie puts the change as late as possible.
            edges.append((node, (choices - 1e-9 * np.eye(states.shape[1])).argmin(axis=2)))
        columns = np.arange(len(states))
        chosen = {root: total.round(9).argmin(axis=1) for root, total in below.items()}
        for node, best in reversed(edges):
            older = chosen[self._parents[node]]
            chosen[node] = best[columns, older]
            yield node, states[columns, older], states[columns, chosen[node]]


def _commonest_first(rows: Indices) -> Indices:
    """The different sounds of each column, repeated as needed to fill one width."""
    columns: Sequence[list[int]] = rows.T.tolist()
    ranked = [sorted(set(column), key=lambda state: (-column.count(state), -state)) for column in columns]
    width = max(map(len, ranked))
    return np.array([(states * width)[:width] for states in ranked])
