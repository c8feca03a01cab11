"""An AXI4-Lite master."""

from amaranth_src.bus import register_map

from .bench import Agent, Pins

WHOLE_WORD = 0b1111


def _transfer(pins: Pins, ours: str, theirs: str) -> Agent:
    """Raise our half of a handshake until the core raises its half."""
    pins[f"s_axi_{ours}"] = 1
    yield
    while not pins[f"s_axi_{theirs}"]:
        yield
    pins[f"s_axi_{ours}"] = 0


def send_write(pins: Pins, offset: int, value: int, strobes: int = WHOLE_WORD) -> Agent:
    """Ends in the cycle in which the core takes the write; `write_response` must follow."""
    pins["s_axi_awaddr"] = offset
    pins["s_axi_wdata"] = value
    pins["s_axi_wstrb"] = strobes
    pins["s_axi_awvalid"] = 1
    yield from _transfer(pins, "wvalid", "wready")  # the registers take both channels together
    pins["s_axi_awvalid"] = 0


def write_response(pins: Pins) -> Agent:
    yield from _transfer(pins, "bready", "bvalid")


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
    pins["s_axi_araddr"] = offset
    yield from _transfer(pins, "arvalid", "arready")
    yield from _transfer(pins, "rready", "rvalid")
    return pins["s_axi_rdata"]
