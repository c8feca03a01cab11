"""SHA-256's entry in the catalogue."""

from ..blocks.algorithm import BlockAlgorithm, HashlibModel
from ..blocks.padding import Padding
from ..parts.sha2 import WORD_BITS

SHA256 = BlockAlgorithm(
    software=HashlibModel("sha256", Padding(block_bytes=64, marker=0x80, length_bytes=8)),
    engine_class=f"{__package__}.engine:Sha256",
    word_bytes=WORD_BITS // 8,
    digest_bits=256,
    state_bits=256,
    rough_cells=3000,
    adders=("tuned", "plain"),
)
