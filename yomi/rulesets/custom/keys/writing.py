"""Write a game as a person would: a line for each pair of moves, where a TOML library gives three tables."""

from yomi.core.section import Data
from yomi.core.toml_writing import assignment, key_of


def game_text(data: Data) -> str:
    blocks = [[assignment(key, value) for key, value in data.items() if not isinstance(value, dict)]]
    for key in filter(data.get, ("a", "b", "counters", "rules")):
        blocks.append([f"[{key}]", *(assignment(key_of(name), value) for name, value in data[key].items())])
    for name, situation in data["situations"].items():
        header = f"situations.{key_of(name)}"
        blocks.append(
            [f"[{header}]", *(assignment(role, situation[role]) for role in ("attacker", "defender"))]
        )
        pairs = ((move, *each) for move, row in situation["outcomes"].items() for each in row.items())
        lines = (assignment(f"{key_of(move)}.{key_of(reply)}", draw) for move, reply, draw in pairs)
        blocks.append([f"[{header}.outcomes]", *lines])
    return "\n\n".join(map("\n".join, blocks)) + "\n"
