"""A variant's top level for Amaranth designs, with streams that `wiring.connect` accepts."""

import re

from amaranth import Module
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .algorithm import VariantLike
from .top import Top

#: A flat AXI4-Stream port: its stream, and its signal without the leading `t`.
STREAM_PORT = re.compile(r"(\w*[sm]_axis)_t(\w+)")
HANDSHAKE = ("valid", "ready")


class StreamTop(wiring.Component):
    """`Top` with each AXI4-Stream as one member. It adds no logic.

    Members
    -------
    s_axis, m_axis : In and Out, streams. The port `s_axis_tdata` is `s_axis.payload.data`, and
        so on. With several streams, each name has its core's prefix.
    The other ports of `Top`, under their own names.
    """

    def __init__(self, variant: VariantLike) -> None:
        self._top = Top(variant)
        flat = self._top.signature.members
        members = {}
        payloads: dict[str, dict[str, int]] = {}
        for name, member in flat.items():
            if not (match := STREAM_PORT.fullmatch(name)):
                members[name] = member
            elif match[2] not in HANDSHAKE:
                payloads.setdefault(match[1], {})[match[2]] = member.shape
        for name, fields in payloads.items():
            flow = In if flat[f"{name}_tvalid"].flow == In else Out
            members[name] = flow(stream.Signature(data.StructLayout(fields)))
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.top = top = self._top
        for name, member in top.signature.members.items():
            if match := STREAM_PORT.fullmatch(name):
                ours, signal = getattr(self, match[1]), match[2]
                outer = getattr(ours, signal) if signal in HANDSHAKE else ours.payload[signal]
            else:
                outer = getattr(self, name)
            inner = getattr(top, name)
            m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
        return m
