"""The devices that designs are measured on, by their `--target` name."""

import re

from .families import FAMILIES, Device

__all__ = ["DEVICES", "OWN_LIBRARY", "STANDARD_CELLS", "TARGETS_IN_BRIEF", "Device", "target_named"]

#: The `Device.family` of a standard-cell library.
STANDARD_CELLS = "cells"
#: The target name that `--liberty` gives to a user's library.
OWN_LIBRARY = re.compile(r"lib-[a-z0-9_]*-[0-9a-f]{10}")


def _unlisted(name: str) -> Device | None:
    if OWN_LIBRARY.fullmatch(name):
        return Device(part=name, family=STANDARD_CELLS)
    return next(filter(None, (family.unlisted(name) for family in FAMILIES.values())), None)


class _Devices(dict[str, Device]):
    """Indexing also finds users' libraries, and the parts that a family takes but does not list."""

    def __missing__(self, name: str) -> Device:
        if device := _unlisted(name):
            return device
        raise KeyError(name)


DEVICES = _Devices(entry for family in FAMILIES.values() for entry in family.devices.items())
DEVICES["osu018"] = Device(part="osu018", family=STANDARD_CELLS)

#: The values of `--target`, for messages. Speed grades are described and not listed.
TARGETS_IN_BRIEF = "; or ".join(
    [", ".join(name for name in DEVICES if name.rpartition("-")[0] not in DEVICES)]
    + [family.other_targets for family in FAMILIES.values() if family.other_targets]
)


def target_named(text: str) -> str | None:
    """The standard name of the target that the lower-case `text` means, if there is one."""
    for name in (family.standard_name(text) for family in FAMILIES.values()):
        if name in DEVICES or _unlisted(name):
            return name
    return next((name for name, device in DEVICES.items() if device.part.lower() == text), None)
