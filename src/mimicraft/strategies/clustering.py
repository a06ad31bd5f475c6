"""Gemine's procedure: Ward's linkage on the early game, cut into as many strategies as stand apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, dendrogram, linkage, to_tree
from scipy.spatial.distance import squareform

from mimicraft.errors import InputError
from mimicraft.records.builds import Build
from mimicraft.records.sides import STEP
from mimicraft.rules import Rules
from mimicraft.strategies.centroids import Centroids, Space, count_orders
from mimicraft.strategies.naming import name_groups

MOST_TIMES, TWIGS = 120, 60
LINKED_BUILDS = 2500  # linkage is quadratic; the other builds join the nearest centroid
RELEVANT_SHARE = 0.03
LEAST_SPREAD = 0.3  # or one early Stargate would outweigh everything else in its game
MOST_STRATEGIES, LEAST_SHARE, LEAST_BUILDS = 8, 0.03, 3
EXPLAINED = 0.025  # of all the variance, by a split that is worth making
OVER_NOISE = 4  # and in variances of one build, since any split of a few builds explains much
LEAST_APART = 24  # squared, between two centroids: one building half a minute later. Less is only timing


def cluster(
    builds: Sequence[Build], rules: Rules | None, count: int | None, until: float, seed: int
) -> tuple[Centroids, dict[str, Any]]:
    """The strategies, commonest first, and the top of the dendrogram."""
    sample = [
        builds[i] for i in np.sort(np.random.default_rng(seed).permutation(len(builds))[:LINKED_BUILDS])
    ]
    until = min(until, float(np.median([build.seconds or until for build in sample])))
    whole = [build for build in sample if (build.seconds or until) >= until]
    space = _space(whole, until)
    points = space.points(whole)
    if count is not None and not 1 <= count <= (distinct := len({point.tobytes() for point in points})):
        raise InputError(f"the number of clusters must be from 1 to {distinct} for these games, not {count}")
    root = _ward(points.reshape(len(whole), -1).astype(float))
    nodes = _cut(root, count, variance=float(np.square(points).sum()))
    centres = np.array([points[node.pre_order()].mean(axis=0) for node in nodes])
    found = Centroids([""] * len(nodes), space, centres)
    nearest = found.distances(sample).argmin(axis=1)
    sizes = np.bincount(nearest, minlength=len(nodes))
    order = [i for i in np.argsort(-sizes, kind="stable") if sizes[i]]
    names = name_groups([build.timings for build in sample], [nearest == i for i in order], until, rules)
    branches = _branches(root, {nodes[i].id: name for i, name in zip(order, names, strict=True)})
    return replace(found, names=names, centres=centres[order]), branches or {}


def _space(builds: Sequence[Build], until: float) -> Space:
    used = Counter(item for build in builds for item in {o.item for o in build.orders if o.time <= until})
    items = sorted(item for item, games in used.items() if games >= RELEVANT_SHARE * len(builds))
    times = np.linspace(until, 0, int(np.clip(until // STEP, 1, MOST_TIMES)), False, dtype=np.float32)[::-1]
    counts = count_orders(builds, items, times)
    return Space(items, times.copy(), counts.mean(axis=0), np.maximum(counts.std(axis=0), LEAST_SPREAD))


def _ward(points: Any) -> ClusterNode:
    if len(points) == 1:
        return ClusterNode(0)
    return to_tree(_linkage(points))


class Twigs(NamedTuple):
    """The top of the dendrogram, for drawing."""

    links: list[tuple[list[float], list[float]]]  # the x and the y of each one's four corners
    leaves: list[list[Build]]  # from the left, at x = 5, 15, ...


def twigs(found: Centroids, builds: Sequence[Build]) -> Twigs:
    if len(builds := builds[:LINKED_BUILDS]) < 2:
        return Twigs([], [])
    merges = _linkage(found.space.points(builds).reshape(len(builds), -1).astype(float))
    drawn, (_, nodes) = dendrogram(merges, TWIGS, "lastp", no_plot=True), to_tree(merges, rd=True)
    leaves = [[builds[i] for i in nodes[leaf].pre_order()] for leaf in drawn["leaves"]]
    return Twigs(list(zip(drawn["icoord"], drawn["dcoord"], strict=True)), leaves)


def widest_gap(top: Twigs) -> int:
    """The number of clusters that one would read off a dendrogram."""
    heights = np.sort([max(y) for _, y in top.links])[::-1][:MOST_STRATEGIES]
    return int(np.diff(heights).argmin()) + 2


def _linkage(points: Any) -> Any:
    # A matrix product gives the distances tens of times as fast as SciPy's own loop.
    products = points @ points.T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    return linkage(squareform(np.sqrt(squares.clip(0)), checks=False), "ward")


def _cut(root: ClusterNode, count: int | None, variance: float) -> list[ClusterNode]:
    """Undo the highest merges first. Unless a count is given, a twig of oddities is not a strategy."""
    nodes = [root]
    least = 1 if count else max(LEAST_SHARE * root.count, LEAST_BUILDS)
    worth = 0 if count else variance * max(EXPLAINED, OVER_NOISE / root.count)
    while len(nodes) < (count or MOST_STRATEGIES):
        forks = [(fork, node) for node in nodes if (fork := _fork(node, least)) and fork.dist**2 / 2 > worth]
        forks = [(fork, node) for fork, node in forks if count or _apart(fork) >= LEAST_APART]
        if not forks:
            break
        fork, node = max(forks, key=lambda pair: pair[0].dist)
        nodes = [other for other in nodes if other is not node] + [fork.left, fork.right]
    return nodes


def _apart(fork: ClusterNode) -> float:
    return float(fork.dist**2 * fork.count / (2 * fork.left.count * fork.right.count))


def _fork(node: ClusterNode, least: float) -> ClusterNode | None:
    while not node.is_leaf() and min(node.left.count, node.right.count) < least:
        node = max(node.left, node.right, key=lambda branch: branch.count)
    return None if node.is_leaf() else node


def _branches(node: ClusterNode, names: dict[int, str]) -> dict[str, Any] | None:
    if node.id in names:
        return {"name": names[node.id], "height": node.dist}
    if node.id < min(names):  # merges are numbered from the bottom up
        return None
    found = [branch for side in (node.left, node.right) if side and (branch := _branches(side, names))]
    return {"height": node.dist, "branches": found} if len(found) == 2 else next(iter(found), None)
