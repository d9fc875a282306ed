"""Seeded random encounters, with undo, reloads and kills. The story alone must account for every wound."""

import random
import re
import subprocess
import sys
from collections import Counter

import pytest

from yomi.errors import InputError
from yomi.play.encounter.battlefield import beside
from yomi.play.encounter.encounter import Encounter

MAP = {
    "map": "k.A.B~\n.A.B.x\nA.f.B.",
    "legend": {
        "k": {"kind": "prop", "damage": "d4"},
        "f": {"kind": "hazard", "damage": 2},
        "x": "exit",
    },
}


def fighter(rng, name):
    keys = {"name": name, "hp": rng.randint(8, 16), "ac": 12, "attack": rng.randint(0, 8)}
    keys |= {score: rng.randint(8, 18) for score in ("str", "dex", "con")}
    return keys | rng.choice(
        [{}, {"weapon": "club d4"}, {"resists": True}, {"size": "large"}, {"catch": 0.5}]
    )


def any_line(rng, view):
    one, other = (rng.choice(view.fighters).name for _ in range(2))
    if rng.random() < 0.62 and view.prompt.kind != "over":
        return str(rng.randint(1, len(view.prompt.choices))) if view.prompt.choices else ""
    square = f"{rng.randint(1, 3)},{rng.randint(1, 6)}"
    return rng.choice(
        [
            "undo", "back", "on",
            f"{one} challenges {other}", f"{one} surprises {other}", f"{one} shoots {other}",
            f"hit {one} d4", f"heal {one} d8", f"set {one} hp 9", f"rage {one}", f"wield {one} chair d4",
            "else bites, d3", f"else shoves, 1, to {square}", f"move {one} {square}", f"part {one}",
            f"leave {one}", f"join {one}", f"join {one}", "dice real", "dice auto", "rest",
            "join Newt hp 7 str 12 dex 12 con 12", f"hit {one}, {other} half d4",
            f"{one} attacks {other} 1, hit d4",
            f"note {one} prone 1", "fall d4", "punch", "next",
        ]
    )  # fmt: skip


def check(view):
    story = " ".join(view.log)
    for each in view.fighters:
        hp = each.most
        for verb, amount in re.findall(rf"\b{each.name} (takes|regains) (\d+)", story):
            hp = max(hp - int(amount), 0) if verb == "takes" else hp + int(amount)
        assert each.hp == hp, story
        assert each.hp or each.fate
    squares = [each.square for each in view.fighters if each.square]
    assert len(set(squares)) == len(squares)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sweep
def test_hit_points_follow_the_story_and_only_the_large_are_in_two_brawls(begin, seed):
    rng = random.Random(seed)
    party, foes = [fighter(rng, name) for name in ("Ann", "Bo", "Cy")], [fighter(rng, "Orc") | {"count": 3}]
    rules = {"rounds": 3} if seed == 2 else {"style": "classic"} if seed == 4 else {}
    game = begin(None, seed=seed, party=party, foes=foes, rules=rules, terrain=MAP if seed % 2 else {})
    exchanged = False
    for _ in range(110):
        before = game.view
        try:
            game(any_line(rng, before))
        except InputError:
            assert game.view is before
        if rng.random() < 0.08:
            last, game = game.view, game.reopened()
            assert game.view.to_json() == last.to_json() | {"news": ()}
        check(game.view)
        exchanged |= any("The seal was" in line for line in game.view.news)
        world = game.encounter.now.world
        brawling = Counter(name for brawl in world.brawls for name in brawl.pair)
        for name, count in brawling.items():
            member = world.members[name]
            assert count <= 1 + (member.keys.get("size") == "large") and not member.fate
            assert all(
                world.members[n].square in beside(member.square) for n in world.opponents(name) if seed % 2
            )
    assert exchanged


@pytest.mark.slow
def test_a_killed_program_leaves_a_whole_step(begin):
    game = begin()
    game("challenge thug 1", "accept")
    lines = "shoot into brakka hit 1\nheal thug 1 1\nhit pip 2\nundo\nnext\nnext\n".replace(
        "shoot", "pip shoots"
    )
    for lines_read in (25, 60):
        command = [sys.executable, "-u", "-m", "yomi", "table", "--resume"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
            child.stdin.write(lines * 100)
            child.stdin.flush()
            shown = "".join(child.stdout.readline() for _ in range(lines_read))
            child.kill()
        view = Encounter.open(game.view.id).view
        check(view)
        assert view.steps >= shown.count("> heal") > 0
