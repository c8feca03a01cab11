"""Models of the registers. What would hang or mislead a real board fails an assertion here."""

import math

from amaranth_src.bus import register_map
from boards.zynq.system import LENGTH_BITS, PROBE_BITS

CYCLES_PER_BYTE = 0.5
#: From the end of a reset until a core answers on its bus.
RESET_CYCLES = 100


class Uart:
    def __init__(self, board):
        self.board, self.settings = board, {}

    def read(self, offset):
        board = self.board
        if offset == 0x00:
            return self.settings[0x00] & ~0x3
        if offset == 0x30:
            self._pass_a_byte()
            return board.incoming.popleft()
        assert offset == 0x2C
        if not board.incoming and not any(core.count or core.due for core in board.cores):
            board.seconds += 1e-4  # or a silence would take a million polls
        return 0 if board.incoming else 0x2

    def write(self, offset, value):
        if offset == 0x30:
            self._pass_a_byte()
            self.board.outgoing.append(value)
        else:
            assert offset in (0x00, 0x04, 0x18, 0x34)
            self.settings[offset] = value

    def _pass_a_byte(self):
        board, settings = self.board.system.board, self.settings
        baud = board.uart_mhz * 1e6 / (settings[0x18] * (settings[0x34] + 1))
        assert abs(baud / board.baud - 1) < 0.005 and settings[0x34] >= 4
        assert (settings[0x00], settings[0x04]) == (0x14, 0x20)
        self.board.seconds += 10 / baud


class Timer:
    def __init__(self, board):
        self.board, self.control = board, 0

    def read(self, offset):
        assert (offset, self.control) == (0x8, 0x90)
        return int(self.board.seconds * self.board.system.bus_mhz * 1e6) % 2**32

    def write(self, offset, value):
        assert offset == 0x0 or (offset, value) == (0x4, 0)
        self.control = value if offset == 0x0 else self.control


class Gpio:
    def __init__(self, board):
        self.board, self.hold, self.blank, self.released, self.probe = board, 0, 0, 0, 0

    def read(self, offset):
        """Time jumps to the probe's next edge, which polling would find."""
        assert offset == 0x8
        board = self.board
        if not board.wizard.locked:
            board.seconds += 1e-3
            return self.probe
        half = 2 ** (PROBE_BITS - 1) / (board.core_mhz * 1e6)
        edge = math.floor(board.seconds / half) + 1
        board.seconds, self.probe = edge * half, edge % 2
        return self.probe

    def write(self, offset, value):
        assert offset == 0x0
        if self.hold:
            self.released = self.board.seconds
        self.hold, self.blank = value & 1, value >> 1
        if self.hold:
            for core in self.board.cores:
                core.reset()


class Wizard:
    def __init__(self, board):
        self.board, self.fields, self.locked = board, {}, True
        #: Faults that a test can give it.
        self.locks, self.error = True, 0

    def read(self, offset):
        assert offset == 0x004
        self.board.seconds += 1e-3
        return int(self.locked)

    def write(self, offset, value):
        board = self.board
        if offset == 0x000:
            assert value == 0xA and board.gpio.hold
            self.fields, self.locked, board.core_mhz = {}, self.locks, board.system.clock_mhz
            return
        if offset != 0x25C:
            assert offset in (0x200, 0x208)
            self.fields[offset] = value
            return
        assert value == 3 and board.gpio.hold
        if not self.locked:  # its load signal stays high, and so has no edge
            return
        vco, output = self.fields[0x200], self.fields[0x208]
        vco_mhz = 100 * ((vco >> 8 & 0xFF) + (vco >> 16) / 1000) / (vco & 0xFF)
        assert board.system.board.mmcm.vco_mhz[0] <= vco_mhz <= board.system.board.mmcm.vco_mhz[1]
        board.core_mhz = vco_mhz / ((output & 0xFF) + (output >> 8) / 1000) * (1 + self.error)
        board.fastest_mhz = max(board.fastest_mhz, board.core_mhz)
        self.locked = self.locks


class Dma:
    def __init__(self, board, core):
        self.board, self.core, self.running, self.source = board, core, False, None

    def read(self, offset):
        assert offset in (0x00, 0x04)
        if offset == 0x00:
            return int(self.running)
        return 0x1 if not self.running else 0x2 * (self.core.due is None)

    def write(self, offset, value):
        if offset == 0x00:
            assert value in (0x1, 0x4)
            self.running = value == 0x1
        elif offset == 0x18:
            assert value % 8 == 0
            self.source = value
        else:
            assert offset == 0x28 and self.running and self.core.due is None
            assert 0 < value < 2**LENGTH_BITS
            address, flushed = self.board.memory
            content = (flushed if address == self.source else b"").ljust(value, b"?")[:value]
            self.core.take(b"" if self.board.gpio.blank else content)


class Core:
    def __init__(self, board):
        self.board, self.variant = board, board.system.variant
        self.digest_offsets = register_map.digest_offsets(self.variant.traits.digest_bits)
        self.reset()

    def reset(self):
        self.key = self.staged = b""
        self.count, self.due, self.error = 0, None, 0

    @property
    def needs_key(self):
        return bool(self.variant.traits.key_bits) and not self.key

    def take(self, content):
        board, traits = self.board, self.variant.traits
        assert not self.needs_key
        if not traits.pads:
            assert content and len(content) % traits.word_bytes == 0
            unpadded = [content[:n] for n in range(len(content) - traits.word_bytes, len(content))]
            content = next((m for m in unpadded if self.variant.model.pad(m) == content), content)
        self.digest = board.compute(self.key, content)
        self.due = board.seconds + len(content) * CYCLES_PER_BYTE / (board.core_mhz * 1e6)
        if board.core_mhz > board.limit_mhz and self is board.cores[-1]:
            self._fail(len(content))

    def _fail(self, length):
        failure = self.board.failure
        rare = failure == "rare" and length > 1000 and self.count == 2
        if failure == "digest" or rare:
            self.digest = bytes([self.digest[0] ^ 1]) + self.digest[1:]
        self.error = int(failure == "error")
        if failure == "stall":
            self.due = math.inf

    def read(self, offset):
        self._check_awake()
        if offset == register_map.COUNT:
            if self.due == math.inf:
                self.board.seconds += 1e-4
            elif self.due is not None:
                self.board.seconds = max(self.board.seconds, self.due)
                self.count, self.due = self.count + 1, None
                return self.count - 1
            return self.count
        if offset == register_map.STATUS:
            return self.error | register_map.STATUS_NEEDS_KEY * self.needs_key
        assert self.due is None
        start = 4 * self.digest_offsets.index(offset)
        return int.from_bytes(self.digest[start : start + 4], "little")

    def write(self, offset, value):
        self._check_awake()
        assert offset == len(self.staged) < self.variant.traits.key_bits // 8
        self.staged += value.to_bytes(4, "little")
        if 8 * len(self.staged) == self.variant.traits.key_bits:
            self.key, self.staged = self.staged, b""

    def _check_awake(self):
        board = self.board
        assert board.wizard.locked and not board.gpio.hold
        assert (board.seconds - board.gpio.released) * board.core_mhz * 1e6 > RESET_CYCLES
