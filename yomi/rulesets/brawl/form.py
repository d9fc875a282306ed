"""How the page asks for a brawl."""

from yomi.core.form import Form, Group, Label
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.keys.terrain import MAX_SIDE

_FIGHTER = (
    Group("", {"hp": "Hit points", "str": "Str", "dex": "Dex", "con": "Con"}),
    Group("", {"weapon.name": "Weapon", "weapon.damage": Label("Damage", "like d6+1"), "size": "Size"}),
    Group(
        "Blows and defences",
        {
            "hidden": Label("Scores are hidden from the other", kind="flag"),
            "punch": "Punch",
            "punch_name": Label("Told as", "like bite"),
            "blows": "Blows to a punch",
            "trick": "Trick, on a dodge",
            "wrench": "Wrench, on a grab",
            "throw": Label("Throw, in metres", "from Str"),
            "catch": "Catches an edge",
            "soak": "Armour takes off",
            "wil": Label("Wil", "for a missing Con"),
            "may_resist": Label("Sometimes", options={"rage": "Rages", "regeneration": "Regenerates"}),
            "resists": "Takes half damage",
            "flies": "Flies",
            "formless": "Cannot be held",
            "keeps_weapon": "Cannot be disarmed",
        },
    ),
    Group(
        "Wounds, prize and start",
        {
            "max_hp": "Full hit points",
            "gives_up_at": "Gives up at",
            "item.name": "Prize held",
            "item.worth": Label("Prize's worth", "like 40%"),
            "height": "Levels climbed",
            "item.dropped": "The prize starts on the ground",
            "disarmed": "The weapon starts on the ground",
        },
    ),
    Group(
        "Allies and armour",
        {
            "allies": Label("Allies", "Add an ally"),
            "allies.name": Label("Ally", "name"),
            "allies.damage": Label("Ally's damage", "like d8+3"),
            "allies.attack": Label("Ally's attack", "like +5"),
            "allies.hit": Label("Or hit chance", "like 60%"),
            "ac": "Armour class",
            "attack": "Attack bonus",
            "hit": "Ordinary hit chance",
        },
    ),
)

_FIGHT = (
    Group(
        "",
        {
            "rules.style": Label("Style", "Lively: every win hurts."),
            "rules.until": Label(
                "Fights until", options={"knock-out": "A knock-out", "half": "Half hit points"}
            ),
        },
    ),
    Group(
        "House rulings",
        {
            "rules.break_up": "Break-up chance",
            "rules.rounds": Label("Most exchanges", "no limit"),
            "rules.on_break_up": Label(
                "If unfinished",
                options={"health": "Health decides", "draw": "A draw", "a": "A wins", "b": "B wins"},
            ),
            "rules.equal_stats": Label(
                "Equal stats tie", options={"coin": "Toss a coin", "nothing": "Nobody acts"}
            ),
            "rules.modifiers": Label("Modifiers", options={"d20": "d20", "osr": "Old school"}),
            "rules.min_throw": "Least throw, squares",
            "terrain.square": "Size of a square",
            "terrain.landing": "Landing damage",
            "terrain.slam": "Slam damage",
            "rules.fall": "Fall damage a level",
            "rules.climber_wins_ties": "A climber wins ties",
            "rules.small_wins_grabs": "The smaller wins when both grab",
        },
    ),
)


def _settled(scenario: BrawlScenario) -> BrawlScenario:
    a, b = (fighter.defaulting({"max_hp": fighter.full_hp}) for fighter in scenario.fighters)
    rules = scenario.rules.in_force.defaulting({"break_up": scenario.rules.break_up_chance})
    return scenario.model_copy(update={"a": a, "b": b, "rules": rules})


FORM = Form(
    fighter=_FIGHTER,
    fight=_FIGHT,
    new={"rules": {"style": "lively"}},
    sample={
        "a": {"name": "Brakka", "hp": 35, "str": 17, "dex": 14, "con": 16},
        "b": {"name": "Bruiser", "hp": 32, "str": 15, "dex": 11, "con": 18},
    },
    settled=_settled,
    idle=("ac", "attack", "punch_name", "may_resist", "wil"),
    stays=("item", "allies", "height"),
    largest_map=MAX_SIDE,
    imports=True,
)
