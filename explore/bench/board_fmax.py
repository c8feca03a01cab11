"""`explore bench --find-fmax`: the fastest clock at which a board's digests stay right."""

from collections.abc import Callable
from datetime import UTC, datetime
from random import Random

from amaranth_src import ChoiceError
from boards.driver import CoreFault, Driver, LinkError
from boards.zynq import ZYNQ_BOARDS
from boards.zynq.mmcm import Dividers
from db.board_fmax import BoardFmax

from ..verification.bench import Mismatch
from .benchmark import Traffic, check_hash, traffic_of

STEPS_PER_MHZ = 10
#: The clock rises by no more than this at once: far past its limit, a core can hang its bus.
LARGEST_RISE = 1.1
#: Messages of random bytes, which cross the line, and of a repeated word, which do not.
SENT_BYTES = (0, 1, 7, 64, 1500)
REPEATED_BYTES = (10_001, 100_003, 1_000_005)
REPEATS = 4
#: Errors near the limit are rare, so the answer must pass this many more trials.
CONFIRMATIONS = 5
#: How far the counted clock may be from the one that was set.
CLOCK_TOLERANCE = 0.002
NO_CLOCK = (
    "--find-fmax needs a board whose clock software sets:"
    " explore export VARIANT --board zedboard|zcu106 --testbed, and --on its port"
)


def find_fmax(driver: Driver, on_trial: Callable[[float, bool], None]) -> BoardFmax:
    """Search upwards from the clock of the build. The next `Driver` finds the board back there."""
    about = driver.processor
    if not (about and about.sets_clock and about.board in ZYNQ_BOARDS):
        raise ChoiceError(NO_CLOCK)
    mmcm = ZYNQ_BOARDS[about.board].mmcm
    traffic = [traffic_of(driver.variant, length) for length in REPEATED_BYTES]
    references: dict[Traffic, bytes] = {}
    counted: dict[int, float] = {}
    failures: set[Dividers] = set()
    random = Random(1)

    def passes(steps: int) -> bool:
        dividers = mmcm.nearest(steps / STEPS_PER_MHZ)
        counted[steps] = mhz = driver.set_clock(dividers)
        if abs(mhz / dividers.mhz - 1) > CLOCK_TOLERANCE:
            raise Mismatch(f"the board's clock counts {mhz:g} MHz when set to {dividers.mhz:g}")
        try:
            # The first trial, at the clock that met timing, fills these in.
            for made in traffic[len(references) :]:
                references[made] = _reference(driver, made)
            for length in SENT_BYTES:
                check_hash(driver, length, random)
            right = all(driver.repeat(*t, REPEATS).digest == references[t] for t in traffic)
        except (CoreFault, Mismatch):
            right = False
        except LinkError as error:
            raise LinkError(f"at {mhz:g} MHz {error}; load the board again") from None
        on_trial(mhz, right)
        if not right:
            failures.add(dividers)
        return dividers not in failures  # neighbouring steps may share a setting

    built = int(about.built_mhz * STEPS_PER_MHZ)
    passed, failed = search(passes, built, mmcm.fastest_mhz * STEPS_PER_MHZ)
    if passed is None:
        raise Mismatch(f"wrong digests at {about.built_mhz:g} MHz, the clock of the build")
    return BoardFmax(
        variant=driver.variant.name,
        board=about.board,
        build=about.build,
        built_mhz=about.built_mhz,
        passed_mhz=counted[passed],
        failed_mhz=counted[failed] if failed else None,
        finished_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    )


def search(passes: Callable[[int], bool], first: int, last: int) -> tuple[int | None, int | None]:
    """The highest step that passes, and the next, which failed. Either may be out of range."""
    if not passes(first):
        return None, first
    good, bad = first, None
    while bad is None and good < last:
        step = min(round(good * LARGEST_RISE), last)
        good, bad = (step, None) if passes(step) else (good, step)
    while bad is not None and bad - good > 1:
        step = (good + bad) // 2
        good, bad = (step, bad) if passes(step) else (good, step)
    for step in range(good, first - 1, -1):
        if all(passes(step) for _ in range(CONFIRMATIONS)):
            return step, bad
        bad = step
    return None, first


def describe(found: BoardFmax) -> str:
    limit = "the part's clock goes no faster"
    if found.failed_mhz:
        limit = f"wrong at {found.failed_mhz:.2f} MHz"
    return f"right digests at {found.passed_mhz:.2f} MHz; {limit}; built for {found.built_mhz:g}"


def _reference(driver: Driver, traffic: Traffic) -> bytes:
    """A core that does not pad is its own reference, with no megabyte sent down the line."""
    pads = driver.variant.traits.pads
    return traffic.reference(driver) if pads else driver.repeat(*traffic, 1).digest
