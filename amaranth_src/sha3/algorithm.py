"""SHA3-256's entry in the catalogue."""

from ..blocks.algorithm import BlockAlgorithm, HashlibModel
from ..blocks.padding import Padding
from ..parts.keccak import LANE_BITS, STATE_BITS

SHA3_256 = BlockAlgorithm(
    software=HashlibModel("sha3_256", Padding(block_bytes=136, marker=0x06, closing=0x80)),
    engine_class=f"{__package__}.engine:Sha3",
    word_bytes=LANE_BITS // 8,
    digest_bits=256,
    state_bits=STATE_BITS,
    rough_cells=9000,
    congested=True,
)
