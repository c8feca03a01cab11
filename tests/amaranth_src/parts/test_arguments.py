"""Components refuse parameters that they cannot be built with, and say what is valid."""

import gc
from functools import partial

import pytest
from amaranth.lib import data

from amaranth_src import Variant
from amaranth_src.bus.ingress import Ingress
from amaranth_src.bus.key_ram import KeyRam
from amaranth_src.bus.key_register import KeyRegister
from amaranth_src.bus.register_map import DIGEST_COUNT
from amaranth_src.bus.registers import Registers
from amaranth_src.parts.adder import XorAdder
from amaranth_src.parts.digest_queue import DigestQueue
from amaranth_src.parts.queues import BlockQueue
from amaranth_src.parts.ram import BlockRam, LutRam
from amaranth_src.parts.reorder import ReorderBuffer
from amaranth_src.siphash.serial import Serial

LAYOUT = data.StructLayout({"data": 64, "id": 4})
ITERATIVE = Variant(arch="iterative")


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (partial(BlockRam, 8, 15), "address_bits must be an integer from 1 to 14, not 15"),
        (partial(LutRam, 0, 4), "width must be an integer of 1 or more, not 0"),
        (partial(XorAdder, 1.5, tuned=False), "width must be an integer of 1 or more, not 1.5"),
        (partial(DigestQueue, LAYOUT, in_flight=4, parts=3), "parts must be .* 1 to 2, not 3"),
        (partial(ReorderBuffer, LAYOUT, address_bits=0, parts=1), "from 1 to 14, not 0"),
        (partial(Registers, [DIGEST_COUNT] * 2, address_bits=6), "its own word"),
        (partial(KeyRegister, key_bits=96, address_bits=6), "64 or 128, not 96"),
        (partial(KeyRegister, key_bits=64, address_bits=5), "from 6 to 32, not 5"),
        (partial(KeyRam, key_bits=256, address_bits=8), "1 to 15 times 128, not 256"),
        (partial(Ingress, ITERATIVE.traits, 2), "8 or half, not 2"),
        (partial(BlockQueue, 8, address_bits=4, margin=16), "half the places, not 16"),
        (partial(Serial, ITERATIVE, ITERATIVE.model), "8, 16 or 32, not 1"),
    ],
)
def test_a_wrong_parameter_is_refused(build, complaint):
    with pytest.raises(ValueError, match=complaint):
        build()
    gc.collect()  # so that the half-built component warns here, where that is expected
