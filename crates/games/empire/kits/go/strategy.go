// How the empire plays: it builds wherever it may, and then marches on the enemy's towns.

package main

import (
	"fmt"
	"os"
)

// The protocol does not tell these, so they are the usual settings.
const (
	townPrice    = 10
	unitsPerTown = 3
)

// Command is an answer to the referee, by its JSON fields.
type Command map[string]any

var pass = Command{"type": "pass"}

// Empire lives for one match, so it is the place for whatever you want to remember.
// Go walks through a map in random order, so loop over slices to play the same match again.
type Empire struct {
	id      int
	soldier UnitType
	roads   map[string][]string
	round   int
	money   int
	// Its own units, and those of them that have not moved in this turn.
	units   []Unit
	unmoved []Unit
	// The owner of each town, by its node.
	towns    map[string]int
	ownTowns []string
}

// NewEmpire is called when a match starts.
func NewEmpire(setup Setup) *Empire {
	empire := &Empire{id: setup.YourID, roads: map[string][]string{}}
	for _, unitType := range setup.AvailableUnits {
		if unitType.Dependency == 0 {
			empire.soldier = unitType
			break
		}
	}
	return empire
}

// Command gives the next command. A turn goes in order: moves, upgrades, towns, units, a pass.
func (empire *Empire) Command(state State) Command {
	empire.read(state)
	if empire.round != state.Round {
		// The map comes only in round 1.
		for _, edge := range state.Map {
			empire.roads[edge[0]] = append(empire.roads[edge[0]], edge[1])
		}
		empire.round = state.Round
		empire.unmoved = empire.units
		fmt.Printf("round %d: %d money, %d units\n", state.Round, empire.money, len(empire.units))
	} else if state.LastCommandStatus != "OK" {
		fmt.Println(state.LastCommandStatus)
		return pass
	}
	if move := empire.move(); move != nil {
		return move
	}
	return empire.buy()
}

func (empire *Empire) read(state State) {
	for _, player := range state.Players {
		if player.PlayerID == empire.id {
			empire.money = player.Money
		}
	}
	empire.units = nil
	for _, unit := range state.Units {
		if unit.Player == empire.id {
			empire.units = append(empire.units, unit)
		}
	}
	empire.towns = map[string]int{}
	empire.ownTowns = nil
	for _, town := range state.Towns {
		empire.towns[town.Node] = town.Player
		if town.Player == empire.id {
			empire.ownTowns = append(empire.ownTowns, town.Node)
		}
	}
}

// move gives nil when no unit is left to move.
func (empire *Empire) move() Command {
	for len(empire.unmoved) > 0 {
		last := len(empire.unmoved) - 1
		unit := empire.unmoved[last]
		empire.unmoved = empire.unmoved[:last]
		way := empire.wayToGoal(unit)
		if len(way) > 1 {
			color := "green"
			if empire.hasTown(way[len(way)-1]) {
				color = "red"
			}
			draw(map[string]any{"line": way, "color": color})
			return Command{"type": "move", "unitid": unit.ID, "from": way[0], "to": way[1]}
		}
	}
	return nil
}

func (empire *Empire) buy() Command {
	for _, unit := range empire.units {
		if empire.isSite(unit.Node) {
			if empire.money < townPrice {
				return pass
			}
			return Command{"type": "buy_town", "nodeid": unit.Node}
		}
	}
	isFull := len(empire.units) >= unitsPerTown*len(empire.ownTowns)
	if isFull || empire.money < empire.soldier.Price {
		return pass
	}
	town := empire.ownTowns[len(empire.units)%len(empire.ownTowns)]
	return Command{"type": "buy_unit", "unittype": empire.soldier.UnitID, "nodeid": town}
}

func (empire *Empire) hasTown(node string) bool {
	_, isTown := empire.towns[node]
	return isTown
}

func (empire *Empire) isSite(node string) bool {
	for _, neighbour := range empire.roads[node] {
		if empire.hasTown(neighbour) {
			return false
		}
	}
	return !empire.hasTown(node)
}

func (empire *Empire) isGoal(node string, unit Unit) bool {
	if empire.hasTown(node) {
		return empire.towns[node] != empire.id
	}
	// A site needs only one unit.
	for _, other := range empire.units {
		if other.Node == node && other.ID != unit.ID {
			return false
		}
	}
	return empire.isSite(node)
}

// wayToGoal gives the nodes on the shortest way to the unit's nearest goal, with both ends.
func (empire *Empire) wayToGoal(unit Unit) []string {
	ways := [][]string{{unit.Node}}
	seen := map[string]bool{unit.Node: true}
	for len(ways) > 0 {
		way := ways[0]
		ways = ways[1:]
		end := way[len(way)-1]
		if empire.isGoal(end, unit) {
			return way
		}
		for _, next := range empire.roads[end] {
			if !seen[next] {
				seen[next] = true
				// Without a copy, two ways could share their memory and overwrite each other.
				copied := append([]string{}, way...)
				ways = append(ways, append(copied, next))
			}
		}
	}
	return nil
}

// draw has the viewer paint a shape on the board when the bot is chosen.
func draw(shape map[string]any) {
	if os.Getenv("BOTYARD_SEED") != "" {
		fmt.Printf("@draw %s\n", toJSON(shape))
	}
}
