"""What users leave on disk. Each kind has a way to leave it, and a way to see what it means and play on.

Nothing is seen that depends on wording, or on a draw that had not yet been made when it was left.
"""

import shutil
from collections import Counter
from functools import partial

from yomi import load_scenario
from yomi.storage.home import bundled_folder, data_folder

from .user import Page, hit_points, picked, revealed, run, verbs, yomi

WRITTEN = "bookshelves cliff disarmed getaway last-orders mook informer ledge covering-fire wake-up"
"""Scenarios as people write them."""
SAVED = "colossus crockery idol alive hostage bear feint"
"""And as yomi does."""
STUNT = "hurls a stool"

TABLES = {
    "sealed": "open-ground --seed 4 < p;;d;",
    "chosen": "disarmed --seed 4 < npc dodge",
    "follow-up": "crockery --seed 4 < npc punch;d",
    "throw": "idol --seed 1 < npc dodge;g",
    "real-die": "disarmed --seed 4 --dice real < npc grab;p",
    "their-real-die": "disarmed --seed 4 --dice real < npc punch;g",
    "landing": "disarmed --seed 2 --dice real --set terrain.landing=d4 < npc dodge;g;throw",
    "free-action": "disarmed --seed 3 < decline b",
    "free-action-die": "disarmed --seed 3 --dice real < decline b;punch",
    "outside-attack": "disarmed --seed 4 --dice real < shoot b d8 60%",
    "outside-damage": "disarmed --seed 4 --dice real < hit b d8",
    "overruled": "colossus --seed 5 --temperament brute --risk 0.05 < g;;set a.hp -4;npc dodge",
    "motive": "disarmed --seed 8 --motive weapon --player Ann < p;",
    "undone": "open-ground --seed 6 --npc a --no-record < p;;d;undo",
    "finished": "cliff --seed 1 < npc dodge;g;",
    "no-file": '--a "Wren hp 14 str 14 dex 12 con 12" --b thug --terrain cliff --seed 2 < npc grab;p',
    "duel": "alive --seed 1 < strike",
    "duel-reply": "alive --seed 2 --npc a",
    "duel-real-die": "hostage --seed 3 --dice real < 1",
    "duel-sealed": "alive --seed 4 --set rules.secret=true < 1",
    "lively": "ledge --seed 1 < npc grab;p",
    "improvised": f"ledge --seed 2 < npc grab;p;else {STUNT}, 3, disarm",
    "improvised-die": f"disarmed --seed 2 --dice real < npc grab;p;2;else {STUNT}, d6",
    "changed": "disarmed --seed 3 < npc grab;p;wield a chair d6;rage b;set a str 18;npc punch",
    "custom": "wake-up --seed 1 < 1",
}

CELLAR = """system = "encounter"
party = [
  { name = "Brakka", hp = 20, str = 17, dex = 14, con = 16, ac = 15, attack = 5 },
  { name = "Éloi", hp = 12, str = 9, dex = 16, con = 10, ac = 14, attack = 7, shot = "d8+3" },
]
foes = [{ name = "Tough", count = 2, hp = 14, str = 15, dex = 11, con = 12, ac = 11, weapon = "mace d6+2" }]
terrain.map = ["..k..", "AAB.B"]
terrain.legend.k = { kind = "prop", name = "keg", damage = "d6" }
"""
_BEGUN = "brakka 20 éloi 17 tough 1 15 tough 2 4"
BRAWL = f"{_BEGUN};challenge tough 1;accept;attack tough 1 4"
ENCOUNTERS = {
    # How it is left, and the lines that play on.
    "unbegun": ("dice real", _BEGUN),
    "challenge": (f"{_BEGUN};challenge tough 1", "accept;attack tough 2 3"),
    "free-action": (f"{_BEGUN};challenge tough 1;decline", "punch;5"),
    "sealed": (BRAWL, "punch"),
    "follow-up": (f"{BRAWL};npc punch;dodge", "step south-west;5"),
    "real-die": (f"dice real;{BRAWL};npc grab;punch", "5"),
    "improvised": (
        f"{BRAWL};npc punch;dodge;else {STUNT}, 1, disarm;wield brakka chair d6+3;rage brakka",
        "hit brakka 6",
    ),
    "comings": (
        f"{_BEGUN};join guard;leave tough 2;hit éloi 12;set guard str 18",
        "join tough 2;heal éloi 3",
    ),
    "won": (f"{_BEGUN};hit tough 1 14;hit tough 2 14", "hit brakka 2"),
}
PARTY = "Équipe 🐉"


