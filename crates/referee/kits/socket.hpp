// Just enough TCP for the game, over IPv4 or IPv6, as C++ has none of its own.

#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "system.hpp"

// An IP address or a machine's name, and a port.
struct Address {
    std::string host;
    std::string port;

    // Reads HOST:PORT. An IPv6 host is written in brackets, as in [::1]:61111.
    static Address read(const std::string& text) {
        const size_t colon = text.rfind(':');
        if (colon == std::string::npos) {
            throw std::runtime_error("expected HOST:PORT, not " + text);
        }
        const std::string host = text[0] == '[' ? text.substr(1, colon - 2) : text.substr(0, colon);
        return {host, text.substr(colon + 1)};
    }
};

// A connection, or a server that accepts them. It closes itself, and throws when a call fails.
class Socket {
public:
    static Socket connect(const Address& address) {
        const Candidates candidates = look_up(address);
        std::error_code error;
        // A name such as localhost can have several addresses, of which only one answers.
        for (const addrinfo* at = candidates.get(); at != nullptr; at = at->ai_next) {
            Socket connection(SYSTEM(socket)(at->ai_family, SOCK_STREAM, 0));
            if (SYSTEM(connect)(connection.descriptor, at->ai_addr, at->ai_addrlen) == 0) {
                return connection;
            }
            error = last_error();
        }
        const std::string problem = "no host at " + address.host + ", port " + address.port;
        throw std::system_error(error, problem);
    }

    // Port "0" stands for any free port.
    static Socket listen(const Address& address) {
        const Candidates at = look_up(address);
        const Descriptor made = SYSTEM(socket)(at->ai_family, SOCK_STREAM, 0);
        Socket server(checked(made, "cannot make a socket"));
        free_port_at_once(made);
        checked(SYSTEM(bind)(made, at->ai_addr, at->ai_addrlen), "cannot take the port");
        checked(SYSTEM(listen)(made, SOMAXCONN), "cannot listen");
        return server;
    }

    Socket(Socket&& other) noexcept
        : descriptor(std::exchange(other.descriptor, NO_SOCKET)), unread(std::move(other.unread)) {}

    ~Socket() {
        if (descriptor != NO_SOCKET) {
            close_socket(descriptor);
        }
    }

    Socket accept() const {
        return Socket(checked(SYSTEM(accept)(descriptor, nullptr, nullptr), "cannot accept"));
    }

    Address own_address() const {
        sockaddr_storage storage{};
        auto* address = reinterpret_cast<sockaddr*>(&storage);
        socklen_t size = sizeof storage;
        checked(SYSTEM(getsockname)(descriptor, address, &size), "cannot find the own address");
        std::array<char, NI_MAXHOST> host{};
        std::array<char, NI_MAXSERV> port{};
        const int flags = NI_NUMERICHOST | NI_NUMERICSERV;
        SYSTEM(getnameinfo)(address, size, host.data(), NI_MAXHOST, port.data(), NI_MAXSERV, flags);
        return {host.data(), port.data()};
    }

    void write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const auto count = SYSTEM(send)(descriptor, bytes.data(), bytes.size(), 0);
            bytes.remove_prefix(checked(count, "cannot send"));
        }
    }

    std::string read(size_t count) {
        while (unread.size() < count) {
            receive_more();
        }
        std::string bytes = unread.substr(0, count);
        unread.erase(0, count);
        return bytes;
    }

    // Reads up to the mark, and the mark too.
    std::string read_through(const std::string& mark) {
        while (unread.find(mark) == std::string::npos) {
            receive_more();
        }
        return read(unread.find(mark) + mark.size());
    }

private:
    using Candidates = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

    Descriptor descriptor;
    // A message may arrive in pieces, which are gathered here.
    std::string unread;

    explicit Socket(Descriptor descriptor) : descriptor(descriptor) {}

    static Candidates look_up(const Address& address) {
        prepare_sockets();
        addrinfo wishes{};
        wishes.ai_socktype = SOCK_STREAM;
        addrinfo* found = nullptr;
        const char* host = address.host.c_str();
        const int error = SYSTEM(getaddrinfo)(host, address.port.c_str(), &wishes, &found);
        if (error != 0) {
            throw std::runtime_error("cannot find " + address.host + ": " + look_up_problem(error));
        }
        return {found, SYSTEM(freeaddrinfo)};
    }

    // The system's calls give -1 when they fail.
    template <typename Number> static Number checked(Number result, const char* problem) {
        if (result == static_cast<Number>(-1)) {
            throw std::system_error(last_error(), problem);
        }
        return result;
    }

    void receive_more() {
        std::array<char, 4096> piece{};
        const auto count = SYSTEM(recv)(descriptor, piece.data(), piece.size(), 0);
        if (checked(count, "cannot receive") == 0) {
            throw std::runtime_error("the other side hung up");
        }
        unread.append(piece.data(), count);
    }
};
