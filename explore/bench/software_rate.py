"""Times SipHash in software on this machine, as the counterpart of a paper's software column."""

import platform
import re
import time
import timeit
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from random import Random
from statistics import median

import siphash24

from amaranth_src import Variant
from db import Store
from db.software import SoftwareRate, add_software_rate

from ..verification.bench import Mismatch

FUNCTIONS = {"siphash-2-4": siphash24.siphash24, "siphash-1-3": siphash24.siphash13}
#: The length at which Welte's paper takes its rates.
LONG_MESSAGE_BYTES = 2**20
TRIALS, MESSAGES_PER_TRIAL = 9, 100
CHECKED_BYTES = 1027
METHOD = (
    f"Software is one thread on {LONG_MESSAGE_BYTES // 2**20} MiB messages, by its CPU time;"
    f" the median of {TRIALS} trials."
)


def cpu_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"^model name\s*: (.+)", cpuinfo.read_text(), re.M)
    return named[1] if named else platform.machine()


def library_name() -> str:
    return f"siphash24 {metadata.version('siphash24')}"


def measure_all(store: Store) -> None:
    """Replaces this CPU's earlier rates, which a busy machine may have spoilt."""
    for algorithm in FUNCTIONS:
        add_software_rate(store, measure(algorithm))


def measure(algorithm: str) -> SoftwareRate:
    function, random = FUNCTIONS[algorithm], Random(0)
    key, sample = random.randbytes(16), random.randbytes(CHECKED_BYTES)
    if function(sample, key=key).digest() != Variant.parse(algorithm).compute(key, sample):
        raise Mismatch(f"{library_name()} gives a wrong {algorithm} digest; reinstall it")
    rates = gbps_trials(lambda message: function(message, key=key).digest())
    return SoftwareRate(
        algorithm, cpu_name(), library_name(), median(rates), min(rates), max(rates)
    )


def gbps_trials(digest_of: Callable[[bytes], bytes]) -> list[float]:
    message = Random(0).randbytes(LONG_MESSAGE_BYTES)
    # The thread's own time, so that the turns of other programs do not count.
    timer = timeit.Timer(lambda: digest_of(message), timer=time.thread_time)
    gigabits = 8 * len(message) * MESSAGES_PER_TRIAL / 1e9
    return [gigabits / seconds for seconds in timer.repeat(TRIALS, MESSAGES_PER_TRIAL)]