def _standing(table):
    """A table or an encounter, as its JSON has it."""
    prompt = table["prompt"]
    asked = picked(prompt, "kind side") | {"choices": verbs(prompt["choices"])}
    asked["roll"] = prompt["roll"] and picked(prompt["roll"], "dice low high")
    if "fighters" not in table:
        return picked(table, "facts over") | {"asked": asked}
    asked["choices"] = [each for each in asked["choices"] if each != "challenge"]  # People now bar the way.
    fighters = {
        each["name"]: picked(each, "side hp most square against") | {"out": bool(each["fate"])}
        for each in table["fighters"]
    }
    return picked(table, "round turn over") | {
        "names": sorted(fighters),
        "fighters": fighters,
        "asked": asked,
    }


def _whole(table):
    """With its seal, and the story so far."""
    story = {"revealed": list(revealed(table["log"]).items()), "stunt": STUNT in " ".join(table["log"])}
    return _standing(table) | picked(table, "title real_dice") | {"seal": table["prompt"]["seal"]} | story


def _undone(resume, most):
    """Where each undo leads, back to the start."""
    found, table = [], yomi(resume)
    while table.get("can_undo", table["steps"]) and len(found) < most:
        table = yomi(f"{resume} < undo")
        found.append(_standing(table) | {"seal": table["prompt"]["seal"]})
    return found


def _honoured(before, after):
    """The move that was under the seal, which must now be open."""
    return (seal := before["prompt"]["seal"]) and revealed(after["log"])[seal]


def _conceded(resume, table):
    """With the answer that these releases gave unasked."""
    asked = {"give up", "out of the fight"} & {each["action"] for each in table["prompt"]["choices"]}
    return yomi(f"{resume} < {asked.pop()}") if asked else table


def leave_table(name):
    return yomi(f"table --set title={name} {TABLES[name]}")["id"]


def open_table(name):
    table = yomi(f"table --resume {name}")
    return _whole(table) | picked(table, "names value settings")


def play_table(name):
    """To the end of the step, with real dice. It is read from the disk for each line."""
    resume = f"table --resume {name}"
    first = yomi(resume)
    table, found = yomi(f"{resume} --dice real"), {"steps": []}
    while not table["over"] and len(found["steps"]) < 4:
        prompt = table["prompt"]
        if prompt["seal"] and found["steps"]:
            yomi(f"{resume} < {prompt['choices'][0]['action']}")  # It goes on, whatever is drawn.
            break
        line = (
            prompt["roll"]["high"] if prompt["roll"] else prompt["default"] or prompt["choices"][0]["action"]
        )
        table = _conceded(resume, yomi(f"{resume} < {line}"))
        found.setdefault("sealed", _honoured(first, table))
        found["steps"].append(_standing(table))
    return found


def undo_table(name):
    return _undone(f"table --resume {name}", 6)


def leave_encounter(name):
    return [
        yomi(f"table cellar --set title={name} --seed 1 < {ENCOUNTERS[name][0]}")["id"],
        ENCOUNTERS[name][1],
    ]


def open_encounter(left):
    table = yomi(f"table --resume {left[0]}")
    numbers = "initiative str dex con weapon resists disarmed"
    return _whole(table) | {"order": [picked(each["scores"], numbers) for each in table["fighters"]]}


def play_encounter(left):
    resume, lines = f"table --resume {left[0]}", left[1]
    first = yomi(resume)
    table = yomi(f"{resume} --dice real < {lines}")
    assert _standing(yomi(resume)) == _standing(table)
    table = _conceded(resume, table)
    return _standing(table) | {"sealed": _honoured(first, table)}


def undo_encounter(left):
    return _undone(f"table --resume {left[0]}", 3)


def leave_party():
    lines = f"{_BEGUN};hit brakka 3;save party {PARTY};hit éloi 5"
    return yomi(f"table cellar --set title=party < {lines}")["id"]


def open_party(_):
    """As the next encounter finds it."""
    fighters = yomi(f"table cellar --new --set 'party={PARTY}'")["fighters"]
    party = [each for each in fighters if each["side"] == "a"]
    return {
        each["name"]: picked(each, "hp most") | picked(each["scores"], "str dex con shot") for each in party
    }


def wound_party(encounter):
    yomi(f"table --resume {encounter} < hit brakka 2")
    return open_party(encounter)


def _file(kind, name):
    (folder := data_folder() / kind).mkdir(parents=True, exist_ok=True)
    return folder / f"{name}.toml"


def copy_scenario(name):
    return shutil.copy(bundled_folder() / "scenarios" / f"{name}.toml", _file("scenarios", f"my-{name}")).stem


def save_scenario(name):
    _file("scenarios", f"my-{name}").write_text(load_scenario(name).to_toml(), "utf-8")
    return f"my-{name}"


