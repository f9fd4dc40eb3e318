// The ants protocol: registers, and answers rounds until it is told to quit.
// Your own ideas go into strategy.hpp. To play at a host: ./bot HOST:PORT

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "json.hpp"
#include "socket.hpp"
#include "strategy.hpp"

const char* const NAME = "my-bot";

std::string environment(const char* name, const char* usual) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : usual;
}

// A message is the length of its header in two bytes, the header, and the body.
void send(const Socket& connection, const std::string& body, const std::string& content_type) {
    const Json fields = Json::object({
        {"byteorder", "little"},
        {"content-type", content_type},
        {"content-encoding", "utf-8"},
        {"content-length", static_cast<int>(body.size())},
    });
    const std::string header = fields.write();
    const std::string length = {char(header.size() / 256), char(header.size() % 256)};
    connection.write(length + header + body);
}

std::string receive(Socket& connection) {
    const unsigned char high = connection.read(1)[0];
    const unsigned char low = connection.read(1)[0];
    const Json header = Json::read(connection.read(256 * high + low));
    return connection.read(header["content-length"].number());
}

// Gives the socket at which the referee will call.
Socket register_at(const std::string& discovery, const std::string& port) {
    Socket connection = Socket::connect(Address::read(discovery));
    // The address that reaches the discovery service is the one that it can call back.
    const std::string ip = connection.own_address().host;
    Socket server = Socket::listen({ip, port});
    const Json call = Json::object({
        {"action", "register"},
        {"type", "hive"},
        {"ip", ip},
        {"port", std::stoi(server.own_address().port)},
        {"name", NAME},
    });
    send(connection, call.write(), "text/json");
    if (receive(connection) == "ERROR") {
        throw std::runtime_error("the discovery service refused the registration");
    }
    return server;
}

std::vector<Ant> read_ants(const Json& request) {
    std::vector<Ant> ants;
    for (const Json& fields : request["ants"].items()) {
        Ant ant;
        ant.cell = {fields["xcoord"].number(), fields["ycoord"].number()};
        ant.laden = fields["food"].number() > 0;
        for (const Json& tile : fields["area"].items()) {
            ant.area.push_back(tile.text());
        }
        ants.push_back(ant);
    }
    return ants;
}

// Each request comes on a connection of its own.
void play(const Socket& server) {
    Hive hive;
    while (true) {
        Socket connection = server.accept();
        const Json request = Json::read(receive(connection));
        if (request["action"].text() == "quit") {
            std::cout << request["reason"].text() << '\n';
            send(connection, "OK", "text/plain");
            return;
        }
        const std::vector<std::string> moves = hive.moves(read_ants(request));
        send(connection, Json::list(moves).write(), "text/plain");
    }
}

int main(int argc, char** argv) {
    // What is printed goes out at once, so that the log shows it in the right round.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    try {
        std::string port = environment("BOTYARD_PORT", "0");
        if (argc == 1) {
            play(register_at(environment("BOTYARD_DISCOVERY", "127.0.0.1:61111"), port));
            return 0;
        }
        while (true) {
            const Socket server = register_at(argv[1], port);
            // A host tells bots of one name apart by their ports, so the port stays the same.
            port = server.own_address().port;
            play(server);
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
