"""What holds for every family in the catalogue."""

import importlib
import subprocess
import sys

import pytest
from amaranth import Module
from amaranth.vendor import LatticePlatform, SiliconBluePlatform

from flows.bitstream import chip_on
from flows.devices import DEVICES, target_named
from flows.families import FAMILIES
from flows.tools import TOOLS


def test_the_catalogues_do_not_import_amaranth():
    code = "import sys, flows.devices, flows.tools; print('amaranth' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("name", FAMILIES)
def test_a_declaration_is_consistent(name):
    family = FAMILIES[name]
    for target, device in family.devices.items():
        assert (DEVICES[target], device.family) == (device, name)
        assert target_named(target) == target
    assert family.router in TOOLS if family.router else family.vivado
    declaration, *helpers = map(importlib.import_module, family.sources)
    assert any(value is family for value in vars(declaration).values())
    if family.read_sdf:
        assert sys.modules[family.read_sdf.__module__] in (declaration, *helpers)


def test_each_part_that_amaranth_builds_gets_the_options_that_amaranth_gives_nextpnr():
    for base, package in ((SiliconBluePlatform, "TQ144"), (LatticePlatform, "MG285")):
        devices = (
            [f"iCE40{size}" for size in ("LP384", "LP4K", "HX1K", "HX4K", "UP3K")] + ["iCE5LP2K"]
            if base is SiliconBluePlatform
            else ["LFE5U-12F", "LFE5UM-45F", "LFE5UM5G-85F"]
        )
        for device in devices:
            members = {"device": device, "package": package, "speed": "8"}
            platform = type("Board", (base,), members | {"resources": [], "connectors": []})()
            ours = " ".join(chip_on(platform, "1", 25).nextpnr_options)
            script = platform.prepare(Module()).files["build_top.sh"]
            assert f" {ours} " in " ".join(script.split())
