"""`explore export` for the Zynq boards, and its Tcl in a real tclsh against the stand-ins."""

import json
import os
import re
import shlex
import subprocess
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from amaranth_src import Variant
from boards.zynq import ZYNQ_BOARDS, System
from db import Run
from explore.export import zynq
from explore.export.zynq_project import Project
from explore.workspace import Workspace
from flows.plan import FlowError
from flows.tools import TOOLS
from tests.support.vivado import AWKWARD, credulous, stand_in, with_stand_in

pytestmark = pytest.mark.needs("tclsh")
SMALL = Variant.parse("halfsiphash-1-1-iterative-plain")
ZEDBOARD = System(SMALL, ZYNQ_BOARDS["zedboard"])
NO_VIVADO = {"EXPLORE_VIVADO": "no-such-vivado"}
BUILT = {".bit", ".hwh", ".xsa"}


def written(system, folder, runner):
    folder.mkdir()
    for name, content in Project(system).files().items():
        (folder / name).write_bytes(content)
    return folder / f"{system.name}.tcl"


def built_in(folder):
    return {path.suffix for path in folder.iterdir()} & BUILT


@pytest.mark.parametrize(
    "system",
    [
        ZEDBOARD,
        System(Variant.parse("siphash-1-1-serial-host"), ZYNQ_BOARDS["zedboard"], 71.4, True),
        System(SMALL.replace(cores=5), ZYNQ_BOARDS["zcu106"], 150, True),
        System(SMALL.replace(cores=2), ZYNQ_BOARDS["zcu106"], 150),
    ],
    ids=lambda system: system.name,
)
def test_the_scripts_build_and_load_from_an_awkward_folder(system, tmp_path, runner):
    script = written(system, tmp_path / AWKWARD, runner)
    for _ in range(2):
        stand_in(tmp_path, script)
    assert built_in(script.parent) == BUILT
    assert not list(script.parent.glob("*.old-*"))

    handoff = [line.split() for line in script.with_suffix(".hwh").read_text().splitlines()[1:]]
    program = script.with_suffix(".c").read_text()
    mapped = {port: address for master, port, address in handoff if master == "ps"}
    for kind, port in (("dma", r"dma\d+/"), ("core", "cores/")):
        listed = re.search(rf"{kind}s\[CORES\] = {{(.*?)}}", program, re.DOTALL)[1]
        assert re.findall("(0x.*)u", listed) == [mapped[p] for p in mapped if re.match(port, p)]
    assert all(address in program for address in mapped.values())
    memory = [re.search(r"HP(\d)", port)[1] for master, port, _ in handoff if master != "ps"]
    assert memory == sorted(str(core % 4) for core in range(system.variant.cores))

    with ZipFile(script.with_suffix(".xsa"), "w") as hardware:
        hardware.writestr("ps7_init.tcl", "proc ps7_init {} {}; proc ps7_post_config {} {}")

    def load(tool, fault=""):
        command = [tool, script.with_name(f"{system.name}-load.tcl")]
        env = os.environ | with_stand_in(fault)
        return subprocess.run(command, env=env, capture_output=True, text=True).stdout.splitlines()

    for loads in (load("xsdb"), load("xsct"), load("xsct", "2020")):
        assert (loads[1], loads[-1][-13:]) == (f"APU*: {system.name}.bit", "#0: serve.elf")
    (complaint,) = load("xsdb", "compiler")
    assert "did not compile" in complaint


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("hold", "misses timing"), ("pulse", "misses timing"), ("unrouted", "not fully routed")],
)
def test_the_script_alone_leaves_no_bitstream_that_fails_a_check(tmp_path, runner, fault, reason):
    script = written(System(SMALL, ZEDBOARD.board, 180), tmp_path / "out", runner)
    stand_in(tmp_path, script)
    good = script.with_suffix(".bit").read_bytes()
    assert reason in stand_in(tmp_path, script, fault=fault, status=1)
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".bit", ".xsa")]
    assert script.with_suffix(".bit.old-1").read_bytes() == good


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("c_include_sg 0", "c_use_sg 0", "no property CONFIG.c_use_sg"),
        ("c_include_s2mm 0", "c_include_s2mm 1", "m_axi_s2mm_aclk is not connected"),
        ("tdata_width 32", "tdata_width 64", "is axis64, but blanker0/s_axis is axis32"),
        ("ip axi_timer", "ip axi_clock", "no IP called axi_clock"),
        ("PCW_USE_S_AXI_HP0 1", "", "no pin ps/S_AXI_HP0_ACLK"),
        ("wire $core_clock crossing", "wire $bus_clock crossing", "different clocks"),
        (
            "wire core_reset/peripheral_aresetn c",
            "wire bus_reset/peripheral_aresetn c",
            "reset from",
        ),
        ("wire high/dout ${core}m_axis_tready", "", "cores/m_axis is not connected"),
        ("gpio/S_AXI 0x40410000", "gpio/S_AXI 0x40400000", "overlaps timer"),
        ("registers timer", "# ", "timer/S_AXI has no address"),
        ("finish synth_1", "", "impl_1 must come after synth_1"),
        ("finish impl_1 -to_step write_bitstream", "", "needs the run's bitstream"),
    ],
)
def test_the_stand_in_is_strict(tmp_path, runner, right, wrong, complaint):
    script = written(System(SMALL, ZEDBOARD.board, testbed=True), tmp_path / "out", runner)
    script.write_text(script.read_text().replace(right, wrong, 1))
    assert complaint in stand_in(tmp_path, script, status=1)


