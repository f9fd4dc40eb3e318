// The empire protocol: an HTTP server that answers each request with one command.
// Your own ideas go into strategy.go. To play at a host: go run . HOST:PORT
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
)

const name = "my-bot"

// Setup is the request of round 0. Add the fields that you need, here and below.
type Setup struct {
	YourID         int
	AvailableUnits []UnitType `json:"available_units"`
}

// UnitType is a kind of unit that can be bought.
type UnitType struct{ UnitID, Price, Dependency int }

// State is each request of a turn.
type State struct {
	Round             int                             `json:"round_number"`
	Players           []struct{ PlayerID, Money int } `json:"player_info"`
	LastCommandStatus string                          `json:"last_command_status"`
	Map               [][2]string
	Units             []Unit
	Towns             []Town
}

// Unit is any player's unit.
type Unit struct {
	ID, Node     string
	Type, Player int
}

// UnmarshalJSON reads a unit from its list of four values.
func (unit *Unit) UnmarshalJSON(list []byte) error {
	return json.Unmarshal(list, &[]any{&unit.ID, &unit.Type, &unit.Node, &unit.Player})
}

// Town is any player's town.
type Town struct {
	Node   string
	Player int
}

// UnmarshalJSON reads a town from its list of two values.
func (town *Town) UnmarshalJSON(list []byte) error {
	return json.Unmarshal(list, &[]any{&town.Node, &town.Player})
}

type bot struct {
	host string
	port int
	// Go serves requests side by side, and the next one can come while a late one still runs.
	lock   sync.Mutex
	empire *Empire
}

func main() {
	log.SetFlags(0)
	var me bot
	ip := "127.0.0.1"
	port := "8000"
	if len(os.Args) > 1 {
		// A host calls from another machine, over IPv4 or IPv6, and can be told any free port.
		me.host = os.Args[1]
		ip = ""
		port = "0"
	}
	if wanted, isSet := os.LookupEnv("BOTYARD_PORT"); isSet {
		port = wanted
	}
	server, err := net.Listen("tcp", net.JoinHostPort(ip, port))
	exitOn(err)
	me.port = server.Addr().(*net.TCPAddr).Port
	fmt.Println("listening on port", me.port)
	me.join()
	exitOn(http.Serve(server, &me))
}

// join asks the host for a seat in its next match.
func (me *bot) join() {
	if me.host == "" {
		return
	}
	// This client uses no proxy, as the host calls back the machine that called it.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	call := bytes.NewReader(toJSON(map[string]any{"port": me.port, "name": name}))
	response, err := client.Post("http://"+me.host+"/join", "application/json", call)
	if err != nil {
		log.Fatalf("no host at %s: %v", me.host, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	exitOn(err)
	fmt.Println(string(answer))
	if response.StatusCode != http.StatusOK {
		log.Fatal("the host refused the bot")
	}
}

func (me *bot) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	me.lock.Lock()
	defer me.lock.Unlock()
	body, err := io.ReadAll(request.Body)
	exitOn(err)
	if string(bytes.TrimSpace(body)) == `"gameover"` {
		send(response, struct{}{})
		me.join()
		return
	}
	var setup Setup
	exitOn(json.Unmarshal(body, &setup))
	if setup.YourID > 0 {
		me.empire = NewEmpire(setup)
		send(response, map[string]any{"name": name})
		return
	}
	var state State
	exitOn(json.Unmarshal(body, &state))
	send(response, me.empire.Command(state))
}

// send writes the whole answer at once, so that the referee need not wait for what comes next.
func send(response http.ResponseWriter, value any) {
	body := toJSON(value)
	response.Header().Set("Content-Length", strconv.Itoa(len(body)))
	// A referee that has stopped waiting just asks again, so an error here does no harm.
	_, _ = response.Write(body)
	response.(http.Flusher).Flush()
}

func toJSON(value any) []byte {
	text, err := json.Marshal(value)
	exitOn(err)
	return text
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