def begin_scenario(system):
    run(f"new '{_file('scenarios', f'new-{system}')}' --system {system}")
    return f"new-{system}"


def leave_fighter():
    run("import --save < Grub: AC 7, HD 2 (9hp), Att 1 x club (1d6)")
    return "my-disarmed --b grub"


def leave_plan():
    _file("encounters", "cellar").write_text(CELLAR, "utf-8")
    return "cellar"


def solved(name):
    return picked(yomi(f"solve {name}"), "title names value mix payoffs")


def solved_pairs(name):
    return {f"{each['a']}, {each['b']}": each["value"] for each in yomi(f"solve {name}")["matchups"]}


def leave_history():
    yomi("train rps --player Bo --seed 1 --rounds 12 < rrprrsrrrprr")
    yomi("train disarmed --player Bo --seed 2 --bouts 2 < d;d;p;d;g;d;p;p")
    yomi("train alive --player Zoë --seed 3 < 1;1;1")
    yomi("drill --player Bo --kind mix --questions 2 --seed 3 < 30 45 25;25 25 50")
    return ["Bo", "Zoë", "Ann"]


def _record_of(player):
    (found,) = yomi(f"stats --player {player}")["players"]
    columns = "game kind side opponent result choices exchanges mistakes mistake_cost"
    bouts = sorted(found["bouts"], key=lambda bout: (bout["game"], bout["exchanges"], bout["choices"]))
    return picked(found, "player exchanges drills") | {"bouts": [picked(bout, columns) for bout in bouts]}


def open_history(players):
    return list(map(_record_of, players))


def add_to_history(players):
    """And ask its mistakes again."""
    yomi(f"train rps --player {players[0]} --seed 5 --memory --rounds 3 < rrr")
    question = yomi(f"drill --player {players[0]} --kind mistake < q")["question"]
    return [_record_of(players[0])["exchanges"], question["kind"]]


def leave_bout(game, opponent, moves, *, stop=False):
    page = Page()
    path = page.start("bouts", game, player="Cy", side="a", opponent=opponent)
    for move in moves.split():
        if not (bout := page.bout(path))["over"]:
            page.play(path, move if move in bout["choices"] else None)
    if stop:
        page.ask(f"{path}/stop", {})
    return path


def open_bout(path):
    return Page().bout(path)


def play_bout(path):
    """The next turn, in which the opponent plays what it had sealed."""
    before = Page().bout(path)
    Page().play(path)
    turns = Page().bout(path)["turns"]
    return turns[: len(before["turns"]) + 1] if before["seal"] else turns[len(before["turns"])][0]


def leave_drill(game, kind):
    page = Page()
    path = page.start("drills", game, player="Cy", side="a", kind=kind)
    for _ in range(2):
        page.answer_drill(path)
    return path


def open_drill(path):
    return Page().drill(path)


def play_drill(path):
    before = Page().drill(path)
    Page().answer_drill(path)
    after = Page().drill(path)
    return [after["number"], after["marks"][: before["number"]]]


def leave_lesson():
    page = Page()
    path = page.start("lessons", player="Di", number=1)
    for answer in ("punch", "next"):
        page.answer(path, answer)
    return path


def open_lesson(path):
    return Page().lesson(path)


def play_lesson(path):
    Page().answer(path, "punch")
    return picked(Page().lesson(path), "part right")


def leave_profile():
    """With a lesson passed, questions missed, and a daily set begun."""
    assert yomi("drill --course 1 --player Eve --seed 1 < dodge;punch;grab;p;p;p;p;p")["lessons"][0]["passed"]
    yomi("drill --kind mix --questions 1 --player Eve --seed 3 < 100 0 0")
    yomi("drill --daily --player Eve")
    return "Eve"


def open_profile(player):
    missed = yomi(f"drill --kind mistake --player {player} < q")
    return {
        "passed": Page().lessons_passed(player),
        "next": yomi(f"drill --course --player {player}")["lessons"][0]["number"],
        "missed": [missed["count"], missed["question"]["options"]],
    }


def _rung(player, moves, rival=""):
    (bout,) = yomi(f"train ladder --player {player} {rival} < {';'.join(moves)}")["bouts"]
    return bout


def rivals_habit(player):
    """The move that the first rival is likeliest to make against this player, whatever it draws."""
    _rung(player, ["punch"] * 40, "--opponent dob")
    chances = Counter()
    for frame in yomi(f"stats --player {player} --replay")["frames"]:
        chances.update({action: chance for action, _, chance in frame["likely"]})
    return chances.most_common(1)[0][0]


def leave_ladder():
    """On the second rung, in the middle of a match."""
    counter = {"punch": "dodge", "dodge": "grab", "grab": "punch"}[rivals_habit("Flo")]
    _rung("Flo", [counter] * 40, "--opponent dob")
    assert _rung("Flo", ["punch", "grab"])["opponent"] != "ladder:dob"
    return "Flo"


