//! `botyard serve`, and the commands that go with it. Lua bots need no sandbox, so most tests use them.

mod access;
mod durability;
mod play;
mod uploads;

use botyard_bots::archive::{Archive, Entry};
use serde_json::Value;
use ureq::http::Request;

use crate::yard::{BOTYARD, Outcome, Running, Yard, eventually};

const BRIEF: &str = "[games.ao-effect]\nsettings = { wait = '2s', duration = '6s' }\n";

struct Contest {
    server: Running,
    url: String,
}

#[derive(Debug)]
struct Reply {
    status: u16,
    headers: ureq::http::HeaderMap,
    bytes: Vec<u8>,
}

impl Reply {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.text());
        serde_json::from_slice(&self.bytes).unwrap()
    }
}

fn add_team(yard: &Yard, name: &str) -> String {
    yard.json(&format!("team add '{name}' --data data"))["token"].as_str().unwrap().to_owned()
}

/// It only prints its secret, for which the check gives a warning.
fn lua(secret: &str) -> String {
    format!("Handlers.add('Tick', function() print('{secret}') end)")
}

fn zip(files: Vec<(&str, Entry)>) -> Vec<u8> {
    Archive(files.into_iter().map(|(path, entry)| (path.to_owned(), entry)).collect()).to_zip()
}

impl Contest {
    fn start(yard: &Yard, config: &str) -> Self {
        yard.write("data/contest.toml", config);
        Self::start_as(yard, "", "")
    }

    /// `shell` runs first, in the shell that becomes the server.
    fn start_as(yard: &Yard, shell: &str, flags: &str) -> Self {
        let mut command = yard.command("/bin/sh -c");
        command.arg(format!(
            "{shell}\nexec '{BOTYARD}' serve --data data --listen 0 --jobs 1 {flags}"
        ));
        let mut server = Running::new(command);
        let url = format!("http://{}", server.address());
        server.keep_reading();
        Self { server, url }
    }

    fn try_send(
        url: &str,
        line: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let (method, path) = line.split_once(' ').unwrap();
        let config =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
        let request = Request::builder().method(method).uri(format!("{url}{path}"));
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let agent = config.build().new_agent();
        let (head, mut body) = match method {
            "GET" | "DELETE" => agent.run(request.body(())?)?.into_parts(),
            _ => agent.run(request.body(body)?)?.into_parts(),
        };
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            bytes: body.read_to_vec()?,
        })
    }

    fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        Self::try_send(&self.url, line, headers, body).unwrap()
    }

    /// An empty token is the public's.
    fn call(&self, line: &str, token: &str, body: impl AsRef<[u8]>) -> Reply {
        let bearer = format!("Bearer {token}");
        let headers = [("content-type", "application/json"), ("authorization", &bearer)];
        self.send(line, &headers[..1 + usize::from(!token.is_empty())], body.as_ref())
    }

    #[track_caller]
    fn get(&self, path: &str, token: &str) -> Value {
        self.call(&format!("GET {path}"), token, "").json()
    }

    fn upload_lua(&self, token: &str, code: &str) -> Reply {
        self.call("POST /api/games/ao-effect/uploads?file=bot.lua", token, code)
    }

    /// Gives the version once it has been checked.
    #[track_caller]
    fn checked(&self, token: &str, entered: &Reply) -> Value {
        let path = format!("/api/versions/{}", entered.json()["id"]);
        eventually("it is checked", || self.get(&path, token)["status"] != "checking");
        self.get(&path, token)
    }

    fn submit(&self, yard: &Yard, token: &str, arguments: &str) -> Outcome {
        let mut command =
            yard.command(&format!("botyard submit {arguments} --server {}/", self.url));
        command.env("BOTYARD_TOKEN", token).env("NO_PROXY", "*");
        Running::new(command).finish()
    }

    fn row(&self, game: &str, name: &str) -> Value {
        let ladder = self.get(&format!("/api/ladders/{game}"), "");
        ladder["standings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == name)
            .cloned()
            .unwrap_or_default()
    }

    /// Gives its matches.
    fn challenge(&self, token: &str, opponent: &Value) -> Vec<Value> {
        let begun =
            self.call("POST /api/challenges", token, format!(r#"{{"opponents":[{opponent}]}}"#));
        let path = format!("/api/challenges/{}", begun.json()["id"]);
        eventually("it is played", || self.get(&path, token)["unplayed"] == 0);
        self.get(&path, token)["matches"].as_array().unwrap().clone()
    }
}
