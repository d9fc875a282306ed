"""What an import sets for a kind of creature, in each game's words, and what must not set it."""

import pytest

from yomi.importers import import_fighters

KEYS = ("blows", "flies", "formless", "resists", "soak", "may_resist")
FLIES, FORMLESS, RESISTS = {"flies": True}, {"formless": True}, {"resists": True}
REGENERATES = {"may_resist": "regeneration"}


def fifth(speed="30 ft.", fields="", traits="", kind="Medium monstrosity"):
    return (
        f"Grub\n{kind}, unaligned\nArmor Class 12\nHit Points 9 (2d8)\nSpeed {speed}\n"
        f"Str 12, Dex 12, Con 10\n{fields}\nLanguages none\n{traits}\nActions\n"
        "Bite. Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: 4 (1d6 + 1) piercing damage."
    )


def third(qualities="Scent", speed="30 ft.", full="Claw +4 melee (1d6+2)", kind="Medium Undead"):
    return (
        f"Grub\n{kind}\nHit Dice: 2d8 (9 hp)\nSpeed: {speed}\nArmor Class: 14\n"
        f"Attack: Claw +4 melee (1d6+2)\nFull Attack: {full}\nSpecial Qualities: {qualities}\n"
        "Abilities: Str 14, Dex 10, Con 10\nSkills: Fly +9, Listen +2\nFeats: Flyby Attack, Multiattack"
    )


def pathfinder(defences="", speed="30 ft.", offence=""):
    return (
        f"Grub CR 3\nXP 800\nNE Medium outsider (evil)\nDEFENSE\nAC 15, touch 11\nhp 11 (2d10)\n"
        f"Fort +3, Ref +4, Will +1\n{defences}\nOFFENSE\nSpeed {speed}\nMelee bite +4 (1d6+2)\n{offence}\n"
        "STATISTICS\nStr 14, Dex 12, Con 10, Int 6, Wis 11, Cha 9"
    )


def second(after_hp="", traits="Beast", speed="25 feet", items=""):
    return (
        f"Grub Creature 3\nN Medium {traits}\nPerception +8\nStr +3, Dex +2, Con +1, Int -4, Wis +1, Cha +0\n"
        f"{items}\nAC 18; Fort +9, Ref +8, Will +6\nHP 40{after_hp}\nSpeed {speed}\n"
        "Melee [one-action] jaws +10, Damage 1d10+4 piercing"
    )


def line(move="120' (40')", attacks="1 × bite (1d6)", notes=""):
    return f"Grub\nAC 7 [12], HD 2 (9hp), Att {attacks}, THAC0 18 [+1], MV {move}, ML 8, AL Neutral\n{notes}"


def column(armour="13", attacks="1 bite", damage="1d6", move="30'", notes=""):
    return (
        f"Grub\nArmor Class: {armour}\nHit Dice: 2\nNo. of Attacks: {attacks}\nDamage: {damage}\n"
        f"Movement: {move}\nMorale: 8\n{notes}"
    )


def cairn(notes="", armour=""):
    return f"# Grub\n\n6 HP, {armour}12 STR, 11 DEX, 7 WIL, bite (d8)\n\n- {notes}"


def dark(attacks="1 bite +2 (1d6)", move="near", notes=""):
    scores = "S +1, D +2, C +0, I -2, W +0, Ch -2"
    return f"GRUB\nAC 12, HP 9, ATK {attacks},\nMV {move}, {scores}, AL N, LV 2\n{notes}"


def crawl(move="30'", act="1d20", special="infravision"):
    return (
        f"Grub: Init +1; Atk bite +2 melee (1d6); AC 13; HD 2d8; MV {move}; Act {act}; SP {special}; "
        "SV Fort +1, Ref +1, Will +0; AL C."
    )


def roster(titles, cells):
    return f"name,hp,str,dex,{titles}\nGrub,9,12,12,{cells}"


def only(text, **options):
    (read,) = import_fighters(text, **options).fighters
    return read


def natures(text):
    return {key: value for key, value in only(text).fighter.data().items() if key in KEYS and value}


