"""Where people stand on the one map."""

import math
from collections import deque
from collections.abc import Collection, Iterable

from yomi.app.encounter.world import Member, World
from yomi.core.melee import Ground, Square
from yomi.errors import InputError


def named(square: Square) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"


def beside(square: Square) -> list[Square]:
    r, c = square
    return [(r + down, c + right) for down in (0, -1, 1) for right in (0, -1, 1) if down or right]


def apart(one: Member, other: Member) -> float:
    return math.dist(one.square, other.square) if one.square and other.square else 0.0


def check_room(ground: Ground, taken: Collection[Square], square: Square) -> None:
    if not ground.rows:
        raise InputError("This encounter has no map to stand on. Leave the square out.")
    if square not in ground.floor or square in taken:
        raise InputError(f"There is no room at {named(square)}. Pick an empty floor square.")


def placed(ground: Ground, world: World, new: Iterable[Member]) -> World:
    """With `new` on the map: where they asked to be, on their side's marks, or near those with elbow room."""
    for each in sorted(new, key=lambda each: each.square is None):
        if each.square:
            check_room(ground, world.taken(each.name), each.square)
        elif ground.rows and not each.fate:
            each = each.but(square=_spot(ground, world.taken(each.name), each))
        world = world.having(each)
    return world


def approach(ground: Ground, world: World, mover: Member, target: Member) -> Square | None:
    """The square beside `target` that is the shortest walk for `mover`, who can push past people."""
    if mover.square is None or target.square is None:
        return None
    wanted = set(beside(target.square)) & ground.floor - world.taken(mover.name)
    seen, queue, found = {mover.square}, deque([mover.square]), []
    while queue:
        if (square := queue.popleft()) in wanted:
            if square in ground.safe or square == mover.square:
                return square
            found.append(square)
        steps = [each for each in beside(square) if each in ground.floor and each not in seen]
        seen.update(steps)
        queue.extend(steps)
    if not found:
        raise InputError(f"{mover.name} cannot get next to {target.name}. Move somebody first.")
    return found[0]


def _spot(ground: Ground, taken: Collection[Square], member: Member) -> Square:
    free = sorted(each for each in ground.safe if each not in taken)
    if not free:
        raise InputError(f"The map has no room for {member.name}. Use a larger one, or fewer fighters.")
    own, other = ground.starts[member.foe], ground.starts[not member.foe]
    ends = min(ground.safe), max(ground.safe)
    home, away = (*own, ends[member.foe])[0], (*other, ends[not member.foe])[0]

    def badness(square: Square) -> float:
        near, crowd = math.dist(square, home), sum(each in taken for each in beside(square))
        return near + 1.2 * crowd + 4 * (math.dist(square, away) <= near)

    return next((each for each in own if each in free), None) or min(free, key=badness)
