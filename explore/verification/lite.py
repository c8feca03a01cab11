"""A master for a core's registers, on AXI4-Lite or Wishbone."""

from itertools import repeat

from amaranth_src.bus import register_map
from amaranth_src.ports import has_streams

from .bench import Agent, Pins

WHOLE_WORD = 0b1111
#: The cycles in which a write reaches the registers from a bus with its own clock, by the bus. On
#: the bench the two clocks are one.
CROSSING_CYCLES = {"axi": 6, "wishbone": 7}


def _transfer(pins: Pins, theirs: str, *ours: str) -> Agent:
    """Raise our half of a handshake until the core raises its half."""
    _drive(pins, ours, 1)
    yield
    while not pins[theirs]:
        yield
    _drive(pins, ours, 0)


def _drive(pins: Pins, names: tuple[str, ...], value: int) -> None:
    for name in names:
        pins[name] = value


def _is_wishbone(pins: Pins) -> bool:
    return "wb_ack" in pins.fields


def _write_handshake(pins: Pins) -> tuple[str, ...]:
    """The core's half, and then ours. The registers take both of AXI's channels together."""
    if _is_wishbone(pins):
        return "wb_ack", "wb_cyc", "wb_stb", "wb_we"
    return "s_axi_wready", "s_axi_wvalid", "s_axi_awvalid"


def _is_accepted_late(pins: Pins) -> bool:
    """Whether a write takes effect before the bus shows that it was accepted."""
    variant = pins.bench.variant
    return bool(variant.clocks == 2) and has_streams(variant)


def send_write(pins: Pins, offset: int, value: int, strobes: int = WHOLE_WORD) -> Agent:
    """Ends in the cycle in which the core takes the write; `write_response` must follow."""
    pins["s_axi_awaddr"], pins["wb_adr"] = offset, offset // 4
    pins["s_axi_wdata"] = pins["wb_dat_w"] = value
    pins["s_axi_wstrb"] = pins["wb_sel"] = strobes
    if _is_accepted_late(pins):
        _drive(pins, _write_handshake(pins)[1:], 1)
        yield from repeat(None, CROSSING_CYCLES[pins.bench.variant.bus])
    else:
        yield from _transfer(pins, *_write_handshake(pins))


def write_response(pins: Pins) -> Agent:
    if _is_accepted_late(pins):
        yield from _transfer(pins, *_write_handshake(pins))
    if not _is_wishbone(pins):
        yield from _transfer(pins, "s_axi_bvalid", "s_axi_bready")


def write(pins: Pins, offset: int, value: int, strobes: int = WHOLE_WORD) -> Agent:
    yield from send_write(pins, offset, value, strobes)
    yield from write_response(pins)


def soft_reset(pins: Pins) -> Agent:
    for level in (1, 0):
        yield from write(pins, register_map.SOFT_RESET, level)


def send_key(pins: Pins, key: bytes) -> Agent:
    """Ends in the cycle in which the key is committed; `write_response` must follow."""
    first = register_map.key_offset(pins.bench.variant.traits)
    for start in range(0, len(key), 4):
        if start:
            yield from write_response(pins)
        word = int.from_bytes(key[start : start + 4], "little")
        yield from send_write(pins, first + start, word)


def read(pins: Pins, offset: int) -> Agent:
    pins["s_axi_araddr"], pins["wb_adr"] = offset, offset // 4
    if _is_wishbone(pins):
        yield from _transfer(pins, "wb_ack", "wb_cyc", "wb_stb")
        return pins["wb_dat_r"]
    yield from _transfer(pins, "s_axi_arready", "s_axi_arvalid")
    yield from _transfer(pins, "s_axi_rvalid", "s_axi_rready")
    return pins["s_axi_rdata"]
