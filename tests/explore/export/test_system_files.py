"""The C driver and the timing constraints that a core for a processor's system is exported with."""

import re
import subprocess
from pathlib import Path

import pytest

from explore import Design, Variant
from explore.export.rtl import Bundle
from tests.support import yosys

FED = "siphash-2-4-iterative-w32-x1-digest128-registers"
CROSSING = "halfsiphash-1-1-iterative-w32-x1-registers-wishbone-clocks2"
LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
STRICT = ("-Wall", "-Wextra", "-Wconversion", "-Wcast-align=strict", "-pedantic", "-Werror")
#: Shows what the driver writes, since a store to a register has no other trace in plain memory.
RECORDING = r"""
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "recording.h"
int main() {
    for (size_t length = 0; length < 42; length++)
        for (size_t offset = 0; offset < 4; offset++)
            for (size_t cut = 0; cut <= length && cut < 6; cut++) {
                uint8_t *block = (uint8_t *)malloc(offset + length), *bytes = block + offset;
                for (size_t i = 0; i < length; i++) bytes[i] = (uint8_t)(i + 1);
                Register core[16];
                siphash_state state;
                if (siphash_init(&state, core)) return 1;
                siphash_update(&state, bytes, cut);
                siphash_update(&state, bytes + cut, length - cut);
                siphash_end(&state);
                printf("= %zu\n", length);
                free(block);
            }
}
"""
REGISTER = """
struct Register {
    static inline int made = 0;
    int offset = 4 * (made++ % 16);
    operator uint32_t() const { return 0; }
    void operator=(uint32_t word) { printf("%x:%x ", offset, word); }
};
"""


def header(name):
    return Bundle(Design(Variant.parse(name))).render("registers.h").decode()


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.needs("c++")
@pytest.mark.parametrize("compiler", [(), ("-U__BYTE_ORDER__",)], ids=["words", "bytes"])
def test_the_driver_writes_any_buffer_and_reads_nothing_outside_it(tmp_path, compiler):
    text = header(FED).replace("volatile uint32_t", "Register")
    (tmp_path / "recording.h").write_text(REGISTER + text)
    (tmp_path / "main.cpp").write_text(RECORDING)
    checks = ("-fsanitize=address,undefined", "-fno-sanitize-recover")
    assert run(tmp_path, "c++", "-std=c++17", *checks, *compiler, "main.cpp") == (0, "")
    status, output = run(tmp_path, "./a.out")
    lines = output.splitlines()
    assert status == 0 and len(lines) > 900
    for writes, length in (line.split(" = ") for line in lines):
        message = bytes(range(1, int(length) + 1))
        words = [
            int.from_bytes(message[i : i + 4], "little") for i in range(0, len(message) + 1, 4)
        ]
        offsets = [0x24] * (len(words) - 1) + [0x30 + 4 * (len(message) % 4)]
        assert writes.split() == [f"{o:x}:{w:x}" for o, w in zip(offsets, words, strict=True)]


@pytest.mark.needs("cc")
def test_the_short_names_exist_only_while_they_can_mean_one_core(tmp_path):
    (tmp_path / "a.h").write_text(header(FED))
    (tmp_path / "b.h").write_text(header("siphash-1-3-serial-registers"))
    (tmp_path / "main.c").write_text("""
        #include "a.h"
        int main(void) {
            uint32_t core[16] = {[8] = 2};
            uint8_t digest[SIPHASH_DIGEST_BYTES];
            return siphash_hash(core, "keyless", 7, digest) != -1 || core[9] || core[15];
        }
    """)
    assert run(tmp_path, "cc", "-std=c99", *STRICT, "main.c") == (0, "")
    assert run(tmp_path, "./a.out") == (0, "")
    status, output = run(tmp_path, "cc", "-include", "b.h", "main.c")
    assert status and "SIPHASH_DIGEST_BYTES" in output


@pytest.mark.needs("sta")
def test_the_constraints_bound_every_path_between_the_clocks_and_no_other(runner, tmp_path):
    bundle = Bundle(Design(Variant.parse(CROSSING)))
    sources, module = bundle.sources(), bundle.module
    mapped = yosys(
        runner,
        {"core.v": sources[f"{module}.v"], "cells.lib": LIBERTY.read_bytes()},
        "read_verilog core.v",
        f"hierarchy -top {module}",
        "proc",
        "simplemap t:$*dff*",
        "rename -wire -suffix _reg t:$_*DFF*",  # as vendors' tools name a register
        "flatten -noscopeinfo",
        "memory",
        "techmap",
        "opt -fast -nodffe -nosdff",
        "dfflibmap -liberty cells.lib",
        "abc -liberty cells.lib",
        "opt_clean -purge",
        "write_verilog -noattr gates.v",
        products=("gates.v",),
    )
    (tmp_path / "gates.v").write_bytes(mapped.read("gates.v"))
    (tmp_path / "core.sdc").write_bytes(sources[f"{module}.sdc"])
    (tmp_path / "check.tcl").write_text(f"""
        read_liberty {LIBERTY}
        read_verilog gates.v
        link_design {module}
        create_clock -name aclk -period 7 aclk
        create_clock -name bus_aclk -period 23 bus_aclk
        source core.sdc
        foreach from {{aclk bus_aclk}} {{ foreach to {{aclk bus_aclk}} {{
            puts "between $from $to"
            report_checks -from [get_clocks $from] -to [get_clocks $to] -group_count 9999
        }} }}
    """)
    status, report = run(tmp_path, "sta", "-exit", "check.tcl")
    assert status == 0 and "Error" not in report
    pairs = re.split(r"^between (\w+) (\w+)$", report, flags=re.MULTILINE)[1:]
    assert len(pairs) == 12
    for start, end, paths in zip(pairs[::3], pairs[1::3], pairs[2::3], strict=True):
        count, bounds = paths.count("Startpoint"), re.findall(r"([\d.]+) +max_delay", paths)
        period = {"aclk": "7.00", "bus_aclk": "23.00"}[end]
        assert count > 30 and bounds == [period] * count * (start != end)
