"""How the bot plays: it rests until it has energy to spend, and then goes for the nearest rival."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import dataclass

ENOUGH_ENERGY = 15


@dataclass
class Player:
    x: int
    y: int
    health: int
    energy: int

    def distance(self, other: Player) -> int:
        return max(abs(self.x - other.x), abs(self.y - other.y))


def log(line: str) -> None:
    print(line, file=sys.stderr)


def draw(**shape: object) -> None:
    """The viewer paints this on the board when the bot is chosen."""
    if "BOTYARD_SEED" in os.environ:
        log(f"@draw {json.dumps(shape)}")


def decide(me: Player, rivals: dict[str, Player]) -> dict[str, str] | None:
    """Gives the next action, or nothing to stand still. The state is a quarter of a second old."""
    if not rivals or me.energy < ENOUGH_ENERGY:
        return None
    prey = min(rivals.values(), key=me.distance)
    draw(line=[(me.x, me.y), (prey.x, prey.y)], color="red")
    if me.distance(prey) <= 1:
        log(f"attacking with {me.energy} energy")
        return {"Action": "PlayerAttack", "AttackEnergy": str(me.energy)}
    vertical = "Up" if prey.y < me.y else "Down" if prey.y > me.y else ""
    horizontal = "Left" if prey.x < me.x else "Right" if prey.x > me.x else ""
    return {"Action": "PlayerMove", "Direction": vertical + horizontal}