SET = [
    (fifth("10 ft., fly 40 ft. (hover)"), FLIES),
    (fifth("20 ft., Climb 20 ft.,\nFly 40 ft."), FLIES),
    (fifth("20 ft., fly 40 ft. (20 ft. in rat form; fly 60 ft. in raven form)"), FLIES),
    (
        fifth(fields="Damage Resistances cold; bludgeoning, piercing,\nand slashing from nonmagical attacks"),
        RESISTS,
    ),
    (fifth(fields="Resistances Acid, Bludgeoning\nImmunities Poison; Charmed, Grappled"), RESISTS | FORMLESS),
    (fifth(fields="Damage Immunities poison Condition Immunities charmed, grappled, prone"), FORMLESS),
    (fifth(fields="Damage Immunities damage from nonmagical, non-silvered weapons"), RESISTS),
    (
        fifth(traits="Heads. It has five heads.\nMultiattack. It makes as many attacks as heads."),
        {"blows": 4},
    ),
    (fifth(kind="Medium swarm of Tiny beasts"), FORMLESS),
    (fifth(traits="Incorporeal Movement. It can move through walls."), FORMLESS),
    (fifth(traits="Slick. The grub can't be grappled or restrained."), FORMLESS),
    (fifth(traits="Regeneration. It regains 10 hit points at the start of its turn."), REGENERATES),
    (fifth(traits="Rage. It fumes. It has resistance to bludgeoning damage."), {"may_resist": "rage"}),
    (third(speed="20 ft. (4 squares), fly 80 ft. (average)"), FLIES),
    (third("Damage reduction 10/magic, darkvision 60 ft., regeneration 5"), {"soak": 10} | REGENERATES),
    (third("Construct traits, hardness 8"), {"soak": 8}),
    (third(kind="Medium Undead (Incorporeal)"), FORMLESS),
    (third(full="2 claws +4 melee (1d6+2) and bite -1 melee (1d6+1)"), {"blows": 3}),
    (third(full="Greatclub +16/+11 melee (2d8+10) or rock +8/+3 ranged (2d6+7)"), {"blows": 2}),
    (
        pathfinder("DR 5/good or silver; Immune fire; Resist acid 10", "20 ft., fly 50 ft. (perfect)"),
        {"soak": 5} | FLIES,
    ),
    (pathfinder("Defensive Abilities channel resistance +2, incorporeal"), FORMLESS),
    (pathfinder("Immune weapon damage"), RESISTS),
    (second("; Immunities poison; Resistances physical 5 (except silver)"), {"soak": 5}),
    (
        second(
            "; Resistances all damage 5 (except force; double resistance vs. non-magical)",
            "Incorporeal Undead",
        ),
        {"soak": 5} | FORMLESS,
    ),
    (second("; Hardness 9; Immunities bleed"), {"soak": 9}),
    (second(", regeneration 20 (deactivated by acid)", speed="fly 25 feet"), FLIES | REGENERATES),
    (line("60' (20') / 150' (50') flying"), FLIES),
    (line(attacks="2 × claw (1d4), 1 × bite (1d4)"), {"blows": 3}),
    (line(notes="- Mundane damage immunity: Silver will do."), RESISTS),
    (line(notes="Only harmed by silver or magic."), RESISTS),
    (line(notes="Regeneration: 3 rounds after being hurt, it heals."), REGENERATES),
    (column(move="20' Fly 50' (10')"), FLIES),
    (column(move='6"/15"'), FLIES),
    (column(move="6, Fl 15 (C)"), FLIES),
    (column(armour="15 (s)"), RESISTS),
    (column(armour="15 ‡"), RESISTS),
    (column(notes="SPECIAL DEFENSES: +1 or better\nweapon to hit"), RESISTS),
    (column(notes="Silver or magical weapons are needed to strike it."), RESISTS),
    (column(notes="It takes only half damage from blunt weapons."), RESISTS),
    (line(notes="Immunity: Unharmed by all attacks, except fire."), RESISTS),
    (column(attacks="4 punches or 2 weapons", damage="1d6 punch, by weapon"), {"blows": 4}),
    (column(attacks="2", damage="1-6"), {"blows": 2}),
    (column(attacks="2 claws", damage="1d4 claw"), {"blows": 2}),
    (
        column(attacks="2 claws, 1 bite or breath, 1 tail", damage="1d8 claw, 2d8 bite or breath, 2d8 tail"),
        {"blows": 3},
    ),
    (
        dark("2 claw +3 (1d6)", "near (fly)", "Impervious. Only damaged by magical sources."),
        {"blows": 2} | FLIES | RESISTS,
    ),
    (crawl("10' or fly 40'", "2d20"), {"blows": 2} | FLIES),
    (crawl(special="non-corporeal, immune to non-magical weapons"), FORMLESS | RESISTS),
    ("GRUB: AC 13, HP 12, LVL 3, ATK 2 claws (d6), MOV 20' (fly 50'), MRL 7.", {"blows": 2} | FLIES),
    (cairn(armour="2 Armor, "), {"soak": 2}),
    (cairn("Incorporeal spirits. Mundane attacks against them are _impaired_."), FORMLESS | RESISTS),
    (cairn("Large, winged reptiles."), FLIES),
    ("Grub\nSTR 15, DEX 12, WIL 8, 10hp, Armour 1, claws (d8)", {"soak": 1}),
    ("Rat Swarm: HD 3, AC 7, Att 1 × bite (1d6)", FORMLESS),
    (roster("attacks", "2"), {"blows": 2}),
    (roster("# Attacks,weapon", "x3,axe d8"), {"blows": 3}),
    (roster("wil,armor", "9,2"), {"soak": 2}),
    (roster("Speed,Resistances", '"30, fly 60",bludgeoning'), FLIES | RESISTS),
    (roster("flies,formless,soak,resists", "x,Yes,4,TRUE"), FLIES | FORMLESS | RESISTS | {"soak": 4}),
    (roster("fly,resists,DR", "60 ft,nonmagical weapons,5/magic"), FLIES | RESISTS | {"soak": 5}),
    (roster("rage", "3"), {"may_resist": "rage"}),
]
NOT_SET = [
    fifth("30 ft. (fly 50 ft. in raven form)"),
    fifth("30 ft., Fly 60 ft. (bat form only)"),
    fifth("30 ft., fly 0 ft."),
    fifth(traits="Flyby. It is safe when it flies out of reach.\nSpellcasting. At will: fly, regenerate"),
    fifth(traits="Spellcasting. 7th level (1 slot): regenerate."),
    fifth(traits="Oil. The target can't be grappled for 1 minute."),
    fifth(traits="Slick. The grub can't be grappled while it is wet."),
    fifth(traits="Web. It can be cut (AC 10; hp 5; immunity to bludgeoning damage)."),
    fifth(traits="Mist. While in mist form, it has resistance to nonmagical damage."),
    fifth(fields="Damage Vulnerabilities bludgeoning\nDamage Immunities poison"),
    fifth(fields="Damage Resistances piercing and slashing from nonmagical attacks"),
    fifth(fields="Damage Immunities nonmagical fire damage"),
    third("Damage reduction 5/bludgeoning"),
    pathfinder("Resist cold 10, fire 10", offence="Spell-Like Abilities (CL 3rd)\n1/day-fly, regenerate"),
    second("; Weaknesses bludgeoning 5; Resistances piercing 5, slashing 5"),
    second(items="Items steel shield (Hardness 5, HP 20, BT 10)"),
    line(notes="It eats flies, and has stubby wings. Immune to normal fire."),
    line(attacks="1 × bite (1d6) or 1 × sting (1d6)"),
    column(move='6"//15"'),
    column(attacks="1 touch, weapon, or spell", damage="1d8, by weapon, or by spell"),
    column(attacks="1 strike or knock down, see below"),
    column(attacks="1 bite + hug", damage="1d6 bite, 2d6 hug"),
    cairn("A flightless bird with small wings."),
    cairn("Can cast the following spells: _Hover_, _Flight_, _Sleep_. It flies into a rage."),
    cairn("Its leader wears mail (2 Armor). Unaffected by mundane persuasion."),
    "Swarm Keeper: HD 3, AC 7, Att 1 × staff (1d6)",
    roster("attacks,flies,resists", "1,no,fire"),
    roster("con,ac,armor", "12,14,2"),
    roster("armor", "chain mail"),
]


