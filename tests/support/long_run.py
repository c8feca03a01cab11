"""Long runs of a core's Verilog on `rate_bench.v`, to check the counted cycles against."""

import subprocess
from pathlib import Path
from statistics import linear_regression

from flows import rtlil

BENCH = Path(__file__).with_name("rate_bench.v")


class LongRun:
    """Verilator takes seconds to compile the bench; Icarus starts at once, but runs slowly."""

    def __init__(self, variant, runner, folder, tool):
        self.variant = variant
        traits = variant.traits
        verilog = runner.run(rtlil.verilog_plan(rtlil.convert(variant.create()))).read("design.v")
        (folder / "design.v").write_bytes(verilog)
        self.lanes = traits.lanes if traits.source_interleaves else 1
        sizes = {"BEAT_BYTES": variant.beat_bytes, "WORD_BYTES": traits.word_bytes}
        parameters = [f"{name}={value}" for name, value in (sizes | {"LANES": self.lanes}).items()]
        options = ["-DHAS_KEEP"] * traits.has_keep + ["-DHAS_REGISTERS"] * (variant.bus == "axi")
        if tool == "verilator":
            options += ["--binary", "-Wno-fatal", "--top-module", "rate_bench", "--Mdir", "."]
            options += ["-MAKEFLAGS", "OPT_GLOBAL=-O0", *(f"-G{item}" for item in parameters)]
        else:
            options += [f"-Prate_bench.{item}" for item in parameters]
        command = [tool, *options, "-o", "bench", BENCH, "design.v"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        self._folder = folder

    def times(self, lengths):
        """The cycle of each digest, counted from the first beat."""
        if not self.variant.traits.pads:
            lengths = [len(self.variant.model.pad(bytes(length))) for length in lengths]
        (self._folder / "lengths.hex").write_text(
            "".join(f"{n:x}\n" for n in (*lengths, 2**32 - 1))
        )
        printed = subprocess.check_output(["./bench"], cwd=self._folder, text=True)
        start, *digests = (int(line) for line in printed.splitlines() if line.isdigit())
        assert len(digests) == len(lengths) * self.lanes
        return [cycle - start for cycle in digests]

    def cycles(self, length, messages):
        """For each message, by a straight line through the middle of the run."""
        times = self.times([length] * messages)
        steady = times[len(times) // 4 : len(times) - len(times) // 10]
        return linear_regression(range(len(steady)), steady).slope
