"""A reset that takes the place of the clock domain's own."""

from amaranth import (
    ClockDomain,
    ClockSignal,
    DomainRenamer,
    Elaboratable,
    Module,
    ResetInserter,
    Signal,
)


def with_own_reset(
    m: Module, platform: object, inner: Elaboratable, reset: Signal, *, name: str = "inner"
) -> object:
    """`inner`, as a submodule for `m` that `reset` resets. It must follow every reset of `sync`.

    ORing the two resets would put a LUT between two nets that each cross the whole core, so `inner`
    gets a domain of its own. Amaranth's simulator, which has no platform, gets the OR, because
    there a second domain on one clock would race with the first. The domain's `name` must differ
    from those of the domains round it.
    """
    if platform is None:
        return ResetInserter(reset)(inner)
    domain = ClockDomain(name, local=True)
    m.domains += domain
    m.d.comb += [domain.clk.eq(ClockSignal()), domain.rst.eq(reset)]
    return DomainRenamer(name)(inner)
