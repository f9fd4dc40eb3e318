"""How the hive plays. Its hill is at (0, 0); x grows east and y grows north."""

from __future__ import annotations

import json
import os
import random
from dataclasses import dataclass

Cell = tuple[int, int]

HOME = (0, 0)
STEPS = {
    "N": (0, 1),
    "NE": (1, 1),
    "E": (1, 0),
    "SE": (1, -1),
    "S": (0, -1),
    "SW": (-1, -1),
    "W": (-1, 0),
    "NW": (-1, 1),
}


@dataclass
class Ant:
    cell: Cell
    laden: bool
    area: list[str]

    def sight(self) -> dict[Cell, str]:
        """The 5x5 cells around it: water, empty, food, home, hill, friend or foe."""
        x, y = self.cell
        return {(x + i % 5 - 2, y + 2 - i // 5): tile for i, tile in enumerate(self.area)}


def neighbours(cell: Cell) -> dict[str, Cell]:
    return {move: (cell[0] + dx, cell[1] + dy) for move, (dx, dy) in STEPS.items()}


def distance(a: Cell, b: Cell) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def draw(**shape: object) -> None:
    """The viewer paints this on the board when the hive is chosen."""
    if "BOTYARD_SEED" in os.environ:
        print("@draw", json.dumps(shape))


class Hive:
    """Lives for one match, so it is the place for whatever you want to remember."""

    def __init__(self) -> None:
        self.round = 0

    def moves(self, ants: list[Ant]) -> list[str]:
        """One move for each ant, in the same order."""
        self.round += 1
        print(f"round {self.round}: {len(ants)} ants")
        return [self.move(ant) for ant in ants]

    def move(self, ant: Ant) -> str:
        sight = ant.sight()
        ways = {move: cell for move, cell in neighbours(ant.cell).items() if sight[cell] != "water"}
        goals = [HOME] if ant.laden else [cell for cell, tile in sight.items() if tile == "food"]
        # A random step now and then gets an ant out from behind water.
        if not ways or not goals or random.random() < 0.15:
            return random.choice(list(ways) or ["H"])
        goal = min(goals, key=lambda cell: distance(ant.cell, cell))
        draw(line=[ant.cell, goal], color="orange" if ant.laden else "green")
        return min(ways, key=lambda move: distance(ways[move], goal) + random.random())
