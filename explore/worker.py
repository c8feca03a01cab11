"""The jobs that run Amaranth. Each writes into its own folder, and never to the database."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from amaranth_src import Variant
from amaranth_src.parts.family import Primitives
from flows import rtlil
from flows.harness import TimingHarness
from flows.plan import FlowError
from flows.ports import Ports
from flows.runner import Runner

from .traffic import Traffic
from .verification.bench import Mismatch
from .verification.example import record_example
from .verification.simulate import count_length, count_traffic, verify


def generation(variant: Variant, family: str) -> None:
    top = variant.create()
    primitives = Primitives(carry=family, ram=family)
    Path("design.il").write_bytes(rtlil.convert(top, platform=primitives))
    Path("harness.il").write_bytes(rtlil.convert(TimingHarness(Ports.of(top)), name="harness"))


def verification(variant: Variant, family: str, simulator: str) -> None:
    report = verify(variant, simulator, Runner(Path("build")), family=family)
    _write(report | {"modules": _generator_modules()})


def length(variant: Variant, message_bytes: str, simulator: str) -> None:
    _write(
        count_length(variant, simulator, Runner(Path("build")), message_bytes=int(message_bytes))
    )


def traffic(variant: Variant, simulator: str) -> None:
    given = json.loads(Path("traffic.json").read_bytes())
    frames = Traffic(**given | {"sample": tuple(given["sample"])})
    _write(count_traffic(variant, simulator, Runner(Path("build")), frames))


def example(variant: Variant) -> None:
    _write(record_example(variant))


def _generator_modules() -> list[str]:
    """The modules that this process has loaded to build its one design.

    Every process loads the packages and the declarations of all algorithms, so those are left out.
    """
    return sorted(
        name
        for name, module in sys.modules.items()
        if name.startswith("amaranth_src.")
        and not (hasattr(module, "__path__") or name.endswith((".axes", ".catalogue")))
    )


def _write(report: object) -> None:
    print(text := json.dumps(report))
    Path("report.json").write_text(text)


JOBS: dict[str, Callable[..., None]] = {
    job.__name__: job for job in (generation, verification, length, traffic, example)
}

if __name__ == "__main__":
    kind, name, *arguments = sys.argv[1:]
    try:
        JOBS[kind](Variant.parse(name), *arguments)
    except (FlowError, Mismatch) as error:
        sys.exit(f"{getattr(error, 'log', '')}\nERROR: {error}")
