//! A running contest server, and a client for its API.

use std::net::TcpStream;

use ureq::http::{HeaderMap, Request};

use crate::harness::{
    CommandOutput, Json, LONG_WAIT, RunningCommand, TestDir, eventually, run_to_end, wait_for_some,
};

/// The `contest.toml` of a contest with short `ao-effect` matches.
pub const SHORT_MATCHES: &str = "[games.ao-effect]\nsettings = { wait = '2s', duration = '6s' }\n";

/// A line of `contest.toml` that closes the uploads and starts the final.
pub const PAST_DEADLINE: &str = "deadline = 2000-01-01T00:00:00Z";

/// The token of a visitor who has not signed in.
pub const PUBLIC: &str = "";

/// Adds a team to the contest in `data`, and gives its token.
pub fn add_team(dir: &TestDir, name: &str) -> String {
    dir.json(&format!("team add '{name}' --data data"))["token"].text().to_owned()
}

pub fn organiser_token(dir: &TestDir) -> String {
    dir.json("admin token --data data")["token"].text().to_owned()
}

/// A Lua bot that prints this text and moves once, for which the check gives a warning.
pub fn lua_printing(text: &str) -> String {
    let walk = "Send({ Target = Game, Action = 'PlayerMove', Direction = 'Left' })";
    format!("Handlers.add('Tick', function() print('{text}') {walk} end)")
}

/// What the server answered to one request.
#[derive(Debug)]
pub struct HttpReply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl HttpReply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// The body of a reply that must be a success.
    #[track_caller]
    pub fn page(&self) -> String {
        assert!(self.status < 300, "{} {}", self.status, self.text());
        self.text()
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        Json::parse(&self.page())
    }
}

/// Sends one request, where `line` is such as `GET /api/me`. Fails only if no whole reply comes.
pub fn try_send(
    url: &str,
    line: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<HttpReply, ureq::Error> {
    let (method, path) = line.split_once(' ').unwrap();
    let mut request = Request::builder().method(method).uri(format!("{url}{path}"));
    for &(name, value) in headers {
        request = request.header(name, value);
    }
    let config =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
    let agent = config.build().new_agent();
    let response = match method {
        "GET" | "DELETE" => agent.run(request.body(())?)?,
        _ => agent.run(request.body(body)?)?,
    };
    let (head, mut body) = response.into_parts();
    let bytes = body.read_to_vec()?;
    Ok(HttpReply { status: head.status.as_u16(), headers: head.headers, bytes })
}

/// `botyard serve` on the folder `data`. It is killed when this is dropped.
pub struct RunningContest {
    pub process: RunningCommand,
    pub url: String,
}

impl RunningContest {
    /// Starts a server with this text as its `contest.toml`.
    pub fn start(dir: &TestDir, config: &str) -> Self {
        dir.write("data/contest.toml", config);
        Self::start_with(dir, "", "")
    }

    /// Starts a server on the folder as it is. `setup` runs in the shell that becomes the server.
    pub fn start_with(dir: &TestDir, setup: &str, flags: &str) -> Self {
        let serve = format!("{} serve --data data --listen 0 --jobs 1 {flags}", dir.program());
        let in_shell = shell_words::join(["/bin/sh", "-c", &format!("{setup}\nexec {serve}")]);
        let mut process = dir.start(if setup.is_empty() { &serve } else { &in_shell });
        let url = format!("http://{}", process.address());
        Self { process, url }
    }

    /// Opens a plain connection to the server.
    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(LONG_WAIT)).unwrap();
        stream
    }

    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> HttpReply {
        try_send(&self.url, line, headers, body).unwrap()
    }

    /// Sends a request as the holder of `token`, or as the [`PUBLIC`].
    pub fn call(&self, line: &str, token: &str, body: impl AsRef<[u8]>) -> HttpReply {
        let bearer = format!("Bearer {token}");
        let mut headers = vec![("content-type", "application/json")];
        if token != PUBLIC {
            headers.push(("authorization", &bearer));
        }
        self.send(line, &headers, body.as_ref())
    }

    pub fn get(&self, path: &str, token: &str) -> HttpReply {
        self.call(&format!("GET {path}"), token, "")
    }

    #[track_caller]
    pub fn json(&self, path: &str, token: &str) -> Json {
        self.get(path, token).json()
    }

    /// Waits until a path has this status for the public.
    #[track_caller]
    pub fn wait_for_status(&self, path: &str, status: u16) {
        let what = format!("{path} has status {status}");
        eventually(&what, || self.get(path, PUBLIC).status == status);
    }

    pub fn upload_lua(&self, token: &str, code: &str) -> HttpReply {
        self.call("POST /api/games/ao-effect/uploads?file=bot.lua", token, code)
    }

    /// Uploads a Lua bot, and gives its version once that has been checked.
    #[track_caller]
    pub fn enter_lua(&self, token: &str, code: &str) -> Json {
        let uploaded = self.upload_lua(token, code).json();
        let path = format!("/api/versions/{}", uploaded["id"].count());
        wait_for_some("the version is checked", || {
            let version = self.json(&path, token);
            let is_checked = version["status"].text() != "checking";
            is_checked.then_some(version)
        })
    }

    /// Runs `botyard submit` against this server.
    pub fn submit(&self, dir: &TestDir, token: &str, arguments: &str) -> CommandOutput {
        let mut command =
            dir.command(&format!("{} submit {arguments} --server {}/", dir.program(), self.url));
        command.env("BOTYARD_TOKEN", token).env("NO_PROXY", "*");
        run_to_end(command)
    }

    /// A bot's row in the ladder of a game. The ladder is made in the background, so this waits.
    #[track_caller]
    pub fn ladder_row(&self, game: &str, name: &str) -> Json {
        wait_for_some(&format!("{name} is in the ladder"), || {
            let ladder = self.json(&format!("/api/ladders/{game}"), PUBLIC);
            ladder["standings"].items().iter().find(|row| row["name"] == name).cloned()
        })
    }

    #[track_caller]
    pub fn wait_until_rated(&self, game: &str, name: &str) {
        eventually("the bot is rated", || !self.ladder_row(game, name)["rating"].is_null());
        assert!(self.ladder_row(game, name)["rating"].number().is_finite());
    }

    /// Challenges a version, and gives the matches once they are played.
    #[track_caller]
    pub fn challenge(&self, token: &str, opponent: u64) -> Json {
        let body = format!(r#"{{"opponents":[{opponent}]}}"#);
        let begun = self.call("POST /api/challenges", token, body).json();
        let path = format!("/api/challenges/{}", begun["id"].count());
        eventually("the challenge is played", || self.json(&path, token)["unplayed"] == 0);
        self.json(&path, token)["matches"].clone()
    }
}
