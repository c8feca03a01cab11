"""The axes that choose among parts, for the algorithms that are built from them."""

from ..axes import Axis

DEPTH = Axis(
    "depth",
    "Clock cycles that one round takes",
    (1, 2, 4, 8, 16, 32),
    "depth{}",
    is_implementation=True,
)
ADDER = Axis(
    "adder",
    "Inferred adders, or carry cells with the XOR folded in",
    ("plain", "tuned"),
    is_implementation=True,
)