@pytest.mark.parametrize(("text", "keys"), SET, ids=range(len(SET)))
def test_each_game_says_it_in_its_own_words(text, keys):
    assert natures(text) == keys


@pytest.mark.parametrize("text", NOT_SET, ids=range(len(NOT_SET)))
def test_what_only_sounds_like_it_sets_nothing(text):
    assert natures(text) == {}


def test_immunity_is_half_damage_and_a_doubt():
    immune, resistant = (
        only(fifth(fields=f"Damage {kind} bludgeoning")) for kind in ("Immunities", "Resistances")
    )
    assert (immune.fighter.resists, immune.doubtful, resistant.doubtful) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "con"),
    [
        (cairn(), 7),
        ("Wren hp 3 str 12 dex 14 wil 9", 9),
        (roster("wil", "6.0"), 6),
        (roster("wil,con", "6,15"), 15),
        (roster("will", "+3"), 10),
    ],
)
def test_wil_stands_in_for_a_missing_constitution(text, con):
    assert only(text).fighter.data()["con"] == con


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Titan", "gargantuan"),
        ("Hill Giant", "huge"),
        ("Giant, Frost", "huge"),
        ("Fire Giant Chief", "huge"),
        ("Cave Trolls", "large"),
        ("Purple Worm", "gargantuan"),
        ("Giant Rat", "medium"),
        ("Rat, Giant", "medium"),
        ("Giant Slayer", "medium"),
        ("Baby Dragon", "medium"),
        ("Brom the Bear", "medium"),
    ],
)
def test_a_word_that_names_the_creature_gives_its_size(name, size):
    text = cairn().replace("Grub", name)
    assert (only(text).fighter.size, only(text).fighter.strength) == (size, 12)
    assert only(text, guess=False).fighter.size == "medium"


