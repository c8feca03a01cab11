"""What lies between a core's input and output streams, and which kind a variant has."""

from pkgutil import resolve_name

from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .algorithm import VariantLike
from .bus import register_map
from .bus.ingress import beat_layout
from .bus.key_ram import KEY_READER
from .bus.register_map import Register
from .streams import digest_layout

#: Each datapath, as `module:class` in this package, by the choice that asks for it. The first that
#: fits a variant is its outermost, and creates those inside it.
DATAPATHS: dict[tuple[str, str], str] = {
    ("tag", "append"): "tags.tagger:Tagger",
    ("tag", "check"): "tags.tagger:Tagger",
    ("streams", "one"): "wide.hasher:WideHasher",
}
PLAIN_DATAPATH = "hasher:Hasher"


class Datapath(wiring.Component):
    """A core without its control. The core's ports and registers follow from the class methods.

    Members
    -------
    beats : In, a stream of `input_layout`.
    digests : Out, a stream of `output_layout`. `OUTPUT` may give it another name.
    error : Out(1). High from a breach of the stream's rules until reset.
    keys : Out(KEY_READER). Only where the key is in RAM.
    Each of `events` : Out(1). High for one cycle each time that it happens.
    """

    OUTPUT = "digests"

    def __init__(self, variant: VariantLike) -> None:
        self.variant = variant
        members = {
            "beats": In(stream.Signature(self.input_layout(variant))),
            self.OUTPUT: Out(stream.Signature(self.output_layout(variant))),
            "error": Out(1),
        }
        members |= {event: Out(1) for event in self.events(variant)}
        super().__init__(members | ({"keys": Out(KEY_READER)} if variant.traits.key_in_ram else {}))

    @property
    def output(self) -> stream.Interface:
        return getattr(self, self.OUTPUT)

    @classmethod
    def input_layout(cls, variant: VariantLike) -> data.StructLayout:
        return beat_layout(variant.traits, variant.beat_bytes)

    @classmethod
    def output_layout(cls, variant: VariantLike) -> data.StructLayout:
        """Each field is a port: `data` is `m_axis_tdata`. Without `last`, every beat is a last."""
        return digest_layout(variant.traits)

    @classmethod
    def events(cls, variant: VariantLike) -> list[str]:
        """The names of pulses that a register `counts`. On a core with no bus, they are ports."""
        return []

    @classmethod
    def registers(cls, variant: VariantLike) -> list[Register]:
        """Those beside the key, the soft reset and the status."""
        return [register_map.DIGEST_COUNT, *register_map.digest_registers(variant.traits)]


def datapath_class(variant: VariantLike) -> type[Datapath]:
    paths = (path for (axis, value), path in DATAPATHS.items() if getattr(variant, axis) == value)
    chosen: type[Datapath] = resolve_name(f"{__package__}.{next(paths, PLAIN_DATAPATH)}")
    return chosen
