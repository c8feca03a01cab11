"""GHDL's netlist as Verilog, gate for gate.

GHDL can write Verilog itself, but that of 2.0 is wrong without a word: it turns wide constants
into strings, and drops default branches, signs and some initial values. The netlist that it
starts from is right. A gate that is not known here is refused.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ..plan import FlowError
from . import LATCH
from .buffers import BUFFERS
from .ghdl_netlist import Gate, Module, Net
from .vhdl_text import port_default

BINARY = {"and": "&", "or": "|", "xor": "^", "xnor": "~^", "add": "+", "sub": "-", "eq": "=="}
BINARY |= {"ne": "!=", "lsl": "<<", "lsr": ">>"}
#: Each of these is two gates, one with `u` for unsigned before its name, and one with `s`.
ARITHMETIC = {"mul": "*", "div": "/", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
A, B = "$signed({0})", "$signed({1})"
#: The value of each gate that needs only its inputs, which are `{0}`, `{1}` and so on.
EXPRESSIONS = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in BINARY.items()},
    **{f"u{name}": f"{{0}} {sign} {{1}}" for name, sign in ARITHMETIC.items()},
    **{f"s{name}": f"{A} {sign} {B}" for name, sign in ARITHMETIC.items()},
    # An assignment truncates or extends its value.
    **dict.fromkeys(("signal", "isignal", "output", "ioutput", "port", "nop", "enable"), "{0}"),
    **dict.fromkeys(("utrunc", "strunc", "uextend"), "{0}"),
    "sextend": A,
    "not": "~{0}",
    "neg": "-{0}",
    "abs": f"{A} < 0 ? -{{0}} : {{0}}",
    "nand": "~({0} & {1})",
    "nor": "~({0} | {1})",
    "red_and": "&{0}",
    "red_or": "|{0}",
    "red_xor": "^{0}",
    "asr": f"{A} >>> {{1}}",
    "umin": "{0} < {1} ? {0} : {1}",
    "umax": "{0} > {1} ? {0} : {1}",
    "smin": f"{A} < {B} ? {A} : {B}",
    "smax": f"{A} > {B} ? {A} : {B}",
    "umod": "{0} % {1}",
    "srem": f"{A} % {B}",
    # VHDL's `mod` takes the sign of the divisor, and Verilog's `%` that of the dividend.
    "smod": f"{A} % {B} != 0 && ({A} < 0) != ({B} < 0) ? {A} % {B} + {B} : {A} % {B}",
    "mux2": "{0} ? {2} : {1}",
}
EDGES = ("posedge", "negedge")
#: The flip-flops, each with the place of its initial value among its inputs.
FLIP_FLOPS = {"dff": None, "idff": 2, "adff": None, "iadff": 4}
MEMORY_PORTS = ("mem_rd", "mem_rd_sync", "mem_wr_sync")
#: `'1'`, or `(others => '1')` to any depth, without the spaces.
UNIFORM_DEFAULT = re.compile(rb":=(?:\(others=>)*'([01xz])'\)*")
TRISTATE = "a tri-state driver cannot be measured; use a multiplexer"
TWO_EDGES = "a register with two clock edges cannot be measured; assign it under one"
LOST_REGISTER = (
    "GHDL fails to infer a register of this process, so the area would be wrong; reset each signal"
    " whole, and read and write an array in elements of one size"
)
REFUSED = {
    **dict.fromkeys(("inout", "iinout"), "an inout port cannot be measured; make it in or out"),
    **dict.fromkeys(("tri", "resolver"), TRISTATE),
    **dict.fromkeys(("mdff", "midff"), TWO_EDGES),
    "dlatch": LATCH,
}


def verilog(modules: Sequence[Module], files: Mapping[str, bytes]) -> str:
    """The netlist of the VHDL `files`, in which entities and their ports have `plain_name`s.

    Raises `FlowError` for what it cannot write.
    """
    entities = [module for module in modules if module.gates]
    if twins := [name for name, n in Counter(entity.name for entity in entities).items() if n > 1]:
        raise FlowError(f"GHDL gives two architectures of {plain_name(twins[0])} one name; use one")
    by_name = {module.name: module for module in (*modules, *entities)}
    writers = (_Writer(entity, by_name, files) for entity in entities)
    return "".join(f"{line}\n" for writer in writers for line in writer.lines())


def plain_name(name: str) -> str:
    """A name in one case, as VHDL ignores it, and with a record's field as `port.field`."""
    dotted = re.sub(r"\[(.*?)\]", r".\1", name.lower().replace("\\", ""))
    return re.sub(r"[^\w.]", "_", dotted, flags=re.ASCII)


