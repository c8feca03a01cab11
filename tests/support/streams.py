"""Traffic that makes a core wait in every state."""

from random import Random

from explore.verification.agents import CoreTester
from explore.verification.beats import Message, schedule


def starve(bench):
    """Sources and sinks from faster than the core to far slower, so that it waits everywhere."""
    random, block = Random(1), bench.variant.traits.block_bytes
    tester = CoreTester(bench.cores[0], random)

    def exchange(gaps):
        messages = [
            Message(random.randbytes(random.randrange(4 * block)), n % 16, n % 2 == 0)
            for n in range(20)
        ]
        yield from tester.send(schedule(bench.variant, messages), gaps=gaps)
        yield from tester.drain()

    for gaps, stalls in ((0.3, 0), (0.66, 0.9), (0.8, 0), (0, 0.995), (0.7, 0.99)):
        bench.run([exchange(gaps)], [tester.receive(stalls=stalls)])
    return tester.count
