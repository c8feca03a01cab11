"""Runs an exported core's C driver on a RISC-V processor in Verilator, and checks it with OpenSSL.

python examples/litex_soc/run.py [--clocks 2] [--keep FOLDER]
"""

import argparse
import logging
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from litex.soc.integration import export
from litex.soc.integration.common import get_mem_data
from soc import System

from explore import Variant

HERE = Path(__file__).resolve().parent
COMPILER, OBJCOPY = "riscv64-linux-gnu-gcc-12", "riscv64-linux-gnu-objcopy"
#: Each program that is needed, and Debian's package for it.
PACKAGES = {COMPILER: "gcc-12-riscv64-linux-gnu", OBJCOPY: "binutils-riscv64-linux-gnu"}
PACKAGES |= {name: name for name in ("verilator", "g++", "make", "openssl")}
#: The key in firmware.c, which is that of SipHash's published vectors.
KEY = bytes(range(16))
TIMED_BYTES = (8, 64, 1500)


class Result(NamedTuple):
    digest: str
    cycles: int


def call(*command: object, data: bytes = b"") -> str:
    done = subprocess.run([str(word) for word in command], input=data, capture_output=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{(done.stdout + done.stderr).decode()}")
    return done.stdout.decode()


def export_core(variant: Variant) -> Path:
    """Gives the portable Verilog, and leaves the driver in siphash.h."""
    call(sys.executable, "-m", "explore", "export", variant, "--rtl", "-o", "core")
    verilog = Path("core", variant.name.replace("-", "_") + ".v").resolve()
    shutil.copy(verilog.with_suffix(".h"), "siphash.h")
    return verilog


def compile_firmware(system: System) -> list[int]:
    """The words of the ROM."""
    headers = (
        export.get_csr_header(system.csr_regions, system.constants, with_access_functions=False),
        export.get_mem_header(system.mem_regions),
        export.get_soc_header(system.constants, with_access_functions=False),
    )
    Path("system.h").write_text("".join(headers))
    Path("regions.ld").write_text(export.get_linker_regions(system.bus.regions))
    target = ("-march=rv32im_zicsr", "-mabi=ilp32", "-ffreestanding", "-fno-pic", "-nostdlib")
    linking = ("-static", "-Wl,--build-id=none", "-L.", "-T", HERE / "firmware.ld")
    # In this order, neither way of hashing shares a line of the 4 KiB cache with its caller.
    sources = (HERE / "software.c", HERE / "firmware.c")
    call(COMPILER, "-O2", "-Wall", "-Werror", *target, *linking, "-I.", *sources, "-o", "rom.elf")
    call(OBJCOPY, "-O", "binary", "rom.elf", "rom.bin")
    return get_mem_data("rom.bin", data_width=32, endianness="little")


def simulate(system: System, clocks: int) -> dict[tuple[str, int], Result]:
    """The firmware's results, by the way of hashing and the length."""
    system.platform.get_verilog(system, name="sim").write("sim.v")
    sources = [path for path, *_ in system.platform.sources]
    options = ("--cc", "--exe", "--build", "--top-module", "sim", "--no-timing", "-Wno-fatal")
    speed = ("-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0", "-CFLAGS", f"-DCLOCKS={clocks}")
    call("verilator", *options, *speed, "sim.v", *sources, shutil.copy(HERE / "simulator.cpp", "."))
    console = bytes(int(line) for line in call("obj_dir/Vsim").splitlines() if line.isdigit())
    lines = (line.split() for line in console.decode().splitlines())
    return {(way, int(n, 16)): Result(digest, int(cycles, 16)) for way, n, digest, cycles in lines}


@cache
def openssl(length: int) -> str:
    options = ("-macopt", f"hexkey:{KEY.hex()}", "-macopt", "size:8")
    message = bytes(index % 256 for index in range(length))
    return call("openssl", "mac", *options, "SIPHASH", data=message).strip().lower()


def report(variant: Variant, results: dict[tuple[str, int], Result]) -> None:
    if results.pop(("no-key", 8)).digest != "refused":
        sys.exit("the driver gave a digest with no key loaded")
    for (way, length), result in results.items():
        if result.digest != openssl(length):
            sys.exit(f"{way}, {length} bytes: {result.digest}, but OpenSSL has {openssl(length)}")
    print(f"{variant} on a VexRiscv: {len(results)} digests match OpenSSL.\n")
    print("Cycles per byte\n Bytes      C   Core  Speed-up  Core, unaligned")
    for length in TIMED_BYTES:
        software, core, unaligned = (
            results[way, length].cycles / length for way in ("software", "aligned", "offset-1")
        )
        print(f"{length:6} {software:6.2f} {core:6.2f} {software / core:9.1f} {unaligned:16.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clocks", type=int, choices=(1, 2), default=1, help="2: a faster core")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build there, and keep it")
    arguments = parser.parse_args()
    if missing := [package for program, package in PACKAGES.items() if not shutil.which(program)]:
        sys.exit(f"some programs are missing; on Debian, run: apt-get install {' '.join(missing)}")
    logging.disable(logging.INFO)  # LiteX describes every part of the system
    variant = Variant(arch="iterative", feed="registers", bus="wishbone", clocks=arguments.clocks)
    with TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        with chdir(folder):
            system = System(export_core(variant), clocks=arguments.clocks)
            system.finalize()
            system.init_rom("rom", compile_firmware(system), auto_size=False)
            results = simulate(system, arguments.clocks)
    report(variant, results)


if __name__ == "__main__":
    main()
