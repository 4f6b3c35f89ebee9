"""Parts of the search's kernel for Python to call, on one whole code at a time.

A code is given as rows of source, target and type.
"""

from graphdb_fas.jit import inline, kernel
from graphdb_fas.mining.code import MINIMAL, judge, write_root, write_step
from graphdb_fas.mining.findings import Found, can_qualify, report_shape, rival_weight
from graphdb_fas.mining.records import Code, Record, Records
from graphdb_fas.model.columns import Int64s


@kernel
def is_least(code: Code, types: Records, steps: Int64s) -> bool:
    _write(code, types, steps)
    return len(steps) == 1 or judge(code, types, len(steps) - 1) == MINIMAL


@kernel
def write_shape(code: Code, types: Records, steps: Int64s, found: Found) -> None:
    _write(code, types, steps)
    report_shape(code, types, len(steps) - 1, found, 0)


@kernel
def qualifies(goal: Record, weight: float, size: int) -> bool:
    return can_qualify(goal, weight, size)


@kernel
def outweighs(goal: Record, larger_weight: float, weight: float) -> bool:
    return larger_weight >= rival_weight(goal, weight)


@inline
def _write(code: Code, types: Records, steps: Int64s) -> None:
    write_root(code, steps[0, 2])
    for depth in range(1, len(steps)):
        write_step(code, types, depth, steps[depth, 0], steps[depth, 1], steps[depth, 2])
