"""The variants that the axes of a sweep ask for, with the choices that they leave open."""

from collections.abc import Iterator, Mapping, Sequence

from amaranth_src import ChoiceError, Variant
from amaranth_src.axes import Choice
from amaranth_src.catalogue import ALGORITHMS
from amaranth_src.variant import combinations

from .axes import AXES, BUILD_AXES

#: The axes that can ask for another input than an ordinary stream of packets.
FEED_AXES = ("feed", "length")
#: Values for some axes. Each combination of them is asked for.
Request = Mapping[str, Sequence[Choice]]


def variant_requests(given: Request, named: Sequence[Variant]) -> list[Request]:
    """The `named` variants; else every architecture, or each algorithm's default cores."""
    if named:
        return [{**_singly(variant.axes), **given} for variant in named]
    if given.keys() & {*BUILD_AXES, *FEED_AXES}:
        return [{"arch": AXES["arch"].values, **given}]
    return [
        {**given, "algo": [algo], **_singly(core)}
        for algo in given.get("algo", AXES["algo"].values[:1])
        for core in ALGORITHMS[str(algo)].default_cores
        if all(value in given.get(name, [value]) for name, value in core.items())
    ]


def requested_variants(
    requests: Sequence[Request], narrowed: Sequence[str], *, is_arch_named: bool
) -> Iterator[Variant | ChoiceError]:
    """Each variant, or why a combination gives none. No axis that is `narrowed` is ignored.

    A design that lacks such an axis stays only if the user named it, and another design has it.
    """
    found = [each for request in requests for each in combinations(request)]
    variants = [each for each in found if isinstance(each, Variant)]
    unused = [name for name in narrowed if all(v.axes[name] is None for v in variants)]
    asks_for_a_feed = any(name in request for name in FEED_AXES for request in requests)
    asks_for_padding = any("padding" in request for request in requests)
    for each in found:
        if isinstance(each, Variant):
            is_chosen_for_user = each.arch and not is_arch_named
            if is_chosen_for_user and each.length and not asks_for_a_feed:
                continue
            # An architecture that cannot pad does not have the ordinary interface either.
            if is_chosen_for_user and each.padding == "host" and not asks_for_padding:
                continue
            lacking = (name for name in narrowed if each.axes[name] is None)
            if ignored := [name for name in lacking if is_chosen_for_user or name in unused]:
                kind = " ".join(filter(None, (each.arch, each.algo)))
                each = ChoiceError(f"--{ignored[0]} does not apply to {kind}")
        yield each


def _singly(choices: Mapping[str, Choice | None]) -> dict[str, list[Choice]]:
    return {name: [value] for name, value in choices.items() if value is not None}
