import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * How the hive plays. Its hill is at (0, 0); x grows east and y grows north.
 * It lives for one match, so it is the place for whatever you want to remember.
 */
final class Hive {
    private static final Cell HOME = new Cell(0, 0);
    private static final String SEED = System.getenv("BOTYARD_SEED");

    private final Random random = SEED == null ? new Random() : new Random(Long.parseLong(SEED));
    private int round;

    enum Move {
        N(0, 1), NE(1, 1), E(1, 0), SE(1, -1), S(0, -1), SW(-1, -1), W(-1, 0), NW(-1, 1), H(0, 0);

        private final int dx;
        private final int dy;

        Move(int dx, int dy) {
            this.dx = dx;
            this.dy = dy;
        }
    }

    record Cell(int x, int y) {
        Cell after(Move move) {
            return new Cell(x + move.dx, y + move.dy);
        }

        int distance(Cell other) {
            return Math.max(Math.abs(x - other.x), Math.abs(y - other.y));
        }
    }

    /** The area is the 5x5 cells around it: water, empty, food, home, hill, friend or foe. */
    record Ant(Cell cell, boolean laden, List<String> area) {
        String tileAhead(Move move) {
            return area.get(12 + move.dx - 5 * move.dy);
        }

        Optional<Cell> nearest(String tile) {
            return IntStream.range(0, 25)
                    .filter(i -> area.get(i).equals(tile))
                    .mapToObj(i -> new Cell(cell.x + i % 5 - 2, cell.y + 2 - i / 5))
                    .min(Comparator.comparingInt(cell::distance));
        }
    }

    /** One move for each ant, in the same order. */
    List<Move> moves(List<Ant> ants) {
        System.out.println("round " + ++round + ": " + ants.size() + " ants");
        return ants.stream().map(this::move).toList();
    }

    private Move move(Ant ant) {
        List<Move> ways = new ArrayList<>(List.of(Move.values()));
        ways.removeIf(move -> ant.tileAhead(move).equals("water"));
        Collections.shuffle(ways, random);
        Cell goal = ant.laden ? HOME : ant.nearest("food").orElse(null);
        // A random step now and then gets an ant out from behind water.
        if (goal == null || random.nextDouble() < 0.15) {
            return ways.get(0);
        }
        var line = List.of(List.of(ant.cell.x, ant.cell.y), List.of(goal.x, goal.y));
        draw(Map.of("line", line, "color", ant.laden ? "orange" : "green"));
        return Collections.min(ways, Comparator.comparing(it -> ant.cell.after(it).distance(goal)));
    }

    /** The viewer paints this on the board when the hive is chosen. */
    private static void draw(Map<String, Object> shape) {
        if (SEED != null) {
            System.out.println("@draw " + Json.write(shape));
        }
    }
}
