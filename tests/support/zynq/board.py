"""The exported program, built for this machine and run against a model of a Zynq's registers."""

import ctypes
import subprocess
from collections import deque
from functools import lru_cache
from pathlib import Path

from explore.export.zynq_project import Project
from tests.support.zynq.peripherals import Core, Dma, Gpio, Timer, Uart, Wizard

COUNTS_PER_SECOND = 666666687 // 2
HEADERS = ("sleep.h", "xil_cache.h", "xil_io.h", "xparameters.h", "xtime_l.h")
ACCESS_SECONDS = 2e-7
WORD, ADDRESS = ctypes.c_uint32, ctypes.c_size_t


def build(system, folder, *, edit=lambda text: text):
    """The program as a shared library."""
    for name, content in Project(system).program("0123456789ab").items():
        (folder / name).write_text(edit(content.decode()))
    for name in HEADERS:
        (folder / name).write_text('#include "bsp.h"\n')
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-Wl,-Bsymbolic"]
    command = ["cc", *flags, "-I", Path(__file__).parent, f"{system.name}.c", "-o", "program.so"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "program.so"


class Board:
    """A transport. The cores go wrong above `limit_mhz`, in the manner of `failure`.

    Time is the model's own. The DMAs see only what the program has flushed from its cache.
    """

    name = "the model"

    def __init__(self, system, library, limit_mhz=1e9, failure="digest"):
        self.system, self.limit_mhz, self.failure = system, limit_mhz, failure
        self.seconds = 0.0
        #: The width of the counter behind `XTime`.
        self.time_bits = 64
        self.core_mhz = self.fastest_mhz = system.clock_mhz
        self.memory = (0, b"")
        self.incoming, self.outgoing = deque(), bytearray()
        self.compute = lru_cache(maxsize=16)(system.variant.compute)
        self.gpio, self.wizard = Gpio(self), Wizard(self)
        self.cores = [Core(self) for _ in range(system.variant.cores)]
        blocks = {"timer": Timer(self), "gpio": self.gpio, "wizard": self.wizard}
        for n, core in enumerate(self.cores):
            blocks |= {f"core{n}": core, f"dma{n}": Dma(self, core)}
        self._blocks = {address: blocks[name] for name, address in system.addresses.items()}
        self._blocks[system.board.uart_address & ~0xFFFF] = Uart(self)
        self._errors, self._hooks = [], []
        self._program = ctypes.CDLL(str(library))
        self._hook("Xil_In32", self._load, WORD, ADDRESS)
        self._hook("Xil_Out32", self._store, None, ADDRESS, WORD)
        self._hook("Xil_DCacheFlushRange", self._flush, None, ADDRESS, WORD)
        self._hook("XTime_GetTime", self._time, None, ctypes.POINTER(ctypes.c_uint64))
        self._hook("usleep", self._sleep, None, ctypes.c_ulong)
        self._call("start_up")

    def write(self, data):
        self.incoming.extend(data)
        while self.incoming:
            self._call("serve_request")

    def read(self, count, seconds):
        data = bytes(self.outgoing[:count])
        del self.outgoing[:count]
        return data

    def now(self):
        return self.seconds

    def _call(self, function):
        getattr(self._program, function)()
        if self._errors:
            raise self._errors[0]

    def _hook(self, name, function, result, *arguments):
        def guarded(*values):
            try:
                return function(*values)
            except Exception as error:  # it cannot pass through C, so time runs out instead
                self._errors.append(error)
                self.seconds += 1000
                return 0

        self._hooks.append(ctypes.CFUNCTYPE(result, *arguments)(guarded))
        pointer = ctypes.cast(self._hooks[-1], ctypes.c_void_p).value
        ctypes.c_void_p.in_dll(self._program, name).value = pointer

    def _load(self, address):
        self.seconds += ACCESS_SECONDS
        return self._blocks[address & ~0xFFFF].read(address & 0xFFF)

    def _store(self, address, value):
        self.seconds += ACCESS_SECONDS
        self._blocks[address & ~0xFFFF].write(address & 0xFFF, value)

    def _flush(self, address, length):
        self.memory = (address % 2**32, ctypes.string_at(address, length))

    def _time(self, time):
        # A program that misses the wrap would wait for ever, so the counter grows just after it.
        bits = self.time_bits if self.seconds < 2**32 / COUNTS_PER_SECOND + 0.2 else 64
        time[0] = int(self.seconds * COUNTS_PER_SECOND) % 2**bits

    def _sleep(self, microseconds):
        self.seconds += microseconds / 1e6
