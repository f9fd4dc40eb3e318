"""How the empire plays: it builds wherever it may, and then marches on the enemy's towns."""

from __future__ import annotations

import json
import os
from typing import Any

Json = dict[str, Any]

# The protocol does not tell these, so they are the usual settings.
TOWN_PRICE = 10
UNITS_PER_TOWN = 3


def draw(**shape: object) -> None:
    """The viewer paints this on the board when the bot is chosen."""
    if "BOTYARD_SEED" in os.environ:
        print("@draw", json.dumps(shape))


class Empire:
    """Lives for one match, so it is the place for whatever you want to remember."""

    def __init__(self, round_0: Json) -> None:
        self.id: int = round_0["yourid"]
        self.soldier: Json = next(it for it in round_0["available_units"] if not it["dependency"])
        self.roads: dict[str, list[str]] = {}
        self.round = 0
        self.unmoved: list[str] = []

    def command(self, state: Json) -> Json:
        """A turn goes in order: moves, upgrades, towns, units, and then a pass."""
        # The map comes only in round 1.
        if not self.roads:
            for start, end in state["map"]:
                self.roads.setdefault(start, []).append(end)
        money = next(it["money"] for it in state["player_info"] if it["playerid"] == self.id)
        units = {unit: node for unit, _, node, owner in state["units"] if owner == self.id}
        towns = dict(state["towns"])
        if self.round != state["round_number"]:
            self.round, self.unmoved = state["round_number"], list(units)
            print(f"round {self.round}: {money} money, {len(units)} units")
        elif state["last_command_status"] != "OK":
            print(state["last_command_status"])
            return {"type": "pass"}
        return self.move(units, towns) or self.buy(money, units, towns) or {"type": "pass"}

    def move(self, units: dict[str, str], towns: dict[str, int]) -> Json | None:
        sites = {node for node in self.roads if self.is_site(node, towns)}
        targets = {node for node, owner in towns.items() if owner != self.id}
        while self.unmoved:
            unit = self.unmoved.pop()
            # A site needs only one unit.
            taken = {node for other, node in units.items() if other != unit}
            way = self.way(units[unit], (sites - taken) | targets)
            if len(way) > 1:
                draw(line=way, color="green" if way[-1] in sites else "red")
                return {"type": "move", "unitid": unit, "from": way[0], "to": way[1]}
        return None

    def buy(self, money: int, units: dict[str, str], towns: dict[str, int]) -> Json | None:
        site = next((node for node in units.values() if self.is_site(node, towns)), None)
        if site:
            return {"type": "buy_town", "nodeid": site} if money >= TOWN_PRICE else None
        own = [node for node, owner in towns.items() if owner == self.id]
        if money >= self.soldier["price"] and len(units) < UNITS_PER_TOWN * len(own):
            town = own[len(units) % len(own)]
            return {"type": "buy_unit", "unittype": self.soldier["unitid"], "nodeid": town}
        return None

    def is_site(self, node: str, towns: dict[str, int]) -> bool:
        return not any(near in towns for near in [node, *self.roads[node]])

    def way(self, start: str, goals: set[str]) -> list[str]:
        """The nodes on the shortest way to the nearest goal, with both ends."""
        ways, seen = [[start]], {start}
        for way in ways:
            if way[-1] in goals:
                return way
            ways += [[*way, node] for node in self.roads[way[-1]] if node not in seen]
            seen.update(self.roads[way[-1]])
        return []
