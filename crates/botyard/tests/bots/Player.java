import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** An empire bot on com.sun.net.httpserver, whose first unit goes to and fro. */
final class Player {
    private Player() {}

    private static String answer(String request) {
        if (request.contains("yourid")) {
            return "{\"name\":\"java\"}";
        }
        if (request.contains("last_command_status")) {
            return "{\"type\":\"pass\"}";
        }
        boolean isHome = request.contains("[\"1_1_1\",1,\"A\",1]");
        return "{\"type\":\"move\",\"unitid\":\"1_1_1\",\"from\":\"%s\",\"to\":\"%s\"}"
                .formatted(isHome ? "A" : "B", isHome ? "B" : "A");
    }

    public static void main(String[] args) throws IOException {
        int port = Integer.parseInt(System.getenv("BOTYARD_PORT"));
        HttpServer server = HttpServer.create(new InetSocketAddress("localhost", port), 0);
        server.createContext("/", exchange -> {
            byte[] request = exchange.getRequestBody().readAllBytes();
            byte[] body = answer(new String(request, StandardCharsets.UTF_8))
                    .getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }
}
