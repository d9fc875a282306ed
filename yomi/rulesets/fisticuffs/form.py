"""How the page asks for a duel."""

from yomi.core.form import Form, Group, Label
from yomi.rulesets.fisticuffs.scenario import ENOUGH, DuelScenario, Fighter

_FIGHTER = (
    Group("", {"martial_arts": "Martial Arts", "strength": "Strength", "constitution": "Constitution"}),
    Group("", {"toughness": "Toughness", "speed": "Speed", "wounds": "Wounds"}),
    Group(
        "Where things stand",
        {
            "shot": "Shot",
            "daze": "Daze",
            "holding": "Holds the other fighter",
            "unconscious": "Unconscious (for the odds only)",
        },
    ),
    Group(
        "Special attack and Fu",
        {
            "special.name": "Special attack",
            "special.av": "Special's AV",
            "special.damage": "Special's damage",
            "special.ranged": "The special is ranged",
            "special.escapes": "The special can break a hold",
            "fu.av": "Fu bonus to AV",
            "fu.damage": "Fu bonus to damage",
        },
    ),
    Group(
        "Partner",
        {
            "partner.name": "Partner",
            "partner.av": "Partner's AV",
            "partner.damage": "Partner's damage",
            "partner.shots": Label("Partner's shots", "like 8, 5, 2"),
            "partner.ranged": "Attacks from range",
        },
    ),
    Group(
        "Damage and defence",
        {
            "damage": "Strike damage",
            "dodge": "Dodge",
            "highest_av": "Highest AV",
            "cover": "Cover from a hostage",
            "impaired_at": "Impaired at",
            "out_at": "Out at",
            "mook": "A mook",
        },
    ),
)

_FIGHT = (
    Group(
        "",
        {
            "rules.aim": Label("A's aim", options={"defeat": "Defeat B", "capture": "Take B alive"}),
            "rules.sequences": "Sequences",
        },
    ),
    Group(
        "House rulings",
        {
            "rules.hostage": Label(
                "What hits a hostage", options={"band": "Near misses", "always": "Every hit"}
            ),
            "rules.secret": "The target picks a defence before hearing the action",
            "rules.strangle": "A holder may strangle",
            "rules.hostage_parry": "A holder may parry with the hostage",
        },
    ),
)


def _filled(fighter: Fighter) -> Fighter:
    damage = {"damage": fighter.damage_or_default(None)}
    usual = {"dodge": fighter.dodge_av, "highest_av": fighter.faints_at, "shot": fighter.first_shot}
    special = fighter.special and fighter.special.defaulting(damage)
    return fighter.defaulting(usual | damage).model_copy(update={"special": special})


def _settled(scenario: DuelScenario) -> DuelScenario:
    return scenario.model_copy(update={"a": _filled(scenario.a), "b": _filled(scenario.b)})


FORM = Form(
    fighter=_FIGHTER,
    fight=_FIGHT,
    new={"rules": {"sequences": ENOUGH}},
    sample={
        "a": {
            "name": "Wei",
            "martial_arts": 15,
            "strength": 8,
            "constitution": 7,
            "toughness": 7,
            "speed": 7,
        },
        "b": {
            "name": "Ox",
            "martial_arts": 14,
            "strength": 10,
            "constitution": 8,
            "toughness": 8,
            "speed": 6,
        },
    },
    settled=_settled,
    stays=("holding", "partner"),
)
