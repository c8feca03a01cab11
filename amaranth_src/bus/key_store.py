"""What the two places for a key, registers and RAM, have in common."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..parts.arguments import require_range
from .registers import write_port


class KeyStore(wiring.Component):
    """A write-only key that is replaced whole or not at all.

    A key is staged, and then committed by its last word. A commit that lacks any part is refused:
    the old key stays, and what was staged is dropped. So no key holds a part of an earlier one.

    Parameters
    ----------
    address_bits : Width of the byte address of `write`, 6 to 32.
    **members : Those through which an engine gets the key.

    Members
    -------
    write : In(write_port(address_bits)). A commit holds from the cycle after its `accepting`.
    clear : In(1). Drops what is staged and lowers `error`. The committed key stays.
    loaded, error : Out(1). High once a key has been committed, and once one has been refused.
    """

    def __init__(self, address_bits: int, **members: wiring.Member) -> None:
        require_range(6, 32, address_bits=address_bits)
        status = {"clear": In(1), "loaded": Out(1), "error": Out(1)}
        super().__init__({"write": In(write_port(address_bits))} | status | members)
