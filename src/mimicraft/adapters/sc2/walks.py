"""Walking distances on a grid."""

from functools import lru_cache

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from mimicraft.micro.view import Array

STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


def cell(at: complex) -> tuple[int, int]:
    return int(at.imag), int(at.real)


class Walks:
    """A place that cannot be walked on counts as the nearest one that can."""

    def __init__(self, walkable: Array) -> None:
        self._shape, padded = walkable.shape, np.pad(walkable, 1)
        rows, columns = walkable.nonzero()
        ends, lengths = [], []
        for up, right in STEPS:
            ok = padded[rows + 1 + up, columns + 1 + right]
            ok &= padded[rows + 1 + up, columns + 1] & padded[rows + 1, columns + 1 + right]
            start = rows[ok] * self._shape[1] + columns[ok]
            ends.append([start, start + up * self._shape[1] + right])
            lengths.append(np.full(len(start), np.hypot(up, right)))
        pairs = tuple(np.concatenate(ends, axis=1).astype(np.int32))
        self._graph = coo_array((np.concatenate(lengths), pairs), (walkable.size,) * 2).tocsr()
        self._nearest = distance_transform_edt(~walkable, return_distances=False, return_indices=True)
        self._from = lru_cache(maxsize=32)(self._spread)

    def _node(self, at: complex) -> int:
        row, column = np.clip(cell(at), 0, np.subtract(self._shape, 1))
        return int(np.ravel_multi_index(tuple(self._nearest[:, row, column]), self._shape))

    def _spread(self, node: int) -> tuple[Array, Array]:
        far, before = dijkstra(self._graph, directed=False, indices=node, return_predecessors=True)
        return far, before

    def field(self, start: complex) -> Array:
        """By [y, x]; infinite where no way leads."""
        return self._from(self._node(start))[0].reshape(self._shape)

    def distance(self, start: complex, end: complex) -> float:
        return float(self._from(self._node(start))[0][self._node(end)])

    def way(self, start: complex, end: complex) -> list[complex]:
        before, nodes = self._from(self._node(end))[1], [self._node(start)]
        while before[nodes[-1]] >= 0:
            nodes.append(before[nodes[-1]])
        return [complex(*divmod(node, self._shape[1])[::-1]) + (0.5 + 0.5j) for node in nodes]
