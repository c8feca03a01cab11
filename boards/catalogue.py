"""The boards that have a `--board` name."""

from typing import NamedTuple


class Entry(NamedTuple):
    #: An Amaranth platform, as `module:class`.
    platform: str
    #: openFPGALoader's name for the board.
    loader: str = "YOUR_BOARD"
    #: Always spelt out, because on an iCE40 the loader's own default overwrites the flash.
    memory: str = "sram"
    #: What the user must know before loading.
    caution: str = ""
    #: The subsignals, as (resource, name), that must not be left floating.
    held_high: tuple[tuple[str, str], ...] = ()


BOARDS = {
    # While this pin is low, the ESP32's stock firmware loads a bitstream of its own.
    **{
        f"ulx3s-{size}f": Entry(
            f"amaranth_boards.ulx3s:ULX3S_{size}F_Platform",
            "ulx3s",
            held_high=(("esp32", "gpio0"),),
        )
        for size in (85, 45, 25, 12)
    },
    **{
        f"ecpix5-{size}f{revision}": Entry(
            f"amaranth_boards.ecpix5:ECPIX5{size}Platform", loader, caution=caution
        )
        for size in (85, 45)
        for revision, loader, caution in (
            ("", "ecpix5", "for revision 3, which has an FT4232, give -b ecpix5_r03"),
            ("-r03", "ecpix5_r03", ""),
        )
    },
    "icebreaker": Entry(
        "amaranth_boards.icebreaker:ICEBreakerPlatform",
        "ice40_generic",
        memory="flash",
        caution="this overwrites the flash; the loader has no other way into this board",
    ),
    "ice40-hx8k-evn": Entry(
        "amaranth_boards.ice40_hx8k_b_evn:ICE40HX8KBEVNPlatform",
        "ice40_generic",
        caution="set the board's jumpers for SRAM programming first",
    ),
    "tang-nano-9k": Entry("amaranth_boards.tang_nano_9k:TangNano9kPlatform", "tangnano9k"),
}
