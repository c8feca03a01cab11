"""The placing of labels beside their marks, where they cover no mark, line or other label."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from .figure import GREY, Label, Point

#: All lengths are in points.
FONT_SIZE, MARK_RADIUS = 6.5, 2.8
#: From a mark's centre to its label. Beyond the first, a line joins them.
DISTANCES = (4, 10, 16, 23, 31, 40, 50)
#: In degrees, the easiest to read first.
DIRECTIONS = (0, 180, 90, 270, 30, 330, 150, 210, 60, 300, 120, 240, 15, 345, 165, 195)


def place_labels(axes: Axes, labels: Sequence[Label]) -> list[str]:
    """Gives those that found no room. The axes must have their final size."""
    if not labels:
        return []
    pixels = axes.figure.dpi / 72
    marks = [
        Bbox([centre, centre]).padded(MARK_RADIUS * pixels)
        for line in axes.lines
        if line.get_marker() != "None"
        for centre in axes.transData.transform(line.get_xydata())
    ]
    lines = [
        axes.transData.transform_path(line.get_path())
        for line in axes.lines
        if line.get_linestyle() != "None"
    ]
    placed: list[Bbox] = []
    leaders: list[Path] = []
    unplaced = []

    def is_free(box: Bbox, leader: Path | None, centre: Point) -> bool:
        inside = all(axes.bbox.contains(*corner) for corner in box.padded(pixels).corners())
        if not inside or box.count_overlaps(marks + placed):
            return False
        if any(path.intersects_bbox(box, filled=False) for path in leaders + lines):
            return False
        if leader is None:
            # With no line to say whose it is, a label must be clear of other marks.
            return box.padded(1.5 * pixels).count_overlaps(_others(marks, centre)) == 0
        crossed = (leader.intersects_bbox(other) for other in _others(marks, centre) + placed)
        return not any(crossed) and not any(map(leader.intersects_path, leaders))

    centres = [tuple(axes.transData.transform(label.point)) for label in labels]

    def crowding(index: int) -> float:
        return sum(1 / (1 + math.dist(centres[index], other) / pixels / 10) for other in centres)

    # Labels in a crowd have the fewest places, so they choose first.
    for index in sorted(range(len(labels)), key=crowding, reverse=True):
        centre = centres[index]
        text = axes.text(0, 0, labels[index].text, size=FONT_SIZE, ha="center", va="center")
        places = _places(centre, text.get_window_extent(), pixels)
        if not (place := next((each for each in places if is_free(*each, centre)), None)):
            text.remove()
            unplaced.append(labels[index].text)
            continue
        box, leader = place
        to_data = axes.transData.inverted().transform
        text.set_position(tuple(to_data(box.corners().mean(axis=0))))
        placed.append(box.padded(0.5 * pixels))
        if leader:
            leaders.append(leader)
            axes.add_artist(Line2D(*to_data(leader.vertices).T, color=GREY, linewidth=0.35))
    return unplaced


def _others(marks: list[Bbox], centre: Point) -> list[Bbox]:
    """The marks but for the one at `centre`, and any that cover it."""
    return [mark for mark in marks if not mark.contains(*centre)]


def _places(centre: Point, size: Bbox, pixels: float) -> Iterator[tuple[Bbox, Path | None]]:
    """Boxes of that size round a mark, the nearest first, each with its line to the mark."""
    for distance in DISTANCES:
        for angle in map(math.radians, DIRECTIONS):
            across, up = math.cos(angle), math.sin(angle)
            start, end = (
                (centre[0] + across * length * pixels, centre[1] + up * length * pixels)
                for length in (MARK_RADIUS, distance)
            )
            # The box touches that end with the side or the corner that faces the mark.
            left = end[0] + (round(1.4 * across) - 1) * size.width / 2
            bottom = end[1] + (round(up) - 1) * size.height / 2
            box = Bbox.from_bounds(left, bottom, size.width, size.height)
            yield box, Path([start, end]) if distance > DISTANCES[0] else None
