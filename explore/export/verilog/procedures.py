"""The statements of `always` blocks."""

from collections.abc import Hashable, Iterator

from .expressions import Expressions
from .netlist import Assign, Bits, Case, Statement, Switch
from .text import INDENT, LINE_LENGTH, Text, group, infix, literal, prefix, wrapped


def restricted(body: list[Statement], targets: dict[int, int]) -> list[Statement]:
    """What `body` does to the keys of `targets`, as assignments to their values."""
    kept: list[Statement] = []
    for statement in body:
        if isinstance(statement, Assign):
            pairs = [(targets[t], v) for t, v in zip(*statement, strict=True) if t in targets]
            if pairs:
                kept.append(Assign(*zip(*pairs, strict=True)))
            continue
        cases = [Case(p, restricted(inner, targets)) for p, inner in _reachable(statement)]
        while cases and not cases[-1].body:
            cases.pop()
        if cases and not cases[0].patterns:
            kept += cases[0].body
        elif cases:
            kept.append(Switch(statement.value, cases))
    return kept


def _reachable(switch: Switch) -> Iterator[Case]:
    """The cases that constant bits leave possible. One that always matches is the default."""
    for patterns, body in switch.cases:
        possible = [
            "".join("-" if net < 2 else digit for net, digit in zip(switch.value, p, strict=True))
            for p in patterns
            if all(net > 1 or d in ("-", str(net)) for net, d in zip(switch.value, p, strict=True))
        ]
        if not patterns or any(set(pattern) <= {"-"} for pattern in possible):
            yield Case((), body)
            return
        if possible:
            yield Case(tuple(possible), body)


def by_priority(body: list[Statement], whole: Bits) -> list[Statement]:
    """`body` with each last `if` that overrides all before it, such as a reset, moved first."""
    if not body:
        return body
    *earlier, last = body
    if isinstance(last, Assign):
        return [last] if last.target == whole else body
    (patterns, inner), *others = last.cases
    overrides = not others and isinstance(inner[0], Assign) and inner[0].target == whole
    if not earlier or not overrides:
        return body
    return [Switch(last.value, [Case(patterns, inner), Case((), by_priority(earlier, whole))])]


def skeleton(body: list[Statement]) -> Hashable:
    """The conditions of `body` without its assignments."""
    return tuple(
        (s.value, tuple((patterns, skeleton(inner)) for patterns, inner in s.cases))
        for s in body
        if isinstance(s, Switch)
    )


def merged(bodies: list[list[Statement]]) -> list[Statement]:
    """One body for several that have the same `skeleton` and assign different registers."""
    result: list[Statement] = []
    remaining = [iter(body) for body in bodies]
    while True:
        switches = []
        for statements in remaining:
            for statement in statements:
                if isinstance(statement, Switch):
                    switches.append(statement)
                    break
                result.append(statement)
        if not switches:
            return result
        alike = zip(*(switch.cases for switch in switches), strict=True)
        cases = [Case(same[0].patterns, merged([case.body for case in same])) for same in alike]
        result.append(Switch(switches[0].value, cases))


class Procedure:
    """A writer of statements that assign with `operator`."""

    def __init__(self, expressions: Expressions, operator: str) -> None:
        self._expressions = expressions
        self._operator = operator

    def lines(self, body: list[Statement], indent: str) -> Iterator[str]:
        for statement in body:
            if isinstance(statement, Assign):
                target = self._expressions.target(statement.target).flat
                self._expressions.subject = target.partition("[")[0].strip("{")
                value = self._expressions.of(statement.value)
                yield from wrapped(f"{target} {self._operator} ", value, ";", indent)
            elif _is_table(statement):
                yield from self._case(statement, indent)
            else:
                yield from self._if(statement, "if (", indent)
                yield f"{indent}end"

    def _if(self, switch: Switch, opening: str, indent: str) -> Iterator[str]:
        """An `if` and its `else`s, without the last `end`."""
        first, *others = switch.cases
        if not first.body and len(others) == 1 and not others[0].patterns:
            condition = prefix("~", self._matches(switch.value, first.patterns))
            yield from wrapped(opening, condition, ") begin", indent)
            yield from self.lines(others[0].body, indent + INDENT)
            return
        for patterns, body in switch.cases:
            if patterns:
                yield from wrapped(
                    opening, self._matches(switch.value, patterns), ") begin", indent
                )
                opening = "end else if ("
            elif len(body) == 1 and isinstance(body[0], Switch) and not _is_table(body[0]):
                yield from self._if(body[0], opening, indent)
                return
            else:
                yield f"{indent}end else begin"
            yield from self.lines(body, indent + INDENT)

    def _matches(self, value: Bits, patterns: tuple[str, ...]) -> Text:
        tests = []
        for pattern in patterns:
            pairs = [(net, int(d)) for net, d in zip(value, pattern, strict=True) if d != "-"]
            nets, digits = zip(*pairs, strict=True)
            tested = self._expressions.of(nets)
            if len(nets) > 1:
                tests.append(infix("==", [tested, literal(digits)]))
            else:
                tests.append(tested if digits[0] else prefix("~", tested))
        return infix("|", tests) if len(tests) > 1 else tests[0]

    def _case(self, switch: Switch, indent: str) -> Iterator[str]:
        yield from wrapped("case (", self._expressions.of(switch.value), ")", indent)
        inner = indent + INDENT
        for patterns, body in switch.cases:
            labels = [literal(tuple(map(int, pattern))) for pattern in patterns]
            heading = wrapped("", group("", labels or [Text("default")], ""), ":", inner)
            lines = list(self.lines(body, inner + INDENT))
            short = f"{heading[-1]} {lines[0].strip() if lines else ';'}"
            if len(lines) <= 1 and len(short) <= LINE_LENGTH:
                yield from (*heading[:-1], short)
            else:
                yield from (*heading[:-1], f"{heading[-1]} begin", *lines, f"{inner}end")
        if switch.cases[-1].patterns:
            yield f"{inner}default: ;"
        yield f"{indent}endcase"


def _is_table(switch: Switch) -> bool:
    """Whether the switch compares a word with several different constants, as `case` does."""
    patterns = [pattern for case in switch.cases for pattern in case.patterns]
    is_exact = "-" not in "".join(patterns) and len(set(patterns)) == len(patterns)
    return is_exact and len(patterns) > 1
