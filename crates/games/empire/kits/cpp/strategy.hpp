// How the empire plays: it builds wherever it may, and then marches on the enemy's towns.

#pragma once

#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "json.hpp"

// The protocol does not tell these, so they are the usual settings.
constexpr int TOWN_PRICE = 10;
constexpr size_t UNITS_PER_TOWN = 3;

using Node = std::string;
using Way = std::vector<Node>;

struct Unit {
    std::string id;
    Node node;
};

inline Json pass() { return Json::object({{"type", "pass"}}); }

// The viewer paints this on the board when the bot is chosen.
inline void draw(const Json& shape) {
    if (std::getenv("BOTYARD_SEED") != nullptr) {
        std::cout << "@draw " << shape.write() << '\n';
    }
}

// Lives for one match, so it is the place for whatever you want to remember.
class Empire {
public:
    explicit Empire(const Json& round_0) : id(round_0["yourid"].number()) {
        for (const Json& type : round_0["available_units"].items()) {
            if (type["dependency"].number() == 0) {
                soldier_type = type["unitid"].number();
                soldier_price = type["price"].number();
                break;
            }
        }
    }

    // A turn goes in order: moves, upgrades, towns, units, and then a pass.
    Json command(const Json& state) {
        read(state);
        if (round != state["round_number"].number()) {
            // The map comes only in round 1.
            for (const Json& edge : state["map"].items()) {
                roads[edge[0].text()].push_back(edge[1].text());
            }
            round = state["round_number"].number();
            unmoved = units;
            std::cout << "round " << round << ": " << money << " money, ";
            std::cout << units.size() << " units\n";
        } else if (state["last_command_status"].text() != "OK") {
            std::cout << state["last_command_status"].text() << '\n';
            return pass();
        }
        const std::optional<Json> march = move();
        return march ? *march : buy();
    }

private:
    int id;
    int soldier_type = 0;
    int soldier_price = 0;
    std::map<Node, std::vector<Node>> roads;
    int round = 0;
    int money = 0;
    // Its own units, and those of them that have not moved in this turn.
    std::vector<Unit> units;
    std::vector<Unit> unmoved;
    // The owner of each town, by its node.
    std::map<Node, int> towns;
    std::vector<Node> own_towns;

    void read(const Json& state) {
        for (const Json& player : state["player_info"].items()) {
            if (player["playerid"].number() == id) {
                money = player["money"].number();
            }
        }
        units.clear();
        // A unit is [id, type, node, player].
        for (const Json& unit : state["units"].items()) {
            if (unit[3].number() == id) {
                units.push_back({unit[0].text(), unit[2].text()});
            }
        }
        towns.clear();
        own_towns.clear();
        // A town is [node, player].
        for (const Json& town : state["towns"].items()) {
            towns[town[0].text()] = town[1].number();
            if (town[1].number() == id) {
                own_towns.push_back(town[0].text());
            }
        }
    }

    std::optional<Json> move() {
        while (!unmoved.empty()) {
            const Unit unit = unmoved.back();
            unmoved.pop_back();
            const Way way = way_to_goal(unit);
            if (way.size() > 1) {
                const char* color = has_town(way.back()) ? "red" : "green";
                draw(Json::object({{"line", Json::list(way)}, {"color", color}}));
                return Json::object({
                    {"type", "move"},
                    {"unitid", unit.id},
                    {"from", way[0]},
                    {"to", way[1]},
                });
            }
        }
        return std::nullopt;
    }

    Json buy() const {
        for (const Unit& unit : units) {
            if (is_site(unit.node)) {
                const Json buy_town = Json::object({{"type", "buy_town"}, {"nodeid", unit.node}});
                return money >= TOWN_PRICE ? buy_town : pass();
            }
        }
        if (money < soldier_price || units.size() >= UNITS_PER_TOWN * own_towns.size()) {
            return pass();
        }
        const Node& town = own_towns[units.size() % own_towns.size()];
        return Json::object({{"type", "buy_unit"}, {"unittype", soldier_type}, {"nodeid", town}});
    }

    bool has_town(const Node& node) const { return towns.count(node) > 0; }

    bool is_site(const Node& node) const {
        for (const Node& neighbour : roads.at(node)) {
            if (has_town(neighbour)) {
                return false;
            }
        }
        return !has_town(node);
    }

    bool is_goal(const Node& node, const Unit& unit) const {
        if (has_town(node)) {
            return towns.at(node) != id;
        }
        // A site needs only one unit.
        for (const Unit& other : units) {
            if (other.node == node && other.id != unit.id) {
                return false;
            }
        }
        return is_site(node);
    }

    // The nodes on the shortest way to the unit's nearest goal, with both ends.
    Way way_to_goal(const Unit& unit) const {
        std::deque<Way> ways = {Way{unit.node}};
        std::set<Node> seen = {unit.node};
        while (!ways.empty()) {
            Way way = ways.front();
            ways.pop_front();
            if (is_goal(way.back(), unit)) {
                return way;
            }
            for (const Node& next : roads.at(way.back())) {
                if (seen.count(next) == 0) {
                    seen.insert(next);
                    ways.push_back(way);
                    ways.back().push_back(next);
                }
            }
        }
        return {};
    }
};
