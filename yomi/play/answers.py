"""What a person types at a prompt, or beside it, for any match that a game master runs."""

from collections.abc import Sequence

from trainer.arena import pick
from trainer.game import Roll, Roller, State
from trainer.match.engine import Match
from trainer.match.prompt import Option, unscored
from yomi.core.dice import Dice
from yomi.core.interventions import YES_OR_NO
from yomi.core.protocol import Fight
from yomi.errors import InputError, blaming

GOES_ON = "The fight goes on."
NOT_BROKEN_UP = "The fight has not been broken up, so there is nothing to carry on from."


def answer_prompt(match: Match, answer: str) -> None:
    """With a move, a choice or a roll. Nothing takes the default, or rolls the dice."""
    prompt = match.prompt()
    if prompt.roll:
        match.roll(read_roll(answer, prompt.roll) if answer.strip() else None)
    else:
        match.submit(chosen(answer, prompt.choices, prompt.default) if prompt.choices else answer)


def force(match: Match, answer: str) -> None:
    """Seal a move of the game master's choosing for the character."""
    match.force(chosen(answer, unscored(match.sealed_decision(), match.side.other)))


def carried_on(fight: Fight[State], state: State) -> State:
    if (going_on := fight.carried_on(state)) is None:
        raise InputError(NOT_BROKEN_UP)
    return going_on


def read_dice(typed: str, key: str) -> Dice:
    with blaming(key=key):
        return Dice.parse(typed)


def rolled(dice: Dice, roller: Roller) -> int:
    return roller(Roll("", str(dice), {total: float(chance) for total, chance in dice.chances.items()}))


def chosen(answer: str, choices: Sequence[Option], default: str | None = None) -> str:
    """The action that `answer` means: its number, its name, a start of that, or some of its words."""
    answer, labels = answer.strip(), [choice.label for choice in choices]
    actions = [choice.action for choice in choices]
    if not answer:
        if default is None:
            raise InputError(f"Choose from: {', '.join(labels)}.")
        return default
    if answer in actions:
        return answer
    if answer.isdecimal() and len(answer) < 6:
        if not 1 <= int(answer) <= len(actions):
            raise InputError(f"There is no choice {answer}. Give a number from 1 to {len(actions)}.")
        return actions[int(answer) - 1]
    wanted = set(answer.casefold().split())
    holding = [each.action for each in choices if wanted <= set(each.label.casefold().split())]
    return holding[0] if len(holding) == 1 else actions[pick(answer, labels)]


def how_to_roll(roll: Roll) -> str:
    """What to type for `roll`."""
    if words := YES_OR_NO.get(roll.dice):
        return f"Type {words[1]} or {words[0]}"
    if min(roll.chances) < 0:
        return "Type the dice alone, like -2 or +5"
    return f"Type the total, from {min(roll.chances)} to {max(roll.chances)}"


def read_roll(answer: str, roll: Roll) -> int:
    """The result that someone typed for `roll`."""
    word = answer.strip().casefold().replace("−", "-").replace("–", "-")
    if words := YES_OR_NO.get(roll.dice):
        for result, pair in enumerate(zip(words, ("no", "yes"), strict=True)):
            if word in (*pair, *(each[0] for each in pair)):
                return result
    try:
        result = int(word[:20])
    except ValueError:
        raise InputError(f"{answer[:40]!r} is not a roll. {how_to_roll(roll)}.") from None
    if result < 0 == min(roll.chances) and "-" in roll.dice:
        return 0  # Damage is floored at 0.
    if result not in roll.chances:
        raise InputError(f"{result} cannot be rolled here. {how_to_roll(roll)}.")
    return result
