"""The frame sizes in a pcap or pcapng file.

dpkt parses the records. Its own readers are not used, because they give no length from before a
packet was cut to the snapshot length, and take a file that was cut short for a whole one.
"""

from collections.abc import Iterator
from typing import BinaryIO

from dpkt import UnpackError, pcap, pcapng

from ...traffic import ETHERNET, FCS_BYTES

MAGIC_BYTES = 4
#: Far more than any snapshot length, so that a damaged length cannot fill the memory.
MAX_RECORD_BYTES = 2**24
#: The bits of a pcap file's link type that name the link, and the one that announces an FCS.
LINK_BITS, HAS_FCS = 0xFFFF, 1 << 26
#: A block's type, its length, and for a section the mark of its byte order.
BLOCK_START_BYTES = 12


class DamagedCapture(ValueError):
    """A file that begins as a capture and does not go on as one."""


def is_capture(start: bytes) -> bool:
    return int.from_bytes(start[:MAGIC_BYTES]) in (pcapng.PCAPNG_BT_SHB, *pcap.MAGIC_TO_PKT_HDR)


def captured_sizes(file: BinaryIO, magic: bytes) -> Iterator[int]:
    """Each frame's size on the link. `magic` is what the file begins with."""
    read = _pcapng_sizes if int.from_bytes(magic) == pcapng.PCAPNG_BT_SHB else _pcap_sizes
    try:
        yield from read(file)
    except (UnpackError, UnicodeError):
        raise DamagedCapture("a record is cut short or garbled") from None


def _pcap_sizes(file: BinaryIO) -> Iterator[int]:
    start = _read(file, pcap.FileHdr.__hdr_len__)
    record = pcap.MAGIC_TO_PKT_HDR[pcap.FileHdr(start).magic]
    is_little = issubclass(record, pcap.LEPktHdr | pcap.LEPktModHdr)
    link = (pcap.LEFileHdr if is_little else pcap.FileHdr)(start).linktype
    while raw := file.read(record.__hdr_len__):
        packet = record(raw)
        _read(file, packet.caplen)
        yield _frame_size(packet.len, packet.caplen, link & LINK_BITS, bool(link & HAS_FCS))


def _pcapng_sizes(file: BinaryIO) -> Iterator[int]:
    #: The link type of each interface of the section, and whether its frames keep their FCS.
    interfaces: list[tuple[int, bool]] = []
    is_little = False
    while start := file.read(BLOCK_START_BYTES):
        if int.from_bytes(start[:MAGIC_BYTES]) == pcapng.PCAPNG_BT_SHB:
            interfaces, is_little = [], int.from_bytes(start[8:]) == pcapng.BYTE_ORDER_MAGIC_LE
        kind, length, first_field = (
            int.from_bytes(start[at : at + 4], "little" if is_little else "big") for at in (0, 4, 8)
        )
        block = start + _read(file, length - BLOCK_START_BYTES)
        if len(block) != length or block[-4:] != start[4:8]:
            raise DamagedCapture("the two lengths of a block differ")
        suffix = "LE" * is_little
        if kind == pcapng.PCAPNG_BT_IDB:
            interface = getattr(pcapng, f"InterfaceDescriptionBlock{suffix}")(block)
            fcs = (any(o.data) for o in interface.opts if o.code == pcapng.PCAPNG_OPT_IF_FCSLEN)
            interfaces.append((interface.linktype, any(fcs)))
            continue
        if kind == pcapng.PCAPNG_BT_SPB:  # dpkt has no class for it, and it has only this field
            number, size, captured = 0, first_field, 0
        elif kind in (pcapng.PCAPNG_BT_EPB, pcapng.PCAPNG_BT_PB):
            name = "EnhancedPacketBlock" if kind == pcapng.PCAPNG_BT_EPB else "PacketBlock"
            packet = getattr(pcapng, name + suffix)(block)
            number, size, captured = packet.iface_id, packet.pkt_len, packet.caplen
        else:
            continue
        if number >= len(interfaces):
            raise DamagedCapture("a packet names an interface that is not described")
        yield _frame_size(size, captured, *interfaces[number])


def _frame_size(size: int, captured: int, link: int, has_fcs: bool) -> int:
    """A host captures a frame without its FCS, and one that it sends before it is padded."""
    if size < max(1, captured):
        raise DamagedCapture(f"a packet of {size:,} bytes has {captured:,} captured")
    size += 0 if has_fcs else FCS_BYTES
    return max(size, ETHERNET.shortest) if link == pcap.DLT_EN10MB else size


def _read(file: BinaryIO, count: int) -> bytes:
    if not 0 <= count <= MAX_RECORD_BYTES:
        raise DamagedCapture("a record has an impossible length")
    if len(content := file.read(count)) < count:
        raise DamagedCapture("it ends inside a record")
    return content
