"""The Verilog writer, on a design with every construct that a generator might use."""

import re
import subprocess

import pytest
from amaranth import Array, Cat, ClockDomain, ClockSignal, Const, Module, Mux, Signal, signed
from amaranth.hdl import Fragment
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from explore.export.verilog import source_of, write_verilog
from flows import rtlil
from flows.plan import FlowError, Plan


class RunningSum(wiring.Component):
    """An accumulator.

    This paragraph stays in the source.
    """

    term: In(4)
    total: Out(4)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.total.eq(self.total + self.term)
        return m


def operators(m, a, b, c):
    sa, sb = a.as_signed(), b.as_signed()
    shared = a ^ b
    chain = a
    for turn in range(20):
        chain = (chain & b) ^ turn
    return [
        *(a + b, (a + b)[2:], (a - b)[:3], a - (b - c), a - b - c, a * c, -a, sa + c, sa * sb),
        *(a < b, a >= c, sa < sb, sa > c, sa == -1, a != 3, a.all(), a.xor(), ~~a, ~a.any()),
        *(a << c, a >> c, sa >> c, (sa >> c) ^ b, a << 2, sa >> 1, a | 0, a & 15, ~Const(2)),
        *(a.bit_select(c, 2), sa.bit_select(b, 3), Cat(a, b).word_select(c, 3)),
        *(Const(0b1001_0110).bit_select(a[:3], 1), Array([a, b, c])[c], a.matches("1-0-", 2)),
        *(Mux(c, a, Mux(b, sb, 3)), Mux(c[0], 1, 0), shared[::-1], shared + 1, chain),
        Cat(c[0].replicate(3), (a == b).replicate(2), Const(2**140 + 5)),
    ]


def statements(m, a, b, c):
    # Each of these names is a keyword.
    begin, output = Signal(4), Signal(signed(4), reset_less=True)
    final = Signal(data.StructLayout({"low": 2, "unread": 3, "high": 2}))
    with m.Switch(a):
        with m.Case(1, 2):
            m.d.comb += begin.eq(b)
        with m.Case(3):
            pass
        with m.Case(4):
            m.d.comb += begin[1:3].eq(c)
    with m.Switch(Cat(b, Const(1))):
        with m.Case("0----"):
            m.d.sync += output.eq(1)
        with m.Case("11--0", "1-11-"):
            m.d.sync += output.eq(a)
        with m.Case("1---1"):
            pass
        with m.Default():
            m.d.sync += [output.bit_select(c, 1).eq(a[0]), final.eq(Cat(a, b))]
    with m.If(c[0]):
        pass
    with m.Else():
        m.d.sync += final.high.eq(final.low)
    with m.If(a[3] & b[3]):
        m.d.sync += final.eq(0)

    m.domains.abrupt = abrupt = ClockDomain(async_reset=True, local=True)
    cleared = Signal(2, init=2, attrs={"ASYNC_REG": "TRUE"})
    m.d.comb += [abrupt.clk.eq(ClockSignal()), abrupt.rst.eq(c == 3)]
    m.d.abrupt += cleared.eq(cleared + a)
    return [begin, output, final.low, final.high, cleared]


def memories(m, a, b, c):
    m.submodules.ram = ram = memory.Memory(shape=4, depth=4, init=[])
    m.submodules.table = table = Module()
    table.submodules.rom = rom = memory.Memory(shape=4, depth=4, init=[9, 4, 0, 7])
    writer = ram.write_port(granularity=2)
    m.d.comb += [writer.addr.eq(c), writer.data.eq(a), writer.en.eq(b)]
    readers = [ram.read_port(transparent_for=[writer]), ram.read_port(), rom.read_port()]
    m.d.comb += readers[0].en.eq(b[3])
    readers.append(ram.read_port(domain="comb"))
    m.d.comb += [reader.addr.eq(b[2:] ^ a[:2]) for reader in readers]
    return [readers[0].data, readers[1].data[1:3], readers[2].data, readers[3].data]


def blocks(m, a, b, c):
    m.submodules.first = first = RunningSum()
    m.submodules.second = second = RunningSum()
    m.submodules.idle = idle = RunningSum()
    m.d.comb += [first.term.eq(a ^ b), second.term.eq(first.total), idle.term.eq(c)]
    return [second.total]


class Sample(wiring.Component):
    a: In(4)
    b: In(4)
    c: In(2)
    ignored: In(3)
    results: Out(400)
    ticks: Out(1)

    def __init__(self, build):
        self._build = build
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        results = Cat(self._build(m, self.a, self.b, self.c))
        assert len(results) <= len(self.results)
        m.d.comb += self.results.eq(results)
        m.d.sync += self.ticks.eq(~self.ticks)
        return m


def written(build):
    design = rtlil.convert(Sample(build))
    source = source_of(Fragment.get(Sample(build), None))
    return design, write_verilog(design.decode(), source, top="written", prefix="our_")


def prove_equal(runner, design, verilog):
    """For every input, over five cycles."""
    script = rtlil.script(
        "read_rtlil design.il",
        *rtlil.FORGET_INITIAL_VALUES,
        "setattr -mod -unset top",
        "read_verilog design.v",
        "proc; flatten; memory -nordff; async2sync; opt_clean",
        "miter -equiv -flatten -make_assert top written miter",
        "sat -verify -prove-asserts -set-init-zero -seq 5 miter",
    )
    files = {"design.il": design, "design.v": verilog.encode(), "proof.ys": script}
    runner.run(Plan(kind="proof", files=files, commands=(("yosys", "proof.ys"),), products=()))


@pytest.mark.parametrize("build", [operators, statements, memories, blocks])
def test_the_verilog_is_equivalent_to_the_rtlil(runner, build):
    prove_equal(runner, *written(build))


def test_the_proof_fails_on_a_wrong_operator(runner):
    design, verilog = written(blocks)
    with pytest.raises(FlowError, match="proof did fail"):
        prove_equal(runner, design, verilog.replace("total + term", "total ^ term"))


@pytest.mark.needs("verilator")
@pytest.mark.parametrize("build", [operators, statements, memories, blocks])
def test_the_verilog_has_short_lines_and_no_warning(tmp_path, build):
    _, verilog = written(build)
    (tmp_path / "design.v").write_text(verilog)
    lint = ("verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", "design.v")
    subprocess.run(lint, cwd=tmp_path, check=True)
    assert max(map(len, verilog.splitlines())) <= 100


def test_like_blocks_share_a_module_with_the_names_of_the_source():
    _, verilog = written(blocks)
    assert re.findall(r"^module (\w+)", verilog, re.MULTILINE) == ["written", "our_running_sum"]
    assert re.findall(r"our_running_sum (\w+) \(", verilog) == ["first", "second"]
    assert "// An accumulator.\nmodule our_running_sum" in verilog
    assert "      total <= total + term;" in verilog
    assert "wire unused = &{1'b0, c, ignored};" in verilog


def test_a_register_keeps_its_attributes():
    assert '(* ASYNC_REG = "TRUE" *)\n  reg  [1:0] cleared;' in written(statements)[1]


def test_a_cell_that_has_no_translation_is_refused():
    with pytest.raises(FlowError, match="cannot write a cell"):
        written(lambda m, a, b, c: a // b)
