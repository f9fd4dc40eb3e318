// The empire protocol: an HTTP server that answers each request with one command.
// Your own ideas go into strategy.hpp. To play at a host: ./bot HOST:PORT

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>

#include "json.hpp"
#include "socket.hpp"
#include "strategy.hpp"

const char* const NAME = "my-bot";

void send(const Socket& connection, const std::string& start, const Json& value) {
    const std::string body = value.write();
    const std::string length = "Content-Length: " + std::to_string(body.size());
    connection.write(start + "\r\nConnection: close\r\n" + length + "\r\n\r\n" + body);
}

// A message is a head that ends with an empty line, and a body whose length the head tells.
std::string receive(Socket& connection) {
    std::string head = connection.read_through("\r\n\r\n");
    for (char& letter : head) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    const std::string field = "\ncontent-length:";
    const size_t start = head.find(field);
    if (start == std::string::npos) {
        return "";
    }
    return connection.read(std::stoul(head.substr(start + field.size())));
}

Socket listen_at(const std::string& ip, const std::string& usual_port) {
    const char* port = std::getenv("BOTYARD_PORT");
    Socket server = Socket::listen({ip, port != nullptr ? port : usual_port});
    std::cout << "listening on port " << server.own_address().port << '\n';
    return server;
}

// Asks the host for a seat in its next match, and gives the socket at which it will call.
Socket join(const std::string& host, const std::string& wanted_port) {
    Socket connection = Socket::connect(Address::read(host));
    // The address that reaches the host is the one that it can call back.
    Socket server = listen_at(connection.own_address().host, wanted_port);
    const int port = std::stoi(server.own_address().port);
    const Json call = Json::object({{"port", port}, {"name", NAME}});
    send(connection, "POST /join HTTP/1.1\r\nHost: " + host, call);
    const std::string answer = receive(connection);
    std::cout << answer << '\n';
    if (!Json::read(answer)["error"].text().empty()) {
        throw std::runtime_error("the host refused the bot");
    }
    return server;
}

// Answers the requests of one match.
void play(const Socket& server) {
    const std::string ok = "HTTP/1.1 200 OK";
    std::optional<Empire> empire;
    while (true) {
        Socket connection = server.accept();
        const Json request = Json::read(receive(connection));
        if (request.text() == "gameover") {
            send(connection, ok, Json::object({}));
            return;
        }
        if (request["yourid"].number() > 0) {
            empire.emplace(request);
            send(connection, ok, Json::object({{"name", NAME}}));
        } else {
            send(connection, ok, empire ? empire->command(request) : pass());
        }
    }
}

int main(int argc, char** argv) {
    // What is printed goes out at once, so that the log shows it in the right round.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    try {
        if (argc > 1) {
            // At first, any free port will do.
            std::string port = "0";
            while (true) {
                const Socket server = join(argv[1], port);
                // A host tells bots of one name apart by their ports, so the port stays the same.
                port = server.own_address().port;
                play(server);
            }
        }
        const Socket server = listen_at("127.0.0.1", "8000");
        while (true) {
            play(server);
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
