"""A model of Welte and Zambreno's test bench: cores fed from DRAM, each by a DMA of its own.

The DMAs start together, and each reads one message. They take four memory ports in turn, and the
ports share one DRAM. The run lasts as long as the slowest of a core, a port and the DRAM needs.
docs/tables.md gives the source of every parameter.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from db.published.welte import ZCU106, ZEDBOARD

from ..bench.software_rate import LONG_MESSAGE_BYTES

WORD_BITS = 64
PORTS = 4
#: The AXI DMA's latency from its start to its first beat (AMD PG021, Performance). It leaves out
#: the time that the processor takes to start it and to poll, which no specification gives.
START_CYCLES = 10 + 28 + 6
#: Sequential reads by four ports (AMD UG585, DDR Efficiency). Assumed for the ZCU106 as well.
DRAM_EFFICIENCY = 0.97


class Memory(NamedTuple):
    port_bits: int
    port_mhz: float
    dram_bits: int
    dram_megatransfers: float


#: From the authors' Vivado projects (bwelte99/SipHash-FPGA-Accelerator at 73f3667).
MEMORIES = {
    ZEDBOARD: Memory(port_bits=64, port_mhz=214.29, dram_bits=32, dram_megatransfers=1066.67),
    ZCU106: Memory(port_bits=128, port_mhz=322.19, dram_bits=64, dram_megatransfers=2133.12),
}


class Rate(NamedTuple):
    gbps: float
    #: What takes the longest: start-up, cores, ports or DRAM.
    limit: str


@dataclass(frozen=True, kw_only=True)
class System:
    memory: Memory
    core_mhz: float
    final_rounds: int
    #: The share of cycles in which a DMA that is alone delivers a word.
    duty: float = 1

    def calibrated(self, single_core_gbps: float) -> "System":
        """With the duty that gives one core's measured rate, as far as a word a cycle allows."""
        ideal = replace(self, duty=1).rate(cores=1).gbps
        return replace(self, duty=min(1, single_core_gbps / ideal))

    def rate(self, cores: int, message_bytes: int = LONG_MESSAGE_BYTES) -> Rate:
        """`message_bytes` includes the host's padding."""
        bits, memory = 8 * message_bytes, self.memory
        dram_mbps = memory.dram_bits * memory.dram_megatransfers * DRAM_EFFICIENCY
        microseconds = {
            "cores": bits / (WORD_BITS * self.core_mhz * self.duty),
            "ports": math.ceil(cores / PORTS) * bits / (memory.port_bits * memory.port_mhz),
            "DRAM": cores * bits / dram_mbps,
        }
        streaming = max(microseconds.values())
        microseconds["start-up"] = (START_CYCLES + self.final_rounds) / self.core_mhz
        total = streaming + microseconds["start-up"]
        return Rate(cores * bits / total / 1000, max(microseconds, key=microseconds.__getitem__))
