// The ants protocol: registers, and answers rounds until it is told to quit.
// Your own ideas go into strategy.go. To play at a host: go run . HOST:PORT
package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
)

const name = "my-bot"

// Header comes before the body of every message.
type Header struct {
	ByteOrder       string `json:"byteorder"`
	ContentType     string `json:"content-type"`
	ContentEncoding string `json:"content-encoding"`
	ContentLength   int    `json:"content-length"`
}

// Request is a round with its ants, or a quit with its reason.
type Request struct {
	Action string
	Reason string
	Ants   []struct {
		Xcoord, Ycoord, Food int
		Area                 []string
	}
}

func main() {
	log.SetFlags(0)
	port := environment("BOTYARD_PORT", "0")
	if len(os.Args) == 1 {
		play(register(environment("BOTYARD_DISCOVERY", "127.0.0.1:61111"), port))
		return
	}
	for {
		server := register(os.Args[1], port)
		// A host tells bots of one name apart by their ports, so the port stays the same.
		_, port, _ = net.SplitHostPort(server.Addr().String())
		play(server)
	}
}

// register gives the socket at which the referee will call.
func register(discovery, wantedPort string) net.Listener {
	connection, err := net.Dial("tcp", discovery)
	exitOn(err)
	defer connection.Close()
	// The address that reaches the discovery service is the one that it can call back.
	ip := connection.LocalAddr().(*net.TCPAddr).IP.String()
	server, err := net.Listen("tcp", net.JoinHostPort(ip, wantedPort))
	exitOn(err)
	port := server.Addr().(*net.TCPAddr).Port
	call := map[string]any{
		"action": "register",
		"type":   "hive",
		"ip":     ip,
		"port":   port,
		"name":   name,
	}
	send(connection, toJSON(call), "text/json")
	if string(receive(connection)) == "ERROR" {
		log.Fatal("the discovery service refused the registration")
	}
	return server
}

// play answers the requests of one match. Each comes on a connection of its own.
func play(server net.Listener) {
	defer server.Close()
	hive := NewHive()
	for {
		connection, err := server.Accept()
		exitOn(err)
		var request Request
		exitOn(json.Unmarshal(receive(connection), &request))
		if request.Action == "quit" {
			fmt.Println(request.Reason)
			send(connection, []byte("OK"), "text/plain")
			connection.Close()
			return
		}
		var ants []Ant
		for _, ant := range request.Ants {
			cell := Cell{ant.Xcoord, ant.Ycoord}
			ants = append(ants, Ant{Cell: cell, Laden: ant.Food > 0, Area: ant.Area})
		}
		send(connection, toJSON(hive.Moves(ants)), "text/plain")
		connection.Close()
	}
}

// send writes a message: the length of its header in two bytes, the header, and the body.
func send(connection net.Conn, body []byte, contentType string) {
	header := toJSON(Header{"little", contentType, "utf-8", len(body)})
	message := binary.BigEndian.AppendUint16(nil, uint16(len(header)))
	message = append(message, header...)
	message = append(message, body...)
	_, err := connection.Write(message)
	exitOn(err)
}

func receive(connection net.Conn) []byte {
	length := binary.BigEndian.Uint16(read(connection, 2))
	var header Header
	exitOn(json.Unmarshal(read(connection, int(length)), &header))
	return read(connection, header.ContentLength)
}

// read waits for all the bytes, as a message may arrive in pieces.
func read(connection net.Conn, count int) []byte {
	bytes := make([]byte, count)
	if _, err := io.ReadFull(connection, bytes); err != nil {
		log.Fatal("the other side hung up: ", err)
	}
	return bytes
}

func toJSON(value any) []byte {
	bytes, err := json.Marshal(value)
	exitOn(err)
	return bytes
}

func environment(variable, usual string) string {
	if value, isSet := os.LookupEnv(variable); isSet {
		return value
	}
	return usual
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
