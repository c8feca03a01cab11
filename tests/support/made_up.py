"""Points for made-up runs."""

from dataclasses import replace

from explore.measure.recipe import recipe_today


def current(design, **links):
    """The design's point with today's recipe, so that its row is not stale."""
    recipe = recipe_today("amaranth_src.variant", design.target, design.flow)
    return replace(design.point, **{"recipe": recipe} | links)


def outdated(point):
    """The point as another version of its generator left it."""
    return replace(point, recipe=point.recipe | {"design": "earlier"})