def test_a_name_counts_before_hit_dice_and_after_what_is_given():
    vampire, giant = only("Vampire: HD 9").fighter, only("name,hp\nHill Giant,40").fighter
    assert (vampire.size, vampire.strength, giant.size, giant.strength) == ("medium", 21, "huge", 21)
    assert only("name,hp,size\nHill Giant,40,large").fighter.size == "large"
    assert only("name,hp,str\nBear,9,8").fighter.size == "medium"


def test_a_column_called_armor_may_be_an_armour_class_or_in_doubt():
    assert only(roster("armor", "15")).fighter.ac == 15
    assert only(roster("armor", "6")).doubtful


@pytest.mark.parametrize(
    ("name", "text", "formless", "mindless"),
    [
        ("Grub", fifth(kind="Medium ooze"), True, True),
        ("Black Pudding", line(), True, True),
        ("Slime, Green", cairn(), True, True),
        ("Gelatinous Cube", column(), True, True),
        ("Grub", fifth(kind="Medium construct"), False, True),
        ("Grub", second(traits="Mindless Undead"), False, True),
        ("Ogre Zombie", fifth(kind="Large undead"), False, True),
        ("Golem, Bronze", line(), False, True),
        ("Zombie Lord", fifth(kind="Medium undead"), False, False),
        ("Grub", fifth(kind="Medium humanoid (construct)"), False, False),
        ("Pudding", cairn(), False, False),
    ],
)
def test_an_ooze_cannot_be_held_and_what_is_mindless_never_gives_up(name, text, formless, mindless):
    read = only(text.replace("Grub", name))
    assert (read.fighter.formless, read.fighter.limit("half") == 0) == (formless, mindless)
    assert any("mindless" in note for note in read.assumed) == mindless


@pytest.mark.parametrize(
    ("name", "text", "flies"),
    [
        ("Roc", cairn(), True),
        ("Bat, Giant", cairn(), True),
        ("Red Dragon", cairn(), True),
        ("Komodo Dragon", cairn(), False),
        ("Raven", cairn().replace("bite", "dagger"), False),
        ("Roc", line(), False),
    ],
)
def test_with_no_speeds_a_name_tells_of_wings(name, text, flies):
    assert only(text.replace("Grub", name)).fighter.flies == flies


@pytest.mark.parametrize(
    ("name", "text", "held"),
    [
        ("Cave Bear", line(attacks="1 × maul (2d6)"), False),
        ("Grub", line(attacks="1 × bite (1d4), 1 × maul (2d6)"), False),
        ("Grub", fifth(kind="Large plant").replace("Bite", "Bludgeon"), False),
        ("Grub", line(attacks="1 × maul (2d6)"), True),
        ("Werebear", fifth(kind="Medium humanoid").replace("Bite", "Maul"), True),
        ("Bear", roster("weapon", "maul 2d6").replace("Grub", "Bear"), True),
    ],
)
def test_a_beasts_maul_cannot_be_knocked_from_its_hand(name, text, held):
    fighter = only(text.replace("Grub", name)).fighter
    assert (fighter.weapon is not None, fighter.punch_name in ("maul", "bludgeon")) == (held, not held)
