import pytest
from amaranth import Const, Module, Signal
from amaranth.sim import Simulator

from amaranth_src.candidates.common.aes import Bytes, ByteWires, keyless_round
from amaranth_src.candidates.common.composite_sbox import substituted_later
from amaranth_src.parts.galois import Field
from amaranth_src.parts.rijndael import FIELD, INVERSE_SBOX, SBOX


def test_the_field_and_sbox_give_the_examples_of_fips_197():
    assert FIELD.multiply(0x57, 0x83) == 0xC1
    assert FIELD.multiply(0x57, 0x13) == 0xFE
    assert SBOX[:4].hex() == "637c777b"
    assert SBOX[0x53] == 0xED
    assert SBOX.translate(INVERSE_SBOX) == bytes(range(256))


@pytest.mark.parametrize("modulus", [0x13, 0x11B, 0x11D])
def test_every_element_but_zero_has_an_inverse(modulus):
    field = Field(modulus)
    assert field.inverse(0) == 0
    assert {field.multiply(a, field.inverse(a)) for a in range(1, 2**field.bits)} == {1}


def simulate(m, bench):
    simulator = Simulator(m)
    simulator.add_clock(1e-6, if_exists=True)
    simulator.add_testbench(bench)
    simulator.run()


def test_both_sboxes_in_hardware_are_right_for_every_byte():
    m, byte = Module(), Signal(8)
    at_once = ByteWires(m).substituted(byte)
    later, complement = substituted_later(m, [byte, ~byte])

    async def bench(context):
        for value in range(256):
            context.set(byte, value)
            assert context.get(at_once) == SBOX[value]
            await context.tick()
            context.set(byte, value ^ 1)
            assert (context.get(later), context.get(complement)) == (SBOX[value], SBOX[~value])

    simulate(m, bench)


def test_a_round_gives_the_first_of_fips_197s_example():
    before, after = (
        int.from_bytes(bytes.fromhex(state), "little")
        for state in ("193de3bea0f4e22b9ac68d2ae9f84808", "046681e5e0cb199a48f8d37a2806264c")
    )
    assert keyless_round(Bytes(), before) == after
    m = Module()
    result = keyless_round(ByteWires(m), Const(before, 128))

    async def bench(context):
        assert context.get(result) == after

    simulate(m, bench)
