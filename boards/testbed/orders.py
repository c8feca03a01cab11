"""The orders from the bridge to each core's station, each with one byte."""

from enum import IntEnum

from amaranth.lib import data

#: The bytes of `Source.words`.
WORDS_BYTES = 3


class Kind(IntEnum):
    #: Shift the byte into the key, the data word, or the source's count and then its words.
    KEY = 0
    DATA = 1
    SHAPE = 2
    #: Send the data word, which does not end the message.
    SEND = 3
    #: Send the rest of the traffic, and report. The byte is the size of a message's last word.
    FINISH = 4
    #: Start the timer, or stop it and report.
    START = 5
    STOP = 6


ORDER = data.StructLayout({"byte": 8, "kind": Kind})
