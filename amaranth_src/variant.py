"""A frozen, validated set of parameters, with its name, its model and its hardware."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from numbers import Integral
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from .algorithm import Algorithm, Model, Traits
from .axes import BUS_AXES, CONFLICTS, IMPLIED, Axis, Choice, ChoiceError, describe, stream_count
from .catalogue import ALGORITHMS, AXES
from .ports import has_streams

if TYPE_CHECKING:
    from .stream_top import StreamTop
    from .top import Top
    from .wide.sizes import Sizes

EXAMPLE = "siphash-2-4-interleaved-w64-x4"


class Variant:
    """One design: `Variant(c=1, d=3, arch="unrolled")` or `Variant.parse(name)`.

    Each axis is an attribute. An axis left out takes its default, and one that has no part in the
    design is `None`. Raises `ChoiceError` for a combination that makes no sense.
    """

    axes: Mapping[str, Any]

    def __init__(self, **choices: Choice | None) -> None:
        if unknown := choices.keys() - AXES.keys():
            raise ChoiceError(f"no axis is called {min(unknown)}; there are {', '.join(AXES)}")
        axes: dict[str, Any] = {}
        for axis in AXES.values():
            axes[axis.name] = _choose(axis, _asked(axis, choices, axes), axes)
        object.__setattr__(self, "axes", MappingProxyType(axes))

    @classmethod
    def parse(cls, name: str) -> Variant:
        """Read a name. Options may come in any order and letter case, and defaults may be spelt."""
        text = str(name).strip().lower()
        algo = max((a for a in ALGORITHMS if f"{text}-".startswith(f"{a}-")), key=len, default="")
        if not algo:
            raise ChoiceError(f"unknown variant {name!r}; names look like {EXAMPLE}")
        choices: dict[str, Choice] = {"algo": algo}
        for token in text.removeprefix(algo).split("-")[1:]:
            # A bare number fits several axes, and goes to the first that has no value yet.
            meanings = [
                (a.name, v) for a in AXES.values() for v in a.values if a.token.format(v) == token
            ]
            if not meanings:
                raise ChoiceError(
                    f"unknown variant {name!r}: {token!r} is no option; names look like {EXAMPLE}"
                )
            unused = [(axis, value) for axis, value in meanings if axis not in choices]
            if not unused:
                raise ChoiceError(f"variant {name!r} gives --{meanings[-1][0]} twice")
            choices.update(unused[:1])
        numbers = [a.name for a in ALGORITHMS[algo].axes if a.numeric and a.token == "{}"]
        if len({axis in choices for axis in numbers}) > 1:
            both = " and ".join(numbers)
            raise ChoiceError(f"variant {name!r} must give both {both}, as in {EXAMPLE}")
        return cls(**choices)

    def replace(self, **choices: Choice | None) -> Variant:
        """This variant with other `choices`.

        An axis that was at its default takes the new design's default, and one that has no part
        in the new design is dropped.
        """
        axes: dict[str, Any] = {}
        for axis in AXES.values():
            if allowed_values(axis, axes) and not self._has_default(axis):
                choices.setdefault(axis.name, self.axes[axis.name])
            axes[axis.name] = _choose(axis, _asked(axis, choices, axes), axes)
        return Variant(**choices)

    def _has_default(self, axis: Axis) -> bool:
        return bool(self.axes[axis.name] == _choose(axis, None, self.axes))

    @cached_property
    def name(self) -> str:
        # An algorithm with no always-named axis of its own spells no default: sha256 has no x1.
        in_full = any(axis.always_named for axis in ALGORITHMS[self.algo].axes)
        return "-".join(
            axis.token.format(value)
            for axis, value in zip(AXES.values(), self.axes.values(), strict=True)
            if value is not None
            and ((in_full and axis.always_named) or not self._has_default(axis))
        )

    @property
    def single_core(self) -> Variant:
        """The design of which this one is copies. One stream over several cores is its own."""
        return Variant(**{**self.axes, "cores": self.cores // self.stream_count})

    @property
    def stream_count(self) -> int:
        return stream_count(self.axes)

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.algo].algorithm

    @property
    def model(self) -> Model:
        return self.algorithm.model(self)

    @cached_property
    def traits(self) -> Traits:
        return self.algorithm.traits(self)

    @property
    def beat_bytes(self) -> int:
        """Bytes on the input bus."""
        return int(self.width // 8) if self.width else self.traits.word_bytes

    @cached_property
    def queues(self) -> Sizes | None:
        """The sizes of the queues round its engines, if one stream is dealt out to them."""
        if self.streams != "one":
            return None
        from .wide.sizes import Sizes

        return Sizes(self)

    @property
    def held_bytes(self) -> int:
        """The input that each core can hold: in its engine's buffer, and in any queue before it."""
        return self.traits.buffer_bytes + (self.queues.row_bytes if self.queues else 0)

    def compute(self, key: bytes, message: bytes) -> bytes:
        """The digest, in software."""
        return self.model.compute(key, message)

    def require_hash(self, user: str) -> None:
        """Raises `ChoiceError` for a cipher, which `user` cannot serve."""
        if self.traits.cipher:
            raise ChoiceError(
                f"{self} is a cipher and gives no digest, so {user} cannot serve it;"
                " use explore verify, sweep or export --rtl"
            )

    def require_length(self, length: int, subject: str = "the message") -> None:
        """Raises `ChoiceError` if the core takes no message of `length` bytes."""
        if length not in (lengths := self.traits.lengths):
            taken = describe(lengths) if len(lengths) > 1 else f"exactly {lengths[0]}"
            raise ChoiceError(f"{subject} has {length:,} bytes, and {self} takes {taken}")

    def create(self) -> Top:
        """The hardware, as a new Amaranth component."""
        from .top import Top

        return Top(self)

    def create_with_streams(self) -> StreamTop:
        """The same hardware, with its streams as `amaranth.lib.stream` interfaces."""
        from .stream_top import StreamTop

        if not has_streams(self):
            raise ChoiceError(f"{self} has no streams; use create()")
        return StreamTop(self)

    def __getattr__(self, name: str) -> Any:
        if name not in AXES:
            raise AttributeError(name)
        return self.axes[name]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a variant is frozen; use replace()")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variant) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant.parse, (self.name,)

    def __repr__(self) -> str:
        return f"Variant.parse({self.name!r})"

    def __str__(self) -> str:
        return self.name