class _Writer:
    """Writes one entity."""

    def __init__(
        self, module: Module, modules: Mapping[str, Module], files: Mapping[str, bytes]
    ) -> None:
        self._module, self._modules = module, modules
        self._ports = module.gates[0]
        self._drivers = {net: gate for gate in module.gates for net in gate.outputs}
        #: GHDL leaves the bits that nothing assigns as Z, though they keep their initial value.
        self._unassigned: dict[Net, str] = {}
        for gate in module.gates:
            if _kind(gate) == "isignal":
                for hole, offset in self._holes(gate.inputs[0]):
                    initial = self._initial_value(gate, gate.inputs[1])
                    self._unassigned[hole] = _slice(initial, offset, hole.width)
        for port, driver in zip(module.outputs, self._ports.inputs, strict=True):
            for hole, _ in self._holes(driver):
                self._unassigned[hole] = self._port_default(port, files) * hole.width

    def lines(self) -> Iterator[str]:
        module, gates = self._module, self._used_gates()
        ports = [
            f"{direction} wire [{width - 1}:0] \\{plain_name(name)} "
            for direction, widths in (("input", module.inputs), ("output", module.outputs))
            for name, width in widths.items()
            if width
        ]
        yield f"module \\{plain_name(module.name)} ({', '.join(ports)});"
        for gate in (self._ports, *gates):
            yield from self._declarations(gate)
        for name, net in zip(module.inputs, self._ports.outputs, strict=True):
            if net.width:
                yield f"assign {self._name(net)} = \\{plain_name(name)} ;"
        for name, driver in zip(module.outputs, self._ports.inputs, strict=True):
            if driver and driver.width:
                yield f"assign \\{plain_name(name)} = {self._value(driver)};"
        for gate in gates:
            for statement in self._statements(gate):
                if gate.location:
                    yield f'`line {gate.location[1]} "{gate.location[0]}" 0'
                yield statement
        yield "endmodule"

    def _holes(self, net: Net | None) -> Iterator[tuple[Net, int]]:
        """The parts of a signal's driver that are all Z, each with its offset."""
        if net:
            gate, offset = self._drivers[net], 0
            for part in filter(None, gate.inputs[::-1] if "concat" in _kind(gate) else [net]):
                if _kind(self._drivers[part]) == "const_z":
                    yield part, offset
                offset += part.width

    def _port_default(self, port: str, files: Mapping[str, bytes]) -> str:
        """The digit of an output's default, which only the source has."""
        name = port.partition("[")[0]
        file, line = self._ports.location or ("", "0")
        if not (default := port_default(files.get(file, b""), int(line), name)):
            return "z"
        if not (uniform := UNIFORM_DEFAULT.fullmatch(b"".join(default.lower().split()))):
            raise _refusal(self._ports, f"GHDL loses the default of the output {name}; assign it")
        return uniform[1].decode()

    def _used_gates(self) -> list[Gate]:
        """Those that an output depends on, which leaves out the assertions."""
        used, waiting = {self._ports}, [self._ports]
        while waiting:
            for net in waiting.pop().inputs:
                if net and (driver := self._drivers[net]) not in used:
                    used.add(driver)
                    waiting.append(driver)
        return [gate for gate in self._module.gates[1:] if gate in used]

    def _declarations(self, gate: Gate) -> Iterator[str]:
        kind = _kind(gate)
        if kind in EDGES or kind.startswith(("const_", "memory")):
            return
        # The first output of a memory's port only links it to the next port.
        for net in gate.outputs[kind in MEMORY_PORTS :]:
            assigned = kind in (*FLIP_FLOPS, "mem_rd_sync", "pmux", "mux4")
            if net.width:
                yield f"{'reg' if assigned else 'wire'} [{net.width - 1}:0] {self._name(net)};"

    def _statements(self, gate: Gate) -> Iterator[str]:
        kind = _kind(gate)
        if kind in REFUSED:
            raise _refusal(gate, REFUSED[kind])
        if not kind:
            yield self._instance(gate)
        elif kind in ("memory", "memory_init"):
            yield from self._memory(gate)
        elif kind in (*EDGES, *MEMORY_PORTS) or kind.startswith("const_"):
            pass  # Each is written where it is used.
        elif not gate.outputs[0].width:
            pass
        elif kind in FLIP_FLOPS:
            yield from self._flip_flop(gate)
        elif kind in ("pmux", "mux4"):
            yield self._case(gate)
        else:
            yield f"assign {self._name(gate.outputs[0])} = {self._expression(gate)};"

    def _expression(self, gate: Gate) -> str:
        kind, width = _kind(gate), gate.outputs[0].width
        values = [self._value(net) for net in gate.inputs]
        if kind in ("isignal", "ioutput") and not gate.inputs[0]:
            return values[1]
        if kind in EXPRESSIONS:
            return EXPRESSIONS[kind].format(*values)
        if kind.startswith("concat"):
            parts = (self._value(net) for net in gate.inputs if not net or net.width)
            return f"{{{', '.join(parts)}}}"
        if kind == "extract":
            offset = int(gate.parameters[0])
            if bits := self._constant(gate.inputs[0]):
                return _literal(_slice(bits, offset, width))
            return f"{values[0]}[{offset + width - 1}:{offset}]"
        raise _refusal(gate, f"GHDL's gate {kind} cannot be read; try another version of GHDL")

    def _case(self, gate: Gate) -> str:
        output = self._name(gate.outputs[0])
        select, *choices = map(self._value, gate.inputs)
        if _kind(gate) == "mux4":
            labels = [f"2'd{index}" for index in range(4)]
        else:
            # The select is one-hot, and the default comes before the choice for its bit 0.
            bits = self._constant(gate.inputs[0])
            labels = [
                _literal(_slice(bits, index, 1)) if bits else f"{select}[{index}]"
                for index in range(len(choices) - 1)
            ]
            select, labels, choices = "1'b1", [*labels, "default"], [*choices[1:], choices[0]]
        branches = (f"{label}: {output} = {x};" for label, x in zip(labels, choices, strict=True))
        return f"always @* (* parallel_case *) case ({select}) {' '.join(branches)} endcase"

    def _flip_flop(self, gate: Gate) -> Iterator[str]:
        kind, output = _kind(gate), self._name(gate.outputs[0])
        edge, load = self._edge(gate, gate.inputs[0]), f"{output} <= {self._value(gate.inputs[1])};"
        if (place := FLIP_FLOPS[kind]) is not None:
            yield f"initial {output} = {_literal(self._initial_value(gate, gate.inputs[place]))};"
        if kind.endswith("adff"):
            # An event needs a wire, even where the reset is a constant.
            reset, value = f"{output[:-1]}$reset ", self._value(gate.inputs[3])
            yield f"wire {reset} = {self._value(gate.inputs[2])};"
            yield f"always @({edge}, posedge {reset}) if ({reset}) {output} <= {value}; else {load}"
        else:
            yield f"always @({edge}) {load}"

    def _memory(self, gate: Gate) -> Iterator[str]:
        """The ports act in the order of their chain, so a read sees the writes before it."""
        ports: list[Gate] = []
        while (link := (ports[0] if ports else gate).inputs[0]) and self._drivers[link] is not gate:
            ports.insert(0, self._drivers[link])
        data = [port.outputs[1] if port.outputs[1:] else port.inputs[4] for port in ports]
        widths = {net.width for net in data if net}
        if len(widths) != 1 or gate.outputs[0].width % min(widths):
            raise _refusal(gate, "a memory with ports of several widths cannot be read")
        name, (width,) = self._name(gate.outputs[0]), widths
        depth = gate.outputs[0].width // width
        yield f"reg [{width - 1}:0] {name} [0:{depth - 1}];"
        if _kind(gate) == "memory_init":
            bits = self._initial_value(gate, gate.inputs[1])
            contents = (_slice(bits, index * width, width) for index in range(depth))
            for index, word in enumerate(contents):
                if word.strip("x"):
                    yield f"initial {name}[{index}] = {_literal(word)};"
        #: The edge, the enable, the address and the data of each write so far.
        writes: list[tuple[str, str, str, str]] = []
        for port in ports:
            address = self._value(port.inputs[1])
            edge = None if _kind(port) == "mem_rd" else self._edge(port, port.inputs[2])
            enable = self._value(port.inputs[3]) if edge else ""
            if edge and _kind(port) == "mem_wr_sync":
                writes.append((edge, enable, address, self._value(port.inputs[4])))
                continue
            value, output = f"{name}[{address}]", self._name(port.outputs[1])
            for write_edge, write_enable, write_address, written in writes:
                if edge in (None, write_edge):
                    value = f"{write_enable} && {write_address} == {address} ? {written} : {value}"
            if edge:
                yield f"always @({edge}) if ({enable}) {output} <= {value};"
            else:
                yield f"assign {output} = {value};"
        for edge in dict.fromkeys(write[0] for write in writes):
            # In one process, the later of two writes to a word wins.
            stores = (f"if ({e}) {name}[{a}] <= {d};" for clock, e, a, d in writes if clock == edge)
            yield f"always @({edge}) begin {' '.join(stores)} end"

    def _instance(self, gate: Gate) -> str:
        module = self._modules[gate.kind]
        cell = module.name.removeprefix("\\")
        # A component with no entity is a vendor's cell or a Verilog module, where case matters.
        spelt = plain_name if module.gates else str.upper if cell.upper() in BUFFERS else str
        if gate.parameters and spelt is str:
            raise _refusal(
                gate,
                f"the entity {cell} is in none of the files, and generics cannot be passed to a"
                " Verilog module or a vendor's cell",
            )
        pins = [
            *zip(module.inputs, gate.inputs, strict=True),
            *zip(module.outputs, gate.outputs, strict=True),
        ]
        wires = (f".\\{spelt(pin)} ({self._value(net)})" for pin, net in pins if net and net.width)
        label = f"{plain_name(gate.name)}$i{gate.outputs[0].number}"
        return f"\\{spelt(cell)} \\{label} ({', '.join(wires)});"

    def _edge(self, gate: Gate, net: Net | None) -> str:
        if not net or _kind(edge := self._drivers[net]) not in EDGES:
            raise _refusal(gate, LOST_REGISTER)
        return f"{_kind(edge)} {self._value(edge.inputs[0])}"

    def _initial_value(self, gate: Gate, net: Net | None) -> str:
        if bits := self._constant(net):
            return bits
        if net:
            kind = _kind(driver := self._drivers[net])
            if kind in ("signal", "isignal"):
                return self._initial_value(gate, driver.inputs[-1])
            if kind == "extract":
                whole = self._initial_value(gate, driver.inputs[0])
                return _slice(whole, int(driver.parameters[0]), net.width)
            if kind.startswith("concat"):
                return "".join(self._initial_value(gate, part) for part in driver.inputs)
        raise _refusal(gate, "an initial value must be a constant")

    def _name(self, net: Net) -> str:
        """An escaped name that no port can have. It keeps a signal's own name, for reports."""
        return f"\\{plain_name(self._drivers[net].name).strip('_')}${net.number} "

    def _value(self, net: Net | None) -> str:
        if not net or not net.width:
            return "1'b0" if net else "'bx"
        if _kind(driver := self._drivers[net]) in EDGES:
            raise _refusal(driver, LOST_REGISTER)
        bits = self._constant(net)
        return _literal(bits) if bits else self._name(net)

    def _constant(self, net: Net | None) -> str | None:
        """A constant's digits, with the top bit first."""
        if not net or not _kind(gate := self._drivers[net]).startswith("const_"):
            return None
        if net in self._unassigned:
            return self._unassigned[net]
        kind, numbers = _kind(gate).removeprefix("const_"), list(map(int, gate.parameters))
        if kind in ("x", "z", "0"):
            return kind * net.width
        if kind in ("ub32", "sb32", "bit"):
            words = [f"{number:032b}" for number in numbers]
        elif kind in ("ul32", "log"):
            # Each word of values is followed by one that marks the bits that are Z or X.
            words = [
                "".join("01zx"[(value >> i & 1) + 2 * (mark >> i & 1)] for i in range(31, -1, -1))
                for value, mark in zip(numbers[::2], numbers[1::2], strict=True)
            ]
        else:
            raise _refusal(gate, f"GHDL's constant {kind} cannot be read")
        bits = "".join(reversed(words))
        return bits.rjust(net.width, bits[0] if kind == "sb32" else "0")[-net.width :]


def _kind(gate: Gate) -> str:
    """The name of one of GHDL's own gates, and empty for an instance of a module."""
    return gate.kind[1:].lower() if gate.kind.startswith("$") else ""


def _slice(bits: str, offset: int, width: int) -> str:
    return bits[len(bits) - offset - width : len(bits) - offset]


def _literal(bits: str) -> str:
    return f"{len(bits)}'b{bits}"


def _refusal(gate: Gate, reason: str) -> FlowError:
    return FlowError(f"{':'.join(gate.location)}: {reason}" if gate.location else reason)
