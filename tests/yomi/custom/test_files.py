"""What a custom game's file may say, what is said of its mistakes, and what `solve` says of it."""

import pytest

from trainer.game import Side
from yomi import InputError, load_scenario, parse_scenario, report
from yomi.errors import TooLargeError

GAME = """
system = "custom"
a = { name = "Ana", hp = 20 }
b = { name = "Ben", hp = 20 }
counters = { meter = { max = 2 } }
[situations.corner]
attacker = ["strike", "throw"]
defender = ["block", "jump"]
[situations.corner.outcomes]
strike.jump = { defender = { hp = -10 } }
throw.block = { defender = { hp = -6 } }
"*"."*" = { attacker = { hp = -4 } }
"""


def edited(*pairs):
    text = GAME
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return parse_scenario(text, "game.toml")


def said(*pairs):
    return report(edited(*pairs).solve()).to_json()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"*"."*" = { attacker = { hp = -4 } }',
            "",
            "corner.outcomes: has no outcome for strike against block",
        ),
        ("strike.jump", "strike.jupm", "line 10, situations.corner.outcomes.strike.jupm: .* mean `jump`"),
        ("strike.jump", "jump.strike", "corner.outcomes.jump: `jump` is not a move of the attacker"),
        (
            "hp = -10",
            'hp = "-1d6+STR"',
            r"line 10, situations.corner.outcomes.strike.jump.defender.hp: .*STR",
        ),
        ("hp = -10", "hp = -1.5", "strike.jump.defender.hp: is -1.5. Write a whole number"),
        ("hp = -10", "metre = 1", "strike.jump.defender.metre: .* mean `meter`"),
        ("{ defender = { hp = -10 } }", "{ hp = -10 }", "strike.jump.hp: belongs to a role"),
        ("{ defender = { hp = -10 } }", '{ next = "conrer" }', "strike.jump.next: .* mean `corner`"),
        ("{ defender = { hp = -10 } }", "[{ chance = 0.5 }, { chance = 0.4 }]", "strike.jump: .* up to 90%"),
        ("{ defender = { hp = -10 } }", "[{ chance = 0.5 }, {}]", "strike.jump.2.chance: is missing"),
        ("{ defender = { hp = -10 } }", "10", "strike.jump: is 10. Write an outcome"),
        ('["strike", "throw"]', '["strike", "throw", "strike"]', "corner.attacker: `strike` is there twice"),
        (
            '["block", "jump"]',
            '[{ name = "block", needs = { meter = 1 } }]',
            "defender: has only moves that need",
        ),
        ('"jump"]', '{ name = "jump", needs = { mana = 1 } }]', "corner.defender: `mana` is not a counter"),
        (
            ', hp = 20 }\nb = { name = "Ben", hp = 20',
            " }\nb = {",
            "a.hp: .* nobody has any",
        ),
        ('"Ben", hp = 20', '"Ben"', "b.hp: is missing. Give hit points to both"),
        ('"Ben", hp = 20', '"Ben", hp = 20, meter = 3', "b.meter: is 3, above its maximum of 2"),
        ('"Ben", hp = 20', '"Ben", hp = 20, str = 3', "b.str: `str` is not a key or a counter"),
        ("meter = {", "max_hp = {", "counters.max_hp: is a key of each side"),
        ('"custom"', '"custom"\nstart = "middle"', "start: `middle` is not a situation"),
    ],
)
def test_a_mistake_names_its_place_and_the_mend(old, new, message):
    with pytest.raises(InputError, match=f"game.toml.*{message}"):
        edited(old, new)


@pytest.mark.parametrize(
    ("written", "chances"),
    [
        ('"-d2+1"', {-2: 0.5, -3: 0.5}),
        ('"−d2-1"', {0: 0.5, -1: 0.5}),
        ('"d2"', {1: 0.5, 2: 0.5}),
        ('"+ D2"', {1: 0.5, 2: 0.5}),
        ('"-1-d2+2"', {-2: 0.5, -1: 0.5}),
        ('"-7"', {-7: 1}),
        ("-9000", {-9000: 1}),
    ],
)
def test_a_sign_covers_the_whole_roll_and_survives_being_written(written, chances):
    scenario = edited("-10", written)
    for each in (scenario, parse_scenario(scenario.to_toml())):
        assert each.situations["corner"].draw("strike", "jump")[0].defender["hp"].chances == chances


def test_friendlier_spellings():
    loose = edited("{ max = 2 }", "2", '["strike", "throw"]', '"strike, throw"', "{ hp = -6", '{ HP = "-6"')
    assert loose.model_dump() == edited().model_dump()


def test_too_large_a_game_is_refused_with_what_to_shrink():
    with pytest.raises(TooLargeError, match=r"limit is 30,000,000: .* for hp.* Lower the hit points"):
        edited("hp = 20", "hp = 900000", "hp = 20", "hp = 900000").solve()
    with pytest.raises(TooLargeError, match=r"Lower the limit on turns"):
        edited("counters", "rules = { turns = 900000 }\ncounters").solve()
    with pytest.raises(TooLargeError, match=r"situations.corner.outcomes: can turn out in"):
        both = '"-50d100" }, attacker = { hp = "-50d100"'
        edited("hp = 20", "hp = 4000", "hp = 20", "hp = 4000", "-10", both).solve()


