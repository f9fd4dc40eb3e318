import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * The ants protocol: registers, and answers rounds until it is told to quit.
 * Your own ideas go into Hive.java. To play at a host: java -cp out Main HOST:PORT
 */
public final class Main {
    private static final String NAME = "my-bot";

    private Main() {}

    public static void main(String[] args) throws IOException {
        boolean isAtHost = args.length > 0;
        String usual = System.getenv().getOrDefault("BOTYARD_DISCOVERY", "127.0.0.1:61111");
        int port = Integer.parseInt(System.getenv().getOrDefault("BOTYARD_PORT", "0"));
        do {
            try (ServerSocket server = register(isAtHost ? args[0] : usual, port)) {
                // A host tells bots of one name apart by their ports, so the port stays the same.
                port = server.getLocalPort();
                play(server);
            }
        } while (isAtHost);
    }

    /** Gives the socket at which the referee will call. */
    private static ServerSocket register(String discovery, int port) throws IOException {
        URI address = URI.create("tcp://" + discovery);
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            // The address that reaches the discovery service is the one that it can call back.
            ServerSocket server = new ServerSocket(port, 0, socket.getLocalAddress());
            Map<String, Object> call = Map.of(
                    "action", "register", "type", "hive", "name", NAME,
                    "ip", socket.getLocalAddress().getHostAddress(), "port", server.getLocalPort());
            send(socket, Json.write(call), "text/json");
            if (receive(socket).equals("ERROR")) {
                throw new IOException("the discovery service refused the registration");
            }
            return server;
        }
    }

    /** Each request comes on a connection of its own. */
    private static void play(ServerSocket server) throws IOException {
        Hive hive = new Hive();
        while (true) {
            try (Socket socket = server.accept()) {
                Json request = Json.read(receive(socket));
                if (request.get("action").text().equals("quit")) {
                    System.out.println(request.get("reason").text());
                    send(socket, "OK", "text/plain");
                    return;
                }
                List<Hive.Ant> ants = request.get("ants").items().stream().map(Main::ant).toList();
                send(socket, Json.write(hive.moves(ants)), "text/plain");
            }
        }
    }

    private static Hive.Ant ant(Json ant) {
        Hive.Cell cell = new Hive.Cell(ant.get("xcoord").number(), ant.get("ycoord").number());
        List<String> area = ant.get("area").items().stream().map(Json::text).toList();
        return new Hive.Ant(cell, ant.get("food").number() > 0, area);
    }

    /** A message is the length of its header in two bytes, the header, and the body. */
    private static void send(Socket socket, String body, String contentType) throws IOException {
        byte[] content = body.getBytes(StandardCharsets.UTF_8);
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        out.writeUTF(Json.write(Map.of(
                "byteorder", "little", "content-type", contentType,
                "content-encoding", "utf-8", "content-length", content.length)));
        out.write(content);
        out.flush();
    }

    private static String receive(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        int length = Json.read(in.readUTF()).get("content-length").number();
        return new String(in.readNBytes(length), StandardCharsets.UTF_8);
    }
}
