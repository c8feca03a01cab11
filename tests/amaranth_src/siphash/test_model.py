import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from amaranth_src import Variant
from tests.support import openssl_mac

KEY = bytes(range(16))


def test_the_example_of_the_siphash_paper_as_bytes():
    # Aumasson and Bernstein, appendix A, print it as the word 0xa129ca6149be45e5.
    assert Variant().compute(KEY, bytes(range(15))).hex() == "e545be4961ca29a1"


@pytest.mark.parametrize("rounds", [(1, 3), (1, 4), (2, 3), (2, 4), (4, 8)])
@pytest.mark.parametrize(
    ("algo", "digest"),
    [("siphash", 64), ("siphash", 128), ("halfsiphash", 32), ("halfsiphash", 64)],
)
def test_reference_vectors(corpus, algo, digest, rounds):
    c, d = rounds
    variant = Variant(algo=algo, c=c, d=d, digest=digest)
    path = corpus / "vectors" / f"{algo}-{c}-{d}-{digest}.json"
    vectors = json.loads(path.read_bytes())["vectors"]
    assert len(vectors) >= 64
    for vector in vectors:
        key, message = bytes.fromhex(vector["key"]), bytes.fromhex(vector["msg"])
        assert variant.compute(key, message).hex() == vector["digest"]


@pytest.mark.needs("openssl")
@settings(max_examples=25)
@given(
    key=st.binary(min_size=16, max_size=16),
    message=st.binary(max_size=600),
    c=st.integers(1, 8),
    d=st.integers(1, 8),
    size=st.sampled_from([8, 16]),
)
def test_agrees_with_openssl(key, message, c, d, size):
    variant = Variant(c=c, d=d, digest=8 * size)
    assert variant.compute(key, message) == openssl_mac(key, message, c, d, size)


def test_a_key_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="16 bytes, not 15"):
        Variant().compute(KEY[:15], b"")
