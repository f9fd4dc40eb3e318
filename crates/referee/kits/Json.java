import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Just enough JSON for the game, as Java has none of its own. Its numbers are whole. */
record Json(Object value) {
    static Json read(String text) {
        return new Reader(text).value();
    }

    /** Takes maps, lists, numbers and booleans. Anything else is written as its text. */
    static String write(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> write(entry.getKey()) + ":" + write(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        return value.toString().chars()
                .mapToObj(c -> c < ' ' || c == '"' || c == '\\'
                        ? String.format("\\u%04x", c) : String.valueOf((char) c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    boolean has(String key) {
        return value instanceof Map<?, ?> map && map.containsKey(key);
    }

    Json get(String key) {
        return has(key) ? (Json) ((Map<?, ?>) value).get(key) : new Json(null);
    }

    Json get(int index) {
        return items().get(index);
    }

    List<Json> items() {
        return value instanceof List<?> list
                ? list.stream().map(Json.class::cast).toList() : List.of();
    }

    String text() {
        return String.valueOf(value);
    }

    int number() {
        return Integer.parseInt(text());
    }

    private static final class Reader {
        private final String text;
        private int at;

        Reader(String text) {
            this.text = text;
        }

        /** Passes over spaces and separators, and then takes the mark if it comes next. */
        private boolean take(char mark) {
            while (" \t\r\n,:".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            boolean isNext = text.charAt(at) == mark;
            at += isNext ? 1 : 0;
            return isNext;
        }

        Json value() {
            if (take('{')) {
                Map<String, Json> fields = new HashMap<>();
                while (!take('}')) {
                    fields.put(value().text(), value());
                }
                return new Json(fields);
            }
            if (take('[')) {
                List<Json> items = new ArrayList<>();
                while (!take(']')) {
                    items.add(value());
                }
                return new Json(items);
            }
            return new Json(take('"') ? string() : word());
        }

        private String word() {
            int start = at++;
            while (at < text.length() && " \t\r\n,]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            return text.substring(start, at);
        }

        private String string() {
            StringBuilder string = new StringBuilder();
            for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
                string.append(c == '\\' ? escaped(text.charAt(at++)) : c);
            }
            return string.toString();
        }

        private char escaped(char kind) {
            if (kind == 'u') {
                at += 4;
                return (char) Integer.parseInt(text.substring(at - 4, at), 16);
            }
            int index = "bfnrt".indexOf(kind);
            return index < 0 ? kind : "\b\f\n\r\t".charAt(index);
        }
    }
}
