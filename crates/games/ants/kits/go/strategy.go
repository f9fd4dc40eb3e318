// How the hive plays. Its hill is at (0, 0); x grows east and y grows north.

package main

import (
	"fmt"
	"math"
	"math/rand"
	"os"
	"strconv"
	"time"
)

// Cell is a place on the map, counted from the hill.
type Cell struct{ X, Y int }

// Step is a move, and where it leads.
type Step struct {
	Move   string
	DX, DY int
}

var home = Cell{0, 0}

// Go walks through a map in random order. With a slice, the same seed plays the same match.
var steps = []Step{
	{"N", 0, 1},
	{"NE", 1, 1},
	{"E", 1, 0},
	{"SE", 1, -1},
	{"S", 0, -1},
	{"SW", -1, -1},
	{"W", -1, 0},
	{"NW", -1, 1},
}

// Ant is one of the hive's own ants.
type Ant struct {
	Cell  Cell
	Laden bool
	// The 5x5 cells around it: water, empty, food, home, hill, friend or foe.
	Area []string
}

func (ant Ant) cellAhead(step Step) Cell {
	return Cell{ant.Cell.X + step.DX, ant.Cell.Y + step.DY}
}

func (ant Ant) tileAhead(step Step) string {
	return ant.Area[12+step.DX-5*step.DY]
}

func (ant Ant) nearest(wanted string) (best Cell, isFound bool) {
	for i, tile := range ant.Area {
		seen := Cell{ant.Cell.X + i%5 - 2, ant.Cell.Y + 2 - i/5}
		isNearer := !isFound || distance(ant.Cell, seen) < distance(ant.Cell, best)
		if tile == wanted && isNearer {
			best = seen
			isFound = true
		}
	}
	return best, isFound
}

func distance(a, b Cell) int {
	dx := math.Abs(float64(a.X - b.X))
	dy := math.Abs(float64(a.Y - b.Y))
	return int(math.Max(dx, dy))
}

// Hive lives for one match, so it is the place for whatever you want to remember.
type Hive struct {
	round  int
	random *rand.Rand
}

// NewHive is called when a match starts.
func NewHive() *Hive {
	seed, err := strconv.ParseInt(os.Getenv("BOTYARD_SEED"), 10, 64)
	if err != nil {
		seed = time.Now().UnixNano()
	}
	return &Hive{random: rand.New(rand.NewSource(seed))}
}

// Moves gives one move for each ant, in the same order.
func (hive *Hive) Moves(ants []Ant) []string {
	hive.round++
	fmt.Printf("round %d: %d ants\n", hive.round, len(ants))
	moves := make([]string, len(ants))
	for i, ant := range ants {
		moves[i] = hive.move(ant)
	}
	return moves
}

func (hive *Hive) move(ant Ant) string {
	var ways []Step
	for _, i := range hive.random.Perm(len(steps)) {
		if ant.tileAhead(steps[i]) != "water" {
			ways = append(ways, steps[i])
		}
	}
	if len(ways) == 0 {
		return "H"
	}
	best := ways[0]
	goal, hasGoal := ant.nearest("food")
	color := "green"
	if ant.Laden {
		goal = home
		hasGoal = true
		color = "orange"
	}
	// A random step now and then gets an ant out from behind water.
	if !hasGoal || hive.random.Float64() < 0.15 {
		return best.Move
	}
	line := [][]int{{ant.Cell.X, ant.Cell.Y}, {goal.X, goal.Y}}
	draw(map[string]any{"line": line, "color": color})
	for _, way := range ways {
		if distance(ant.cellAhead(way), goal) < distance(ant.cellAhead(best), goal) {
			best = way
		}
	}
	return best.Move
}

// draw has the viewer paint a shape on the board when the hive is chosen.
func draw(shape map[string]any) {
	if os.Getenv("BOTYARD_SEED") != "" {
		fmt.Printf("@draw %s\n", toJSON(shape))
	}
}
