// How the hive plays. Its hill is at (0, 0); x grows east and y grows north.

#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "json.hpp"

struct Cell {
    int x = 0;
    int y = 0;
};

struct Step {
    const char* move;
    int dx;
    int dy;
};

constexpr Cell HOME = {0, 0};
constexpr std::array<Step, 8> STEPS = {{
    {"N", 0, 1},
    {"NE", 1, 1},
    {"E", 1, 0},
    {"SE", 1, -1},
    {"S", 0, -1},
    {"SW", -1, -1},
    {"W", -1, 0},
    {"NW", -1, 1},
}};

inline int distance(Cell a, Cell b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

struct Ant {
    Cell cell;
    bool laden = false;
    // The 5x5 cells around it: water, empty, food, home, hill, friend or foe.
    std::vector<std::string> area;

    Cell cell_ahead(Step step) const { return {cell.x + step.dx, cell.y + step.dy}; }
    const std::string& tile_ahead(Step step) const { return area.at(12 + step.dx - 5 * step.dy); }

    std::optional<Cell> nearest(const std::string& tile) const {
        std::optional<Cell> best;
        for (int i = 0; i < 25; i++) {
            const Cell seen = {cell.x + i % 5 - 2, cell.y + 2 - i / 5};
            const bool is_nearer = !best || distance(cell, seen) < distance(cell, *best);
            if (area.at(i) == tile && is_nearer) {
                best = seen;
            }
        }
        return best;
    }
};

// The viewer paints this on the board when the hive is chosen.
inline void draw(const Json& shape) {
    if (std::getenv("BOTYARD_SEED") != nullptr) {
        std::cout << "@draw " << shape.write() << '\n';
    }
}

inline Json point(Cell cell) { return Json::list({cell.x, cell.y}); }

// The same seed plays the same match.
inline unsigned long seed() {
    const char* given = std::getenv("BOTYARD_SEED");
    return given != nullptr ? std::stoul(given) : std::random_device()();
}

// Lives for one match, so it is the place for whatever you want to remember.
class Hive {
public:
    // One move for each ant, in the same order.
    std::vector<std::string> moves(const std::vector<Ant>& ants) {
        round++;
        std::cout << "round " << round << ": " << ants.size() << " ants\n";
        std::vector<std::string> chosen;
        chosen.reserve(ants.size());
        for (const Ant& ant : ants) {
            chosen.push_back(move(ant));
        }
        return chosen;
    }

private:
    int round = 0;
    std::mt19937 random = std::mt19937(seed());

    std::string move(const Ant& ant) {
        std::vector<Step> ways;
        for (const Step& step : STEPS) {
            if (ant.tile_ahead(step) != "water") {
                ways.push_back(step);
            }
        }
        if (ways.empty()) {
            return "H";
        }
        std::shuffle(ways.begin(), ways.end(), random);
        Step best = ways.front();
        const std::optional<Cell> goal = ant.laden ? HOME : ant.nearest("food");
        // A random step now and then gets an ant out from behind water.
        if (!goal || random() % 100 < 15) {
            return best.move;
        }
        const Json line = Json::list({point(ant.cell), point(*goal)});
        draw(Json::object({{"line", line}, {"color", ant.laden ? "orange" : "green"}}));
        for (const Step& way : ways) {
            if (distance(ant.cell_ahead(way), *goal) < distance(ant.cell_ahead(best), *goal)) {
                best = way;
            }
        }
        return best.move;
    }
};