@pytest.mark.needs("iverilog")
def test_the_glue_blanks_a_byte_and_divides_the_clock(tmp_path, runner):
    folder = written(ZEDBOARD, tmp_path / "out", runner).parent
    (folder / "bench.v").write_text("""module bench;
        reg clk = 0; reg [1:0] switches = 0; wire hold, blank, probe; wire [3:0] keep;
        integer cycles = 0;
        system_taps taps(clk, switches, hold, blank, probe);
        system_blanker blanker(.blank(blank), .s_axis_tkeep(4'b0001), .m_axis_tkeep(keep));
        initial begin
            repeat (3) begin #1 $display("%b %b", hold, keep); switches = switches + 1; end
            repeat (6200) begin cycles = cycles + 1; #1 clk = 1; #1 clk = 0; end
        end
        always @(posedge probe) $display("%0d", cycles);
    endmodule""")
    sources = [f"{ZEDBOARD.name}-glue.v", "bench.v"]
    subprocess.run(["iverilog", "-o", "bench", *sources], cwd=folder, check=True)
    lines = subprocess.check_output(["vvp", "bench"], cwd=folder, text=True).splitlines()
    assert lines == ["0 0001", "1 0001", "0 0000", "2048", "6144"]


def test_without_vivado_the_printed_command_builds_it(explore, tmp_path):
    export = ("export", SMALL, "--board", "ZedBoard", "--testbed", "-o", AWKWARD)
    printed = explore(*export, "--workspace", tmp_path / "explore-work", env=NO_VIVADO).stdout
    assert printed.endswith(f"--find-fmax --workspace {tmp_path / 'explore-work'}\n")
    folder = tmp_path / AWKWARD
    assert json.loads(next(folder.glob("*.json")).read_text())["built"] is None
    assert not built_in(folder)
    command = shlex.split(re.search("Build: (.*)", printed)[1])
    subprocess.run(command, cwd=tmp_path, env=os.environ | with_stand_in(), check=True)
    assert built_in(folder) == BUILT
    # That bitstream is the user's, and must neither be lost nor pass for one of newer sources.
    assert "move it" in explore(*export, "--clock", 50, env=NO_VIVADO, status=2).stderr


@pytest.mark.usefixtures("explore")
def test_with_vivado_it_is_built_and_set_aside_when_it_fails(tmp_path):
    def export(mhz, fault="", status=1):
        arguments = ("export", SMALL, "--board", "zedboard", "--clock", mhz, "-o", AWKWARD)
        return credulous(tmp_path, *arguments, env=with_stand_in(fault), status=status)

    folder = tmp_path / AWKWARD
    assert "125 MHz" in export(125, status=0).stdout
    assert built_in(folder) == BUILT
    manifest = json.loads(next(folder.glob("*.json")).read_text())
    assert manifest["built"]["slacks_ns"]["setup"] > 0
    assert "misses timing at 250 MHz" in export(250).stderr
    assert {path.suffix for path in folder.iterdir()} == {".old-1"}
    assert len(list(folder.glob("*.bit.old-1"))) == 1
    assert "no licence" in export(101, "licence").stderr


def test_the_stand_in_builds_nothing_for_a_user(explore, tmp_path):
    result = explore("export", SMALL, "--board", "zcu106", "-o", "o", env=with_stand_in(), status=2)
    assert "no release of Vivado" in result.stderr
    assert not (tmp_path / "o").exists()


def test_a_design_that_fails_verification_is_set_aside(tmp_path, monkeypatch, explore):
    explore("export", SMALL, "--board", "zedboard", "-o", "out", env=NO_VIVADO)
    workspace = Workspace(tmp_path / "explore-work")

    def stored_failure(measurement):
        yield from ()
        return Run("key", "verification", "failed", "wrong digest")

    monkeypatch.setattr("explore.export.verified.Measurement.verify", stored_failure)
    monkeypatch.setattr(zynq, "TOOLS", {"vivado": SimpleNamespace(available=False)})
    with pytest.raises(FlowError, match="not exported: wrong digest"):
        zynq.export_system(ZEDBOARD, tmp_path / "out", workspace)
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".old-1"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("siphash-2-4-interleaved-lanes --board zedboard", "cannot serve --feed lanes"),
        ("siphash-2-4-pipeline --board zcu106", "cannot serve --arch pipeline"),
        ("siphash-2-4-iterative-bare --board zcu106", "cannot serve --bus bare"),
        (f"{SMALL.replace(keying='message')} --board zcu106", "cannot serve --keying message"),
        (f"{SMALL} --board zedboard --clock 251", "25 to 250 MHz"),
        (f"{SMALL} --board zedboard --testbed --clock nan", "25 to 464 MHz"),
        (f"{SMALL} --board icebreaker --testbed", "--testbed goes with"),
    ],
)
def test_what_a_zynq_cannot_serve_gets_one_line(explore, arguments, complaint):
    (line,) = explore("export", *arguments.split(), "-o", "out", status=2).stderr.splitlines()
    assert complaint in line


@pytest.mark.skipif(not TOOLS["vivado"].available, reason="Vivado is not installed")
def test_real_vivado(explore, tmp_path):
    explore("export", SMALL, "--board", "zedboard", "--testbed", "--clock", 50, "-o", "out")
    assert built_in(tmp_path / "out") == BUILT
    assert next((tmp_path / "out").glob("*.bit")).stat().st_size > 10**6
