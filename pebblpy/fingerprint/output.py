"""Which instructions of a function only serve its messages, as in ``if self.verbose: print(x)``.

What is read there alone cannot change a search, so ranks and runs may differ in it.
"""

from collections.abc import Iterator
from dis import Instruction, hasjrel, stack_effect
from itertools import accumulate

_WRITERS = {"print", "write", "flush", "log", "debug", "info", "warn", "warning", "error"}
_CLOCKS = {"time", "monotonic", "perf_counter", "process_time", "now", "total_seconds"}
_HARMLESS = _WRITERS | _CLOCKS | {"getLogger", "format", "int", "len", "repr", "round", "str"}

_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_ENDINGS = ("POP_TOP", "STORE", "DELETE", "YIELD", "RETURN", "RAISE", "RERAISE", "RESUME")
_RETURNED = -1

Statement = list[Instruction]


def for_output_only(steps: list[Instruction]) -> set[int]:
    """The offsets of calls that write, and of the conditions and local variables behind them."""
    found: set[int] = set()
    next_effect: dict[int, int] = {}  # from a statement, the first one that does more than write
    following = _RETURNED
    for statement in reversed(list(_statements(steps))):
        first, last = statement[0], statement[-1]
        target = next_effect.get(last.argval, last.argval) if last.opcode in hasjrel else None
        if first is last and target is not None and "_IF_" not in last.opname:
            following = target if last.opname.startswith("JUMP") else first.offset
        elif first.opname in ("LOAD_CONST", "RETURN_CONST") and _returns_none(statement):
            following = _RETURNED
        elif _is_harmless(statement) and (
            (last.opname == "POP_TOP" and statement[-2].opname in _CALLS)
            or (last.opname.startswith("POP_JUMP") and target == following)
            or (last.opname == "STORE_FAST" and _is_only_loaded_at(found, last.argval, steps))
        ):
            callees = {step.offset for step in _callees(statement)}  # one may be a method
            found |= {step.offset for step in statement} - callees
        else:
            following = first.offset
        next_effect[first.offset] = following
    return found


def _statements(steps: list[Instruction]) -> Iterator[Statement]:
    """Runs of instructions of which only the last can store, yield or jump."""
    statement: Statement = []
    for step in steps:
        if step.is_jump_target and statement:
            yield statement
            statement = []
        statement.append(step)
        if step.opcode in hasjrel or step.opname.startswith(_ENDINGS):
            yield statement
            statement = []


def _returns_none(statement: Statement) -> bool:
    returns = statement[-1].opname.startswith("RETURN")
    return returns and len(statement) <= 2 and statement[0].argval is None


def _is_harmless(statement: Statement) -> bool:
    """Whether it leaves no value for later, and calls nothing that could change the search."""
    depths = _depths(statement)
    whole = depths[-1] == 0 and min(depths[:-1], default=0) > 0
    return whole and all(callee.argval in _HARMLESS for callee in _callees(statement))


def _callees(statement: Statement) -> Iterator[Instruction]:
    """For each call, the last name that was loaded below its arguments on the stack."""
    steps = list(zip(statement, _depths(statement), strict=True))
    for place, (call, result) in enumerate(steps):
        if call.opname in _CALLS:
            below = (step for step, depth in reversed(steps[:place]) if depth <= result + 1)
            yield next((step for step in below if isinstance(step.argval, str)), call)


def _depths(statement: Statement) -> list[int]:
    return list(accumulate(stack_effect(step.opcode, step.arg, jump=False) for step in statement))


def _is_only_loaded_at(offsets: set[int], variable: str, steps: list[Instruction]) -> bool:
    loads = {
        step.offset
        for step in steps
        if "LOAD_FAST" in step.opname
        and variable in (step.argval if isinstance(step.argval, tuple) else [step.argval])
    }
    return bool(loads) and loads <= offsets
