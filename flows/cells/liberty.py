"""The few facts that the flow needs from a Liberty library. The tools read the rest."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

from ..plan import FlowError

FEMTOFARADS = {"ff": 1, "pf": 1000}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True, kw_only=True)
class Cell:
    name: str
    area: float
    is_flip_flop: bool
    is_inverter: bool
    usable: bool
    #: The smallest input capacitance, and the largest capacitance that an output may drive.
    load: float
    drive: float


@dataclass(frozen=True)
class Library:
    text: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text).hexdigest()

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return {name: _cell(name, body) for name, body in _groups("cell", self._source).items()}

    @cached_property
    def surroundings(self) -> tuple[str, float]:
        """The inverter whose drive is nearest a flip-flop's, and a flip-flop's load in fF.

        ABC sees only the logic between the flip-flops, and these stand in for them.
        """
        usable = [cell for cell in self.cells.values() if cell.usable]
        flip_flops = [cell for cell in usable if cell.is_flip_flop]
        inverters = [cell for cell in usable if cell.is_inverter]
        if not flip_flops or not inverters:
            raise FlowError(f"the library has no {'inverter' if flip_flops else 'flip-flop'}")
        unit = re.search(
            rf'capacitive_load_unit\s*\(\s*"?({NUMBER})"?\s*,\s*"?([fp]f)', self._source, re.I
        )
        if not unit:
            raise FlowError("the library has no capacitive_load_unit")
        flip_flop = min(flip_flops, key=lambda cell: cell.area)
        driver = min(inverters, key=lambda cell: (abs(cell.drive - flip_flop.drive), cell.area))
        return driver.name, flip_flop.load * float(unit[1]) * FEMTOFARADS[unit[2].lower()]

    @property
    def _source(self) -> str:
        return re.sub(r"/\*.*?\*/", "", self.text.decode("latin-1"), flags=re.DOTALL)


def _groups(kind: str, source: str) -> dict[str, str]:
    """The text of each Liberty group of one kind, up to the next such group, by name."""
    _, *parts = re.split(rf'\b{kind}\s*\(\s*"?([\w$]+)"?\s*\)\s*\{{', source)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _value(name: str, source: str) -> str:
    match = re.search(rf'\b{name}\s*:\s*"?([^";\n]*)', source)
    return match[1].strip() if match else ""


def _number(name: str, source: str) -> float:
    match = re.match(NUMBER, _value(name, source))
    return float(match[0]) if match else 0


def _cell(name: str, body: str) -> Cell:
    pins = _groups("pin", body).values()
    inputs = [pin for pin in pins if _value("direction", pin) == "input"]
    outputs = [pin for pin in pins if _value("direction", pin) == "output"]
    functions = [re.sub(r"[\s()]", "", _value("function", pin)) for pin in outputs]
    return Cell(
        name=name,
        area=_number("area", body),
        is_flip_flop=bool(re.search(r"\bff\s*\(", body)),
        is_inverter=len(inputs) == 1 and bool(re.fullmatch(r"!\w+|\w+'", ",".join(functions))),
        usable=_value("dont_use", body).lower() != "true",
        load=min((_number("capacitance", pin) for pin in inputs), default=0),
        drive=max((_number("max_capacitance", pin) for pin in outputs), default=0),
    )