def test_many_small_counters_are_named_as_the_cause():
    names = [f"c{number}" for number in range(7)]
    counters, gains = (", ".join(f"{name} = {amount}" for name in names) for amount in (2, 1))
    with pytest.raises(TooLargeError, match="Use fewer counters"):
        edited(
            *("meter = { max = 2 }", counters, "hp = -6 }", f"hp = -6, {gains} }}"),
            *("hp = -4 }", f"hp = -4, {gains} }}, swap = true"),
        ).solve()


@pytest.mark.parametrize(
    ("text", "system"),
    [(GAME.replace('system = "custom"', ""), "custom"), ('party = ["mara"]\nfoes = ["thug"]', "encounter")],
)
def test_a_missing_system_is_named_as_the_cause(text, system):
    with pytest.raises(InputError, match=f'system: is missing, .* Put system = "{system}" on the first line'):
        parse_scenario(text, "game.toml")


def test_damage_in_hundreds_costs_no_more_than_in_ones():
    large = said("= 20", "= 19950", "= 20", "= 19001", "-10", "-10000", "-6", "-6000", "-4", "-4000")
    assert large["value"] == pytest.approx(said()["value"], abs=1e-9)


def test_warnings_of_useless_moves_and_situations():
    assert said()["warnings"] == []
    weaker = ('"throw"]', '"throw", "tap", { name = "super", needs = { meter = 1 } }]')
    extra = 'tap.jump = { defender = { hp = -8 } }\n"*"."*" = { attacker = { hp = -4 } }\n'
    island = '[situations.air]\nattacker = ["x"]\ndefender = ["x"]\noutcomes.x.x = {}'
    answer = said(*weaker, '"*"."*" = { attacker = { hp = -4 } }', extra + island)
    assert [warning.split(":")[0].split(".")[0] for warning in answer["warnings"]] == [
        "In corner, the attacker's tap is never worth playing",
        "In corner, the attacker's super is never on offer",
        "The situation air cannot be reached",
    ]
    scores = dict(zip(answer["actions"]["a"], answer["payoffs"], strict=True))["tap"]
    against = sum(score * share for score, share in zip(scores, answer["mix"]["b"].values(), strict=True))
    assert answer["unused"]["a"] == {"tap": pytest.approx(answer["value"] - against)}
    assert answer["unused"]["a"]["tap"] > 0.01


def test_the_mix_by_health_is_that_of_the_game_at_that_health():
    answer = report(load_scenario("wake-up").solve()).answer()
    chart, weaker = answer.charts[0], report(load_scenario("wake-up", settings={"b.hp": 17}).solve())
    assert {move: shares[chart.points.index(17)] for move, shares in chart.shares.items()} == pytest.approx(
        weaker.mix["a"], abs=1e-6
    )
    assert any(line.startswith("At 17 hp (meaty can kill)") for line in chart.lines)


def test_a_game_that_nobody_can_finish_says_so():
    assert said('"jump"]', '"jump", "flee"]', "throw.block", '"*".flee = {}\nthrow.block', "-4", "0")[
        "stalemate"
    ]
    assert not said()["stalemate"]


@pytest.mark.parametrize("name", ["wake-up", "charge-shoot-block", "feint", "joust"])
def test_the_bundled_games_have_no_idle_parts(name, run_json):
    answer = run_json("solve", name)
    assert (answer["warnings"], answer["stalemate"]) == ([], False)


def test_chip_damage_wins_nothing():
    game = load_scenario("wake-up").solve()
    meaty, shimmy, block, tech = 0, 2, 0, 1
    assert game.decision(game.start).wins[Side.A, shimmy, tech] == 1  # Under par, but a real hit.
    assert game.decision(game.start).wins[:, meaty, :2].tolist() == [[0, 1], [0, 0]]
    assert [game.play(game.start, meaty, reply, None).winner for reply in (block, tech)] == [None, Side.A]


def test_no_mix_is_shown_where_nothing_is_at_stake():
    flat = edited("-10", "0", "-6", "0", "-4", "0")
    assert (report(flat.solve()).answer().mixed, report(edited().solve()).answer().mixed) == (False, True)


def test_a_table_of_damage_becomes_a_game(run, run_json, tmp_path):
    (table := tmp_path / "okizeme.csv").write_text(",block,jump\nstrike,-4,10\nthrow,6,-4\n")
    run("new", tmp_path / "made", "--from", table)
    made = run_json("solve", tmp_path / "made.toml", "--set", "a.hp=20", "--set", "b.hp=20")
    assert made["value"] == pytest.approx(said()["value"])
    table.write_text(",block,jump\nstrike,-4,2.5\nthrow,6,-4\n")
    assert "strike against jump" in run("new", "-", "--from", table, status=2).stderr


def test_a_move_may_have_the_name_of_a_command_at_the_table(run):
    assert "Pip: shoot." in run("table", "charge-shoot-block", "--no-record", input="shoot\n").stdout