def play_ladder(player):
    before = _rung(player, [])
    turns = [turn for turn in _rung(player, ["dodge"])["turns"] if turn["secret"]]
    return {
        "rungs": yomi(f"stats --player {player}")["players"][0]["rungs"],
        "opponent": before["opponent"],
        "hp": hit_points(before["position"]),
        "seal": before["prompt"]["seal"],
        "turns": [[turn["player"], turn["opponent"], turn["seal"]["hash"]] for turn in turns],
    }


def leave_match(game, moves):
    """Each move is a side and its action. A side alone takes its first choice."""
    page = Page()
    path = page.start("versus", game, **{"player-a": "Gus", "player-b": "Hé"})
    for side, _, action in (move.partition(":") for move in moves.split()):
        page.answer(path, action or page.ask(path)["stage"]["asking"]["buttons"][0]["action"], side=side)
    return {"path": path, "seats": page.seats(path)}


def open_match(left):
    return Page().match(left["path"]) | {"seats": open_seats(left)}


def play_match(left):
    """B answers from its seat, and meets the move that A had made."""
    page = Page()
    page.move_from(left["seats"]["Hé"], page.seat(left["seats"]["Hé"])["choices"][0])
    return Page().match(left["path"])["shown"]


def undo_match(left):
    found = []
    while Page().match(left["path"])["can_undo"]:
        Page().step(left["path"], "undo")
        found.append(Page().match(left["path"]))
    return found


def leave_seats(kind, line, who):
    """One was taken back, and given out again."""
    table = yomi(f"table --set title=seated --seed 1 {line}")["id"]
    lost = Page().seats(f"{kind}/{table}", shows="numbers")
    seats = Page().seats(f"{kind}/{table}", back=who)
    return {"table": table, "seats": seats | {"lost": next(iter(lost.values()))}}


def open_seats(left):
    return {name: Page().seat(link) for name, link in left["seats"].items()}


def play_seat(left):
    before = yomi(resume := f"table --resume {left['table']}")
    Page().move_from(next(iter(left["seats"].values())), "punch")
    return _honoured(before, yomi(resume))


def _each(kind, names, leave, *looks):
    return {f"{kind} {name}": (partial(leave, name), *looks) for name in names}


STORED = {
    # How each is left, which returns what a user would know it by; and the looks, which are given that.
    **_each("written", WRITTEN.split(), copy_scenario, solved),
    **_each("saved", SAVED.split(), save_scenario, solved),
    **_each("new", ["brawl", "fisticuffs", "custom"], begin_scenario, solved),
    "fighter": (leave_fighter, solved),
    "plan": (leave_plan, solved_pairs),
    **_each("table", TABLES, leave_table, open_table, play_table, undo_table),
    **_each("encounter", ENCOUNTERS, leave_encounter, open_encounter, play_encounter, undo_encounter),
    "party": (leave_party, open_party, wound_party),
    "history": (leave_history, open_history, add_to_history),
    "bout brawl": (partial(leave_bout, "disarmed", "reader", "punch punch"), open_bout, play_bout),
    "bout duel": (partial(leave_bout, "alive", "rookie", "strike"), open_bout, play_bout),
    "bout rps": (partial(leave_bout, "rps", "reader", "rock rock paper " * 5), open_bout, play_bout),
    "bout stopped": (partial(leave_bout, "rps", "regular", "rock paper", stop=True), open_bout),
    "drill mix": (partial(leave_drill, "rps", "mix"), open_drill, play_drill),
    "drill brawl": (partial(leave_drill, "disarmed", ""), open_drill, play_drill),
    "drill choice": (partial(leave_drill, "cliff", "choice"), open_drill, play_drill),
    "lesson": (leave_lesson, open_lesson, play_lesson),
    "profile": (leave_profile, open_profile),
    "ladder": (leave_ladder, play_ladder, rivals_habit),
    "match brawl": (
        partial(leave_match, "disarmed", "a:punch b:grab a:dodge"),
        open_match,
        play_match,
        undo_match,
    ),
    "match rps": (
        partial(leave_match, "rps", "b:rock a:paper a:scissors"),
        open_match,
        play_match,
        undo_match,
    ),
    "match follow-up": (partial(leave_match, "idol", "a:grab b:dodge"), open_match, undo_match),
    "seats table": (partial(leave_seats, "tables", "disarmed < p;", "a"), open_seats, play_seat),
    "seats encounter": (
        partial(leave_seats, "encounters", f"cellar < {BRAWL}", "Brakka"),
        open_seats,
        play_seat,
    ),
}
