// Just enough TCP for the game, over IPv4 or IPv6, as C++ has none of its own.

#pragma once

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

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
        int error = 0;
        // A name such as localhost can have several addresses, of which only one answers.
        for (const addrinfo* at = candidates.get(); at != nullptr; at = at->ai_next) {
            Socket connection(::socket(at->ai_family, SOCK_STREAM, 0));
            if (::connect(connection.descriptor, at->ai_addr, at->ai_addrlen) == 0) {
                return connection;
            }
            error = errno;
        }
        const std::string problem = "no host at " + address.host + ", port " + address.port;
        throw std::system_error(error, std::generic_category(), problem);
    }

    // Port "0" stands for any free port.
    static Socket listen(const Address& address) {
        const Candidates at = look_up(address);
        Socket server(checked(::socket(at->ai_family, SOCK_STREAM, 0), "cannot make a socket"));
        // Without this, the port stays taken for a minute after a match.
        const int yes = 1;
        ::setsockopt(server.descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        checked(::bind(server.descriptor, at->ai_addr, at->ai_addrlen), "cannot take the port");
        checked(::listen(server.descriptor, SOMAXCONN), "cannot listen");
        return server;
    }

    Socket(Socket&& other) noexcept
        : descriptor(std::exchange(other.descriptor, -1)), unread(std::move(other.unread)) {}

    ~Socket() {
        if (descriptor >= 0) {
            ::close(descriptor);
        }
    }

    Socket accept() const {
        return Socket(checked(::accept(descriptor, nullptr, nullptr), "cannot accept"));
    }

    Address own_address() const {
        sockaddr_storage storage{};
        auto* address = reinterpret_cast<sockaddr*>(&storage);
        socklen_t size = sizeof storage;
        checked(::getsockname(descriptor, address, &size), "cannot find the own address");
        std::array<char, NI_MAXHOST> host{};
        std::array<char, NI_MAXSERV> port{};
        const int flags = NI_NUMERICHOST | NI_NUMERICSERV;
        ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(), flags);
        return {host.data(), port.data()};
    }

    void write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = ::send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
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
    using Candidates = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

    int descriptor;
    // A message may arrive in pieces, which are gathered here.
    std::string unread;

    explicit Socket(int descriptor) : descriptor(descriptor) {}

    static Candidates look_up(const Address& address) {
        addrinfo wishes{};
        wishes.ai_socktype = SOCK_STREAM;
        addrinfo* found = nullptr;
        const int error = getaddrinfo(address.host.c_str(), address.port.c_str(), &wishes, &found);
        if (error != 0) {
            throw std::runtime_error("cannot find " + address.host + ": " + gai_strerror(error));
        }
        return {found, freeaddrinfo};
    }

    // The system's calls give a negative number when they fail.
    template <typename Number> static Number checked(Number result, const char* problem) {
        if (result < 0) {
            throw std::system_error(errno, std::generic_category(), problem);
        }
        return result;
    }

    void receive_more() {
        std::array<char, 4096> piece{};
        const ssize_t count = ::recv(descriptor, piece.data(), piece.size(), 0);
        if (checked(count, "cannot receive") == 0) {
            throw std::runtime_error("the other side hung up");
        }
        unread.append(piece.data(), count);
    }
};
