# amaranth: UnusedElaboratable=no
"""Ptab and Perm by themselves, in simulation and through synthesis."""

import json
import re
from functools import reduce
from itertools import permutations
from operator import add, or_, xor
from random import Random

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator

from amaranth_src.parts.family import Primitives
from amaranth_src.ptab_perm.perm import Perm, load_after_reset
from amaranth_src.ptab_perm.permutations import control_bits, control_word
from amaranth_src.ptab_perm.ptab import Ptab
from flows import rtlil
from flows.families import FAMILIES
from tests.support import yosys

CONTENTS = re.compile(r"INIT(VAL|P)?_..$")


def simulate(design, bench):
    simulator = Simulator(design)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()


def packed(fields, bits):
    return sum(field << bits * number for number, field in enumerate(fields))


async def load(context, perm, orders):
    words = [control_word(order) for order in orders]
    context.set(perm.load, 1)
    for bit in range(control_bits(perm.items)):
        context.set(perm.load_bits, packed((word >> bit & 1 for word in words), 1))
        await context.tick()
    context.set(perm.load, 0)


@pytest.mark.parametrize(
    ("items", "bits", "count"), [(2, 1, 2), (4, 3, 24), (16, 8, 60), (32, 5, 6)]
)
def test_the_network_makes_any_permutation(items, bits, count):
    random, perm = Random(items), Perm(items=items, subword_bits=bits, words=2)
    drawn = [random.sample(range(items), items) for _ in range(count)]
    orders = drawn if items > 4 else list(permutations(range(items)))

    async def bench(context):
        for pair in zip(orders[::2], orders[1::2], strict=True):
            await load(context, perm, pair)
            values = random.sample(range(2**bits), items)
            context.set(perm.source, packed(values, bits))
            for select, order in enumerate(pair):
                context.set(perm.select, select)
                await context.tick()
                assert context.get(perm.result) == packed((values[i] for i in order), bits)

    simulate(perm, bench)


@pytest.mark.parametrize("words", [0, 1])
def test_checks_follow_the_stored_words_and_pre_muxes_choose_halves(words):
    perm = Perm(items=8, subword_bits=8, words=words, check=True, pre_muxes=True)
    expected = [b"4321dcba"] * words + [b"a2c41b3d", b"ab3412cd"]

    async def bench(context):
        if words:
            await load(context, perm, [range(7, -1, -1)])
        for halves, source in ((0b0100, b"abcd1234........"), (0b1011, b"........1234abcd")):
            context.set(perm.halves, halves)
            context.set(perm.source, int.from_bytes(source, "little"))
            for select, result in enumerate(expected):
                context.set(perm.select, select)
                await context.tick()
                assert context.get(perm.result).to_bytes(8, "little") == result

    simulate(perm, bench)


def random_banks(banks, tables, entries, bits):
    random = Random(1)
    return [
        [[random.getrandbits(bits) for _ in range(entries)] for _ in range(tables)]
        for _ in range(banks)
    ]


@pytest.mark.parametrize(("tables", "inputs", "outputs"), [(2, 10, 2), (3, 3, 3), (1, 4, 1)])
def test_tables_are_looked_up_and_combined_in_one_cycle(tables, inputs, outputs):
    random, banks, ways = Random(2), random_banks(3, tables, 8, 5), (xor, or_, add)
    ptab = Ptab(banks, entry_bits=5, inputs=inputs, outputs=outputs, combiners=("xor", "or", "add"))

    async def bench(context):
        for _ in range(40):
            bank, way = random.randrange(3), random.randrange(3)
            indices, aux = random.choices(range(8), k=inputs), random.choices(range(32), k=outputs)
            asked = {"bank": bank, "combiner": way, "indices": packed(indices, 3)}
            for name, value in asked.items():
                context.set(getattr(ptab, name), value)
            await context.tick()
            for name in asked:
                context.set(getattr(ptab, name), 0)
            context.set(ptab.aux, packed(aux, 5))
            found = [banks[bank][n % tables][index] for n, index in enumerate(indices)]
            run = inputs // outputs
            sums = (reduce(ways[way], found[n * run :][:run], a) % 32 for n, a in enumerate(aux))
            assert context.get(ptab.result) == packed(sums, 5)

    simulate(ptab, bench)


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: control_word([0, 1, 1, 3]), "each of 0..3 once"),
        (lambda: Perm(items=12, subword_bits=8, words=1), "power of two"),
        (lambda: Perm(items=8, subword_bits=8), "needs a Beneš network"),
        (lambda: Ptab([[[0, 1], [0]]], entry_bits=1, inputs=2, outputs=1), "of one length"),
        (lambda: Ptab([[[0, -1]]], entry_bits=1, inputs=1, outputs=1), "fit into 1 bits"),
        (lambda: Ptab([[[0, 1]]], entry_bits=1, inputs=3, outputs=2), "multiple of the 2 outputs"),
    ],
)
def test_parameters_that_make_no_sense_are_refused(build, reason):
    with pytest.raises(ValueError, match=reason):
        build()


class Platform(wiring.Component):
    """A Perm that is only ever loaded with one permutation, ahead of a Ptab."""

    BANKS = random_banks(1, 1, 256, 8)
    source: wiring.In(32)
    result: wiring.Out(32)

    def elaborate(self, platform):
        m = Module()
        m.submodules.perm = perm = Perm(items=4, subword_bits=8, words=1)
        m.submodules.ptab = ptab = Ptab(self.BANKS, entry_bits=8, inputs=4, outputs=4)
        load_after_reset(m, [(perm, [[0, 1, 3, 2]])])
        m.d.comb += [
            perm.source.eq(self.source),
            ptab.indices.eq(perm.result),
            self.result.eq(ptab.result),
        ]
        return m


@pytest.mark.parametrize(("family", "block"), [("ecp5", "DP16KD"), ("xc7", "RAMB18E1")])
def test_synthesis_keeps_the_tables_contents_and_the_networks_switches(runner, family, block):
    design = rtlil.convert(Platform(), platform=Primitives(carry=family, ram=family))
    steps = (
        *("read_rtlil design.il", *rtlil.FORGET_INITIAL_VALUES),
        *(f"{FAMILIES[family].synthesis} -top top", "json -o netlist.json top"),
    )
    products = yosys(runner, {"design.il": design}, *steps, products=("netlist.json",))
    cells = json.loads(products.read("netlist.json"))["modules"]["top"]["cells"].values()
    ones = [
        sum(bits.count("1") for name, bits in cell["parameters"].items() if CONTENTS.match(name))
        for cell in cells
        if cell["type"] == block
    ]
    assert ones == [sum(entry.bit_count() for entry in Platform.BANKS[0][0])] * 2
    assert sum(cell["type"].startswith("LUT") for cell in cells) >= 32
