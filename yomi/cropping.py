"""The part of a large map that fits on a terminal beside a live fight."""

from dataclasses import replace

from yomi.fight import Scene

_ROWS, _COLUMNS = 11, 25


def cropped(scene: Scene, *notes: str) -> Scene:
    """Only the ground near the fighters. `notes` are added if anything is left out."""
    rows, width = scene.rows, max(map(len, scene.rows), default=0)
    if len(rows) <= _ROWS and width <= _COLUMNS:
        return scene
    r, c = next(((r, row.index(who)) for who in "AB" for r, row in enumerate(rows) if who in row), (0, 0))
    top = max(min(r - _ROWS // 2, len(rows) - _ROWS), 0)
    left = max(min(c - _COLUMNS // 2, width - _COLUMNS), 0)
    near = tuple(row[left : left + _COLUMNS] for row in rows[top : top + _ROWS])
    return replace(scene, rows=near, notes=(*scene.notes, *notes))
