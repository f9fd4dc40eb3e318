import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * How the empire plays: it builds wherever it may, and then marches on the enemy's towns.
 * It lives for one match, so it is the place for whatever you want to remember.
 */
final class Empire {
    // The protocol does not tell these, so they are the usual settings.
    private static final int TOWN_PRICE = 10;
    private static final int UNITS_PER_TOWN = 3;
    private static final Map<String, Object> PASS = Map.of("type", "pass");

    private final int id;
    private final Json soldier;
    private final Map<String, List<String>> roads = new HashMap<>();
    private final Deque<String> unmoved = new ArrayDeque<>();
    /** The node of each of its own units, by the unit's id. */
    private final Map<String, String> units = new LinkedHashMap<>();
    /** The owner of each town, by its node. */
    private final Map<String, Integer> towns = new LinkedHashMap<>();
    private int round;
    private int money;

    Empire(Json roundZero) {
        id = roundZero.get("yourid").number();
        soldier = roundZero.get("available_units").items().stream()
                .filter(type -> type.get("dependency").number() == 0).findFirst().orElseThrow();
    }

    /** A turn goes in order: moves, upgrades, towns, units, and then a pass. */
    Map<String, Object> command(Json state) {
        read(state);
        if (round != state.get("round_number").number()) {
            // The map comes only in round 1.
            for (Json edge : state.get("map").items()) {
                roads.computeIfAbsent(edge.get(0).text(), node -> new ArrayList<>())
                        .add(edge.get(1).text());
            }
            round = state.get("round_number").number();
            unmoved.clear();
            unmoved.addAll(units.keySet());
            System.out.printf("round %d: %d money, %d units%n", round, money, units.size());
        } else if (!state.get("last_command_status").text().equals("OK")) {
            System.out.println(state.get("last_command_status").text());
            return PASS;
        }
        return move().orElseGet(this::buy);
    }

    private void read(Json state) {
        units.clear();
        towns.clear();
        state.get("units").items().stream().filter(unit -> unit.get(3).number() == id)
                .forEach(unit -> units.put(unit.get(0).text(), unit.get(2).text()));
        state.get("towns").items().forEach(it -> towns.put(it.get(0).text(), it.get(1).number()));
        state.get("player_info").items().stream().filter(it -> it.get("playerid").number() == id)
                .forEach(player -> money = player.get("money").number());
    }

    private Optional<Map<String, Object>> move() {
        while (!unmoved.isEmpty()) {
            String unit = unmoved.removeLast();
            // A site needs only one unit.
            List<String> taken = new ArrayList<>(units.values());
            taken.remove(units.get(unit));
            List<String> way = way(units.get(unit), node -> towns.containsKey(node)
                    ? towns.get(node) != id : isSite(node) && !taken.contains(node));
            if (way.size() > 1) {
                boolean isAttack = towns.containsKey(way.get(way.size() - 1));
                draw(Map.of("line", way, "color", isAttack ? "red" : "green"));
                return Optional.of(Map.of(
                        "type", "move", "unitid", unit, "from", way.get(0), "to", way.get(1)));
            }
        }
        return Optional.empty();
    }

    private Map<String, Object> buy() {
        Optional<String> site = units.values().stream().filter(this::isSite).findFirst();
        if (site.isPresent()) {
            return money >= TOWN_PRICE ? Map.of("type", "buy_town", "nodeid", site.get()) : PASS;
        }
        List<String> own = towns.keySet().stream().filter(node -> towns.get(node) == id).toList();
        if (money < soldier.get("price").number() || units.size() >= UNITS_PER_TOWN * own.size()) {
            return PASS;
        }
        return Map.of("type", "buy_unit", "unittype", soldier.get("unitid").number(),
                "nodeid", own.get(units.size() % own.size()));
    }

    private boolean isSite(String node) {
        return !towns.containsKey(node) && roads.get(node).stream().noneMatch(towns::containsKey);
    }

    /** The nodes on the shortest way to the nearest goal, with both ends. */
    private List<String> way(String start, Predicate<String> isGoal) {
        Map<String, List<String>> ways = new HashMap<>(Map.of(start, List.of(start)));
        Deque<String> frontier = new ArrayDeque<>(List.of(start));
        while (!frontier.isEmpty()) {
            String node = frontier.remove();
            if (isGoal.test(node)) {
                return ways.get(node);
            }
            for (String next : roads.get(node)) {
                if (ways.putIfAbsent(next, new ArrayList<>(ways.get(node))) == null) {
                    ways.get(next).add(next);
                    frontier.add(next);
                }
            }
        }
        return List.of();
    }

    /** The viewer paints this on the board when the bot is chosen. */
    private static void draw(Map<String, Object> shape) {
        if (System.getenv("BOTYARD_SEED") != null) {
            System.out.println("@draw " + Json.write(shape));
        }
    }
}
