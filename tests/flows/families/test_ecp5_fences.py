"""The fences that keep an ECP5 design's long carry chains apart."""

import json
import re
from dataclasses import replace
from itertools import count

import pytest

from flows import bitstream, open_flow
from flows.devices import DEVICES
from flows.families import FAMILIES
from flows.families.ecp5 import PLL
from flows.families.family import BITSTREAM, LAYOUT, Chip

ECP5 = FAMILIES["ecp5"]
DEVICE = DEVICES["ecp5-25f"]
CLOCK, DATA, RESULT = 2, 3, 4


def adders(number, bits=64, luts=0):
    """A netlist of adders in a registered loop, each of which adds up the sum of the one before."""
    nets, cells = count(5), {}

    def add(kind, parameters, inputs, outputs):
        cells[f"cell{len(cells)}"] = {
            "type": kind,
            "parameters": parameters,
            "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
            "connections": {pin: [net] for pin, net in (inputs | outputs).items()},
        }

    word = state = [RESULT, *(next(nets) for _ in range(bits - 1))]
    for _ in range(number):
        carry, sums = "0", [next(nets) for _ in word]
        for bit in range(0, bits, 2):
            inputs = {"CIN": carry, "A0": word[bit], "A1": word[bit + 1]}
            inputs |= dict.fromkeys(("B0", "C0", "D0", "B1", "C1", "D1"), "1")
            carry = next(nets)
            add("CCU2C", {}, inputs, {"S0": sums[bit], "S1": sums[bit + 1], "COUT": carry})
        word = sums
    for d, q in zip(word, state, strict=True):
        add("TRELLIS_FF", {}, {"CLK": CLOCK, "DI": d, "LSR": DATA}, {"Q": q})
    for _ in range(luts):
        add("LUT4", {}, {}, {})
    ports = {"clk": ("input", CLOCK), "clear": ("input", DATA), "result": ("output", RESULT)}
    ports = {name: {"direction": way, "bits": [net]} for name, (way, net) in ports.items()}
    return json.dumps({"modules": {"harness": {"ports": ports, "cells": cells}}}).encode()


@pytest.mark.parametrize(
    ("design", "fenced_rows"),
    [
        ({"number": 7}, 0),
        ({"number": 16, "bits": 32}, 0),
        ({"number": 8}, 28),
        ({"number": 100}, 20),
        ({"number": 160}, 0),
        ({"number": 8, "luts": 20_000}, 0),
    ],
)
def test_only_many_long_chains_with_room_to_spare_are_fenced(design, fenced_rows):
    netlist = ECP5.floorplan(adders(**design), DEVICE.part).netlist
    assert len(set(re.findall(rb'"BEL":"X\d+/Y(\d+)', netlist))) == fenced_rows


def test_a_strategy_or_the_static_placer_leaves_a_design_unfenced():
    netlist = adders(8)
    assert open_flow.floorplan(ECP5.using(["nowidelut"]), netlist, DEVICE.part).reserved
    assert open_flow.floorplan(ECP5.using(["unfenced"]), netlist, DEVICE.part) == (netlist, {})
    assert open_flow.floorplan(ECP5, netlist, DEVICE.part, congested=True) == (netlist, {})


def test_a_bitstream_has_its_chains_apart_and_the_fill_leaves_out_the_fences(runner):
    chip = Chip("ecp5", DEVICE.part, DEVICE.nextpnr_options, PLL)
    plan = bitstream.layout_plan(chip, adders(8), b"", seed=1)
    command = (*plan.commands[0], "--lpf-allow-unconstrained")
    routed = runner.run(replace(plan, commands=(command,)))
    tiles = routed.read(LAYOUT).decode().split(".tile ")
    rows = {int(re.match(r"R(\d+)", tile)[1]) for tile in tiles if "MODE CCU2" in tile}
    assert len(rows) > 1
    assert not rows & {row + 1 for row in rows}
    assert runner.run(bitstream.pack_plan("ecp5", routed.read(LAYOUT))).read(BITSTREAM)

    fill = open_flow.read_fill(ECP5, routed, ECP5.floorplan(adders(8), DEVICE.part).reserved)
    # nextpnr adds a cell of two LUTs at either end of a chain, and a LUT for each constant.
    assert 8 * 64 < fill * DEVICE.luts <= 8 * 68 + 3