def allowed_values(axis: Axis, earlier: Mapping[str, Any]) -> Sequence[Choice]:
    """The values that `axis` may take after the `earlier` axes, default first."""
    if axis.name in ("algo", "cores"):
        return axis.values
    values = ALGORITHMS[earlier["algo"]].algorithm.allowed(axis.name, earlier)
    # The bus wraps any engine, so an algorithm names its values only to narrow them.
    if axis.name in BUS_AXES and not values:
        values = axis.values
    excluded = _excluded(axis, earlier)
    return [value for value in values if value not in excluded] if excluded else values


def _excluded(axis: Axis, earlier: Mapping[str, Any]) -> dict[object, str]:
    """The values of `axis` that an `earlier` choice rules out, each with the first reason."""
    return {
        value: f"--{name} {value} does not go with --{other} {chosen}: {reason}"
        for (other, chosen), (name, value), reason in reversed(CONFLICTS)
        if name == axis.name and earlier.get(other) == chosen
    }


def _asked(axis: Axis, choices: Mapping[str, object], earlier: Mapping[str, Any]) -> object:
    """The value that `choices` give to `axis`, themselves or through what they imply."""
    if choices.get(axis.name) is None:
        for (later, value), (name, implied) in IMPLIED.items():
            if name == axis.name and choices.get(later) == value:
                return implied if implied in allowed_values(axis, earlier) else None
    return choices.get(axis.name)


def _is_among(value: object, values: Sequence[Choice]) -> bool:
    """Whether `value` is one of `values`. To Python, `True` and `1.0` would both be 1."""
    return isinstance(value, Integral | str) and not isinstance(value, bool) and value in values


def _choose(axis: Axis, value: object, earlier: Mapping[str, Any]) -> Any:
    """The allowed value that `value` asks for, which for `None` is the default."""
    allowed = allowed_values(axis, earlier)
    if value is None:
        return allowed[0] if allowed else None
    if not _is_among(value, allowed):
        raise ChoiceError(_refusal(axis, value, allowed, earlier))
    return allowed[allowed.index(value)]


def _refusal(
    axis: Axis, value: object, allowed: Sequence[Choice], earlier: Mapping[str, Any]
) -> str:
    if not _is_among(value, axis.values) or not earlier:
        return f"--{axis.name} takes {describe(axis.values)}, not {value!r}"
    if conflict := _excluded(axis, earlier).get(value):
        return conflict
    words = [v for name, v in earlier.items() if AXES[name].always_named and isinstance(v, str)]
    design = " ".join(reversed(words))  # as in "unrolled siphash"
    if not allowed:
        return f"--{axis.name} does not apply to {design}"
    return f"{design} takes --{axis.name} {describe(allowed)} here, not {value}"


def combinations(requested: Mapping[str, Sequence[Choice]]) -> Iterator[Variant | ChoiceError]:
    """Each point of a requested space: a variant, or the reason why there is none.

    An axis that has no part in a design does not multiply it.
    """
    for (axis, value), (other, implied) in IMPLIED.items():
        if value in requested.get(axis, ()) and not requested.get(other):
            if rest := [each for each in requested[axis] if each != value]:
                yield from combinations({**requested, axis: rest})
            yield from combinations({**requested, axis: [value], other: [implied]})
            return
    for choices in _walk(list(AXES.values()), requested, {}):
        yield choices if isinstance(choices, ChoiceError) else Variant(**choices)


def _walk(
    axes: list[Axis], requested: Mapping[str, Sequence[Choice]], earlier: dict[str, Any]
) -> Iterator[dict[str, Any] | ChoiceError]:
    if not axes:
        yield earlier
        return
    axis, *later = axes
    allowed = allowed_values(axis, earlier)
    if not allowed:
        yield from _walk(later, requested, {**earlier, axis.name: None})
        return
    for value in requested.get(axis.name) or allowed[:1]:
        if _is_among(value, allowed):
            yield from _walk(later, requested, {**earlier, axis.name: value})
            continue
        error = ChoiceError(_refusal(axis, value, allowed, earlier))
        for _ in _walk(later, requested, {**earlier, axis.name: allowed[0]}):
            yield error
