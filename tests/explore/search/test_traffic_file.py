"""Captures that Scapy wrote, and lists of lengths."""

import struct
import tracemalloc
from random import Random

import pytest
from scapy.utils import RawPcapNgWriter, RawPcapWriter

from explore import ChoiceError
from explore.search.pick.traffic_file import read_traffic
from explore.traffic import ETHERNET

#: As a host sees them, and as they are on the link.
CAPTURED, ON_LINK = (42, 60, 61, 1514, 9014), (64, 64, 65, 1518, 9018)
SNAPSHOT_BYTES = 50
WRITERS = {
    "pcap": lambda path: RawPcapWriter(path, linktype=1, endianness="<"),
    "big-endian nanosecond pcap": lambda path: RawPcapWriter(path, 1, endianness=">", nano=True),
    "pcapng": RawPcapNgWriter,
}


@pytest.fixture(params=WRITERS)
def capture(request, tmp_path):
    with WRITERS[request.param](str(path := tmp_path / "capture")) as writer:
        writer.linktype = 1
        writer.write_header(None)
        for size in CAPTURED:
            writer.write_packet(bytes(min(size, SNAPSHOT_BYTES)), sec=1, usec=0, wirelen=size)
    return path


def test_a_capture_gives_the_sizes_on_the_link(capture):
    traffic = read_traffic(capture, ETHERNET)
    assert (traffic.sample, traffic.shortest, traffic.longest) == (ON_LINK, 64, 9018)


def test_a_capture_that_is_cut_is_refused_or_ends_at_a_record(capture):
    whole, samples = capture.read_bytes(), []
    for end in range(4, len(whole)):
        capture.write_bytes(whole[:end])
        try:
            samples.append(read_traffic(capture, ETHERNET).sample)
        except ChoiceError as error:
            assert "is damaged" in str(error) or "no frame" in str(error)
    assert samples == [ON_LINK[:count] for count in range(1, len(ON_LINK))]


def test_no_changed_byte_gives_a_traceback(capture):
    whole, refused = capture.read_bytes(), 0
    for index in range(len(whole)):
        capture.write_bytes(whole[:index] + bytes([whole[index] ^ 0xFF]) + whole[index + 1 :])
        try:
            read_traffic(capture, ETHERNET)
        except ChoiceError as error:
            refused += "\n" not in str(error)
    assert refused >= 4 * len(CAPTURED)


def test_a_big_endian_pcapng_with_an_fcs_and_a_simple_packet(tmp_path):
    def block(kind, body):
        return struct.pack(f">II{len(body)}sI", kind, len(body) + 12, body, len(body) + 12)

    section = block(0x0A0D0D0A, struct.pack(">IHHq", 0x1A2B3C4D, 1, 0, -1))
    interface = block(1, struct.pack(">HHIHHB3xI", 1, 0, 4, 13, 1, 32, 0))
    (path := tmp_path / "capture").write_bytes(section + interface + block(3, b"\0\0\0\x64abcd"))
    assert read_traffic(path, ETHERNET).sample == (100,)


@pytest.mark.parametrize(
    "content",
    [
        b"64\n1518\n70",
        b'\xef\xbb\xbfLength,\r\n"64",\r\n\r\n 1518 # full\r\n70\r\n',
        b"64\r1518\r70\r",
        b"64.0\n1.518000e+03\n70\n",
    ],
)
def test_a_list_of_lengths(tmp_path, content):
    (path := tmp_path / "sizes").write_bytes(content)
    assert read_traffic(path, ETHERNET).sample == (64, 1518, 70)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no frame"),
        (b"64\n1,518\n", "line 2 has '1,518'"),
        (b"64\nmore\n", "line 2 has 'more'"),
        (b"64\n#N/A\n", "line 2 has '#N/A'"),
        (b"64\n0\n", "frame 2 has 0 bytes"),
        (b"1" * 5000, "line 1 is too long"),
        (b"\x1f\x8b\x08", "not compressed"),
        (None, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_list_is_refused(tmp_path, content, message):
    if content is not None:
        (tmp_path / "sizes").write_bytes(content)
    with pytest.raises(ChoiceError, match=message):
        read_traffic(tmp_path / "sizes", ETHERNET)


def test_a_long_file_is_sampled_in_bounded_memory_with_its_rarities(tmp_path):
    sizes = Random(1).choices((300, 1500), k=40_000)
    sizes[7000], sizes[20_000:21_200] = 9018, [64] * 1200
    (path := tmp_path / "sizes").write_text("\n".join(map(str, sizes)))
    tracemalloc.start()
    traffic = read_traffic(path, ETHERNET)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(sizes)
    assert traffic.frames == len(sizes) and sum(traffic.sample) < 2**20
    assert 9018 in traffic.sample and traffic.sample.count(64) >= 512
