"""The entry point of the `explore` command. It imports little, so that it starts at once."""

import os
import signal
import sys

INTERRUPTED = 128 + signal.SIGINT


def main() -> None:
    # Python would turn Ctrl-C during an import into a traceback, and nothing needs tidying yet.
    handler = signal.getsignal(signal.SIGINT)
    if handler != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from .app import run

    try:
        signal.signal(signal.SIGINT, handler)
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
