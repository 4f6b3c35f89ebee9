"""A small map from a step to what has been seen of it. Its size does not depend on the labels."""

from graphdb_fas.jit import inline
from graphdb_fas.mining.records import NONE, Tallies

BACK_CHAINS = 1 << 10
"""Back edges are hashed to so many chains. After those, forward edges have one for each type."""


@inline
def _chain(source: int, target: int, type: int) -> int:
    return BACK_CHAINS + type if target > source else (33 * type + target) % BACK_CHAINS


@inline
def newest_tally(tallies: Tallies, type: int) -> int:
    """Of a forward edge. Where all steps have one source, that is the only one."""
    return int(tallies.chains[BACK_CHAINS + type])


@inline
def find_tally(tallies: Tallies, source: int, target: int, type: int) -> int:
    index: int = tallies.chains[_chain(source, target, type)]
    while index != NONE:
        tally = tallies.entries[index]
        if tally.target == target and tally.source == source and tally.type == type:
            break
        index = tally.previous
    return index


@inline
def open_tally(tallies: Tallies, index: int, source: int, target: int, type: int) -> None:
    tally = tallies.entries[index]
    tally.source, tally.target, tally.type = source, target, type
    chain = _chain(source, target, type)
    tally.previous, tallies.chains[chain] = tallies.chains[chain], index
    tally.last_graph, tally.count, tally.length, tally.cursor = NONE, 0, 0, 0
    tally.weight = tally.best = 0.0


@inline
def forget_tallies(tallies: Tallies, count: int) -> None:
    """Empty the map. The entries can still be read."""
    for index in range(count):
        tally = tallies.entries[index]
        tallies.chains[_chain(tally.source, tally.target, tally.type)] = NONE
