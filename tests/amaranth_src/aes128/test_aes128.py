"""The AES cores, against FIPS 197 and the `cryptography` package."""

from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from amaranth_src import ChoiceError, Variant
from amaranth_src.aes128.model import expand_key
from amaranth_src.bus import register_map
from explore.verification import lite
from explore.verification.agents import CoreTester
from explore.verification.beats import Message, schedule
from explore.verification.checks import Checks
from explore.verification.cycle_counts import count_cycles
from explore.verification.pump import pump, start
from explore.verification.simulate import on_bench

#: Key, plaintext and ciphertext of FIPS 197, appendices B and C.1.
FIPS_197 = [
    [bytes.fromhex(text) for text in vector.split()]
    for vector in (
        "2b7e151628aed2a6abf7158809cf4f3c 3243f6a8885a308d313198a2e0370734"
        " 3925841d02dc09fbdc118597196a0b32",
        "000102030405060708090a0b0c0d0e0f 00112233445566778899aabbccddeeff"
        " 69c4e0d86a7b0430d8cdb78070b4c55a",
    )
]


def vectors():
    random = Random(1)
    yield from FIPS_197
    for _ in range(5):
        key, plain = random.randbytes(16), random.randbytes(5 * 16)
        yield key, plain, Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(plain)


def through(bench, text):
    blocks = [Message(text[at : at + 16]) for at in range(0, len(text), 16)]
    return b"".join(result.digest for result in pump(bench, schedule(bench.variant, blocks)))


@pytest.fixture(scope="module", params=["aes128", "aes128-depth2"])
def variant(request):
    return Variant.parse(request.param)


@pytest.fixture
def bench(variant, runner):
    with on_bench(variant, "verilator", runner) as bench:
        yield bench


def test_the_model_encrypts_and_decrypts():
    compute = Variant(algo="aes128").compute
    for key, plain, cipher in vectors():
        assert compute(expand_key(key), plain[:16]) == cipher[:16]
        assert compute(expand_key(key, decrypt=True), cipher[:16]) == plain[:16]


@pytest.mark.needs("verilator")
def test_the_cores_encrypt_and_decrypt(bench):
    for key, plain, cipher in vectors():
        start(bench, expand_key(key))
        assert through(bench, plain) == cipher
        start(bench, expand_key(key, decrypt=True))
        assert through(bench, cipher) == plain


@pytest.mark.needs("verilator")
def test_the_cores_pass_the_checks_at_11_cycles_a_block(bench, variant):
    Checks(bench).run()
    (point,) = count_cycles(bench)["lengths"]
    assert (point["cycles"], point["latency"]) == (11, 10 * variant.depth + 5)


@pytest.mark.needs("verilator")
def test_keys_and_directions_change_under_blocks_in_flight(bench):
    random = Random(1)
    tester = CoreTester(bench.cores[0], random)
    blocks = (Message(random.randbytes(16), n % 16) for n in range(600))
    bench.reset()
    bench.run([tester.write_keys()])
    sender = tester.send(schedule(bench.variant, blocks), gaps=0.7)
    bench.run([sender, tester.write_keys(30)], [tester.receive()])
    assert tester.count > 590


@pytest.mark.needs("verilator")
@pytest.mark.parametrize("words", [[44], [*range(7), *range(8, 45)], range(1, 45)])
def test_a_key_with_words_missing_raises_the_error_and_leaves_the_old_one(bench, words):
    key, plain, cipher = FIPS_197[0]
    start(bench, expand_key(key))
    pins = bench.cores[0]
    for word in words:
        bench.run([lite.write(pins, register_map.LONG_KEY + 4 * word, 1)])
    assert pins["error"]
    for level in (1, 0):
        bench.run([lite.write(pins, register_map.SOFT_RESET, level)])
    assert through(bench, plain) == cipher


@pytest.mark.parametrize(
    "command",
    [
        "hash aes128 -",
        "bench aes128",
        *(f"export aes128 --board {b} -o x" for b in ("ulx3s-85f", "zedboard")),
    ],
)
def test_what_serves_only_hashes_refuses_a_cipher_in_one_line(explore, command):
    (line,) = explore(*command.split(), status=2).stderr.splitlines()
    assert "aes128 is a cipher" in line


def test_the_round_keys_need_the_registers():
    with pytest.raises(ChoiceError, match="takes --bus axi"):
        Variant(algo="aes128", bus="bare")
