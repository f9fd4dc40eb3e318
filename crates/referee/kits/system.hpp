// What differs between the sockets of Windows and those of Linux and macOS.
// SYSTEM(name) stands for the system's function of that name.

#pragma once

#include <string>
#include <system_error>

#ifdef _WIN32

// Without these, the headers of Windows take words such as max, ERROR and near for themselves.
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define NOGDI
#define WIN32_LEAN_AND_MEAN
#include <winsock2.h>
#include <ws2tcpip.h>
#undef far
#undef near

// The library is loaded here and not linked, so that one command builds the bot on every system.
inline void* winsock_function(const char* name) {
    static const HMODULE library = LoadLibraryA("ws2_32.dll");
    return reinterpret_cast<void*>(GetProcAddress(library, name));
}

#define SYSTEM(name) reinterpret_cast<decltype(&::name)>(winsock_function(#name))

using Descriptor = SOCKET;
const Descriptor NO_SOCKET = INVALID_SOCKET;

inline void prepare_sockets() {
    WSADATA details;
    SYSTEM(WSAStartup)(MAKEWORD(2, 2), &details);
}

// Windows frees a port as soon as its server has closed.
inline void free_port_at_once(Descriptor) {}

inline void close_socket(Descriptor descriptor) { SYSTEM(closesocket)(descriptor); }

inline std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

inline std::string look_up_problem(int error) { return std::system_category().message(error); }

#else

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#define SYSTEM(name) ::name

using Descriptor = int;
const Descriptor NO_SOCKET = -1;

// Without this, sending to someone who has hung up ends the program with no message.
inline void prepare_sockets() { std::signal(SIGPIPE, SIG_IGN); }

// Without this, the port stays taken for a minute after a match.
inline void free_port_at_once(Descriptor server) {
    const int yes = 1;
    ::setsockopt(server, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

inline void close_socket(Descriptor descriptor) { ::close(descriptor); }

inline std::error_code last_error() { return {errno, std::generic_category()}; }

inline std::string look_up_problem(int error) { return gai_strerror(error); }

#endif
