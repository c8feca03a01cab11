"""A frozen, validated set of parameters, with its name, its model and its hardware."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from numbers import Integral
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from .algorithm import Algorithm, Model, Traits
from .axes import AXES, Axis, Choice, ChoiceError, describe
from .catalogue import ALGORITHMS

if TYPE_CHECKING:
    from .top import Top

EXAMPLE = "siphash-2-4-interleaved-w64-x4"


class Variant:
    """One design: `Variant(c=1, d=3, arch="unrolled")` or `Variant.parse(name)`.

    Each axis is an attribute. An axis left out takes its default, and one that has no part in the
    design is `None`. Raises `ChoiceError` for a combination that makes no sense.
    """

    axes: Mapping[str, Any]
    name: str

    def __init__(self, **choices: Choice | None) -> None:
        if unknown := choices.keys() - AXES.keys():
            raise ChoiceError(f"no axis is called {min(unknown)}; there are {', '.join(AXES)}")
        axes: dict[str, Any] = {}
        changed = set()
        for axis in AXES.values():
            allowed = allowed_values(axis, axes)
            value = axes[axis.name] = _choose(axis, choices.get(axis.name), allowed, axes)
            if allowed and value != allowed[0]:
                changed.add(axis.name)
        vars(self).update(axes=MappingProxyType(axes), name=_name(axes, changed))

    @classmethod
    def parse(cls, name: str) -> Variant:
        """Read a name. Options may come in any order and letter case, and defaults may be spelt."""
        text = str(name).strip().lower()
        algo = max((a for a in ALGORITHMS if f"{text}-".startswith(f"{a}-")), key=len, default="")
        if not algo:
            raise ChoiceError(f"unknown variant {name!r}; names look like {EXAMPLE}")
        choices: dict[str, Choice] = {"algo": algo}
        for token in text.removeprefix(algo).split("-")[1:]:
            meanings = _meanings().get(token)
            if not meanings:
                raise ChoiceError(
                    f"unknown variant {name!r}: {token!r} is no option; names look like {EXAMPLE}"
                )
            unused = [(axis, value) for axis, value in meanings if axis not in choices]
            if not unused:
                raise ChoiceError(f"variant {name!r} gives --{meanings[-1][0]} twice")
            choices.update(unused[:1])
        if ("c" in choices) != ("d" in choices):
            raise ChoiceError(f"variant {name!r} must give both c and d, as in {EXAMPLE}")
        return cls(**choices)

    def replace(self, **choices: Choice | None) -> Variant:
        """This variant with other `choices`.

        An axis that was at its default takes the new design's default, and one that has no part
        in the new design is dropped.
        """
        axes: dict[str, Any] = {}
        for axis in AXES.values():
            allowed = allowed_values(axis, axes)
            if allowed and self.axes[axis.name] not in allowed_values(axis, self.axes)[:1]:
                choices.setdefault(axis.name, self.axes[axis.name])
            axes[axis.name] = _choose(axis, choices.get(axis.name), allowed, axes)
        return Variant(**choices)

    @cached_property
    def single_core(self) -> Variant:
        return self if self.cores == 1 else self.replace(cores=1)

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.algo]

    @cached_property
    def model(self) -> Model:
        return self.algorithm.model(self)

    @cached_property
    def traits(self) -> Traits:
        return self.algorithm.traits(self)

    @property
    def beat_bytes(self) -> int:
        """Bytes on the input bus."""
        return int(self.width // 8) if self.width else self.traits.word_bytes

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

    def create(self) -> Top:
        """The hardware, as a new Amaranth component."""
        from .top import Top

        return Top(self)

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


def _name(axes: dict[str, Any], changed: set[str]) -> str:
    # A reference core has no choice of architecture, and spells out none of its defaults.
    always = {axis.name for axis in AXES.values() if axis.always_named and axes["arch"]}
    spelt = {"algo"} | always | changed
    return "-".join(
        AXES[name].token.format(value)
        for name, value in axes.items()
        if name in spelt and value is not None
    )


def allowed_values(axis: Axis, earlier: Mapping[str, Any]) -> Sequence[Choice]:
    """The values that `axis` may take after the `earlier` axes, default first."""
    if axis.name in ("algo", "cores"):
        return axis.values
    values = ALGORITHMS[earlier["algo"]].allowed(axis.name, earlier)
    return axis.values if axis.name == "bus" and not values else values


def _is_among(value: object, values: Sequence[Choice]) -> bool:
    """Whether `value` is one of `values`. To Python, `True` and `1.0` would both be 1."""
    return isinstance(value, Integral | str) and not isinstance(value, bool) and value in values


def _choose(axis: Axis, value: object, allowed: Sequence[Choice], earlier: dict[str, Any]) -> Any:
    """The item of `allowed` that `value` asks for, which for `None` is the default."""
    if value is None:
        return allowed[0] if allowed else None
    if not _is_among(value, allowed):
        raise ChoiceError(refusal(axis, value, allowed, earlier))
    return allowed[allowed.index(value)]


def refusal(axis: Axis, value: object, allowed: Sequence[Choice], earlier: dict[str, Any]) -> str:
    if not _is_among(value, axis.values) or not earlier:
        return f"--{axis.name} takes {describe(axis.values)}, not {value!r}"
    design = " ".join(earlier[name] for name in ("arch", "algo") if earlier.get(name))
    if not allowed:
        return f"--{axis.name} does not apply to {design}"
    return f"{design} takes --{axis.name} {describe(allowed)} here, not {value}"


def combinations(requested: Mapping[str, Sequence[Choice]]) -> Iterator[Variant | ChoiceError]:
    """Each point of a requested space: a variant, or why there is none.

    An axis that has no part in a design does not multiply it.
    """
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
    for value in requested.get(axis.name) or axis.swept or allowed[:1]:
        if _is_among(value, allowed):
            yield from _walk(later, requested, {**earlier, axis.name: value})
            continue
        error = ChoiceError(refusal(axis, value, allowed, earlier))
        for _ in _walk(later, requested, {**earlier, axis.name: allowed[0]}):
            yield error


@cache
def _meanings() -> dict[str, list[tuple[str, Choice]]]:
    """What each token of a name can stand for; a bare number is c first and then d."""
    meanings: dict[str, list[tuple[str, Choice]]] = {}
    for axis in AXES.values():
        for value in axis.values:
            meanings.setdefault(axis.token.format(value), []).append((axis.name, value))
    return meanings
