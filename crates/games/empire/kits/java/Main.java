import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * The empire protocol: an HTTP server that answers each request with one command.
 * Your own ideas go into Empire.java. To play at a host: java -cp out Main HOST:PORT
 */
public final class Main {
    private static final String NAME = "my-bot";

    private final String host;
    private Empire empire;

    private Main(String host) {
        this.host = host;
    }

    public static void main(String[] args) throws IOException {
        // A host calls from another machine, and can be told any free port.
        boolean isAtHost = args.length > 0;
        String port = System.getenv().getOrDefault("BOTYARD_PORT", isAtHost ? "0" : "8000");
        HttpServer server = HttpServer.create(
                new InetSocketAddress(isAtHost ? "0.0.0.0" : "127.0.0.1", Integer.parseInt(port)),
                0);
        Main bot = new Main(isAtHost ? args[0] : null);
        server.createContext("/", bot::handle);
        server.start();
        System.out.println("listening on port " + server.getAddress().getPort());
        bot.join(server.getAddress().getPort());
    }

    private void handle(HttpExchange exchange) throws IOException {
        byte[] bytes = exchange.getRequestBody().readAllBytes();
        Json request = Json.read(new String(bytes, StandardCharsets.UTF_8));
        boolean isOver = "gameover".equals(request.value());
        int port = exchange.getLocalAddress().getPort();
        try (exchange) {
            byte[] body = Json.write(isOver ? Map.of() : answer(request))
                    .getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException | RuntimeException error) {
            // The server would swallow it.
            error.printStackTrace();
        }
        if (isOver) {
            join(port);
        }
    }

    private Map<String, Object> answer(Json request) {
        if (request.has("yourid")) {
            empire = new Empire(request);
            return Map.of("name", NAME);
        }
        return empire.command(request);
    }

    /** Asks the host for a seat in its next match. */
    private void join(int port) {
        if (host == null) {
            return;
        }
        try {
            URLConnection call = URI.create("http://" + host + "/join").toURL().openConnection();
            call.setDoOutput(true);
            String body = Json.write(Map.of("port", port, "name", NAME));
            call.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
            try (InputStream answer = call.getInputStream()) {
                System.out.println(new String(answer.readAllBytes(), StandardCharsets.UTF_8));
            }
        } catch (IOException error) {
            System.err.println("no host at " + host + ": " + error);
            Runtime.getRuntime().halt(1);
        }
    }
}
