"""A serial port that a test answers."""

import os
import select
import threading
import tty
from contextlib import contextmanager


@contextmanager
def pseudo_terminal(answer):
    """A serial port whose far end gives `answer(bytes written since the last call)`."""
    far, near = os.openpty()
    tty.setraw(near)
    done = threading.Event()

    def serve():
        while not done.is_set():
            waiting = select.select([far], [], [], 0.005)[0]
            os.write(far, answer(os.read(far, 4096) if waiting else b""))

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(near)
    finally:
        done.set()
        thread.join()
        os.close(far)
        os.close(near)
