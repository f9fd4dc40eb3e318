//! The discovery service, with which hives register.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use botyard_core::text::excerpt;
use botyard_link::NoReply;
use botyard_referee::{AddressTaken, Callers, Lobby, Registration, accept_each_noting_errors};
use futures_util::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::dialect::{Dialect, WireMessage, read_message};
use super::endpoint::HiveEndpoint;

pub const USUAL_PORT: u16 = botyard_link::sandbox::DISCOVERY_PORT;
const MAX_REQUEST_BYTES: u64 = 16 << 10;
const PATIENCE: Duration = Duration::from_secs(10);

/// What a hive sends to the discovery service. The answer is `OK` or `ERROR`, without quotes.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Registration")]
pub struct RegisterCall {
    #[schemars(extend("const" = "register"))]
    action: &'static str,
    #[schemars(extend("const" = "hive"))]
    r#type: &'static str,
    /// The address of the machine that registers.
    ip: String,
    port: u16,
    name: Option<String>,
}

impl RegisterCall {
    pub fn new(address: SocketAddr, name: &str) -> Self {
        let ip = address.ip().to_string();
        let port = address.port();
        Self { action: "register", r#type: "hive", ip, port, name: Some(name.to_owned()) }
    }
}

/// A message to the discovery service that was understood.
#[derive(Debug, PartialEq, Eq)]
enum DiscoveryCall {
    Register { port: u16, name: Option<String> },
    Heartbeat,
    Query { for_hives: bool },
}

/// Passes the callers' registrations to the lobby.
pub fn serve(callers: Callers, lobby: &dyn Lobby) -> LocalBoxFuture<'_, Infallible> {
    let serve_one = async move |stream, from| {
        if tokio::time::timeout(PATIENCE, serve_caller(stream, from, lobby)).await.is_err() {
            lobby.refuse(from, &format!("no whole message came within {}s", PATIENCE.as_secs()));
        }
    };
    let note_error = |error| lobby.note_accept_error(error);
    Box::pin(async move { accept_each_noting_errors(&callers, serve_one, note_error).await })
}

async fn serve_caller(mut stream: TcpStream, from: IpAddr, lobby: &dyn Lobby) {
    let refuse = |dialect: Dialect, reason: &str, message: &[u8]| {
        lobby.refuse_message(from, reason, message);
        dialect.reply("ERROR")
    };
    let mut limited = (&mut stream).take(MAX_REQUEST_BYTES);
    let reply = match read_message(&mut limited).await {
        Ok(WireMessage { dialect, body }) => match parse_call(&body, from) {
            Ok(DiscoveryCall::Register { .. }) if !lobby.is_open() => {
                refuse(dialect, "there is no seat", &body)
            }
            Ok(call) => answer(call, dialect, from, lobby)
                .unwrap_or_else(|taken| refuse(dialect, &taken.to_string(), &body)),
            Err(reason) => refuse(dialect, &reason, &body),
        },
        // Someone has only looked whether the port is open.
        Err(NoReply::Closed) => return,
        Err(broken) => {
            let bytes = broken.bytes().unwrap_or_default();
            let too_long = format!("the message is over the limit of {MAX_REQUEST_BYTES} bytes");
            let reason = if limited.limit() == 0 { too_long } else { broken.to_string() };
            refuse(Dialect::of(bytes), &reason, bytes)
        }
    };
    // A caller that has left needs no answer.
    let _ = stream.write_all(&reply).await;
}

fn answer(
    call: DiscoveryCall,
    dialect: Dialect,
    from: IpAddr,
    lobby: &dyn Lobby,
) -> Result<Vec<u8>, AddressTaken> {
    Ok(match call {
        DiscoveryCall::Register { port, name } => {
            let address = SocketAddr::new(from, port);
            let transport = Box::new(HiveEndpoint::new(lobby.network(), address, dialect));
            // The answer has no room for a notice, so a hive gets that with its `quit`.
            lobby.join(Registration { address, path: None, name, transport })?;
            dialect.reply("OK")
        }
        DiscoveryCall::Heartbeat => dialect.reply("OK"),
        DiscoveryCall::Query { for_hives } => {
            let waiting = if for_hives { lobby.waiting() } else { Vec::new() };
            let entries = waiting.iter().map(|hive| json!({"ip": hive.ip(), "port": hive.port()}));
            dialect.listing(&Value::from_iter(entries).to_string())
        }
    })
}

/// Reads a call, or gives the reason for refusing it, which goes to the host's log.
fn parse_call(body: &[u8], from: IpAddr) -> Result<DiscoveryCall, String> {
    let fields: Map<String, Value> = serde_json::from_slice(body)
        .map_err(|_| format!("expected a JSON object, got: {}", excerpt(body)))?;
    let text = |key| fields.get(key).and_then(Value::as_str);
    let wrong = |key: &str, expected: &str| match fields.get(key) {
        Some(got) => {
            format!("`{key}` must be {expected}, not {}", excerpt(got.to_string().as_bytes()))
        }
        None => format!("`{key}` is missing from {}", excerpt(body)),
    };
    match text("action") {
        Some("register") => {}
        Some("heartbeat") => return Ok(DiscoveryCall::Heartbeat),
        Some("query") => {
            return Ok(DiscoveryCall::Query { for_hives: text("type") == Some("hive") });
        }
        _ => return Err(wrong("action", r#""register", "heartbeat" or "query""#)),
    }
    if text("type") != Some("hive") {
        return Err(wrong("type", r#""hive""#));
    }
    if !text("ip").is_some_and(|ip| means_caller(ip, from)) {
        let reason = wrong("ip", &format!(r#""{from}", where the registration came from"#));
        // Behind NAT, a hive knows itself by another address than the one that the host sees.
        if text("ip").is_some_and(|ip| ip.parse::<IpAddr>().is_ok()) {
            return Err(format!("{reason}; a hive behind NAT can play with `botyard join`"));
        }
        return Err(reason);
    }
    let port = fields
        .get("port")
        .and_then(Value::as_u64)
        .and_then(|port| u16::try_from(port).ok())
        .filter(|&port| port > 0)
        .ok_or_else(|| wrong("port", "a number from 1 to 65535"))?;
    Ok(DiscoveryCall::Register { port, name: text("name").map(str::to_owned) })
}

/// The referee dials nobody but the caller, so that no one can aim it at a third machine.
fn means_caller(ip: &str, from: IpAddr) -> bool {
    match ip.parse::<IpAddr>().map(|ip| ip.to_canonical()) {
        Ok(ip) => ip == from || ip.is_loopback() || ip.is_unspecified(),
        Err(_) => ip.is_empty() || ip.eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn register_with(key: &str, value: Value) -> Result<DiscoveryCall, String> {
        let mut call = json!({"action": "register", "type": "hive", "ip": "192.0.2.7", "port": 9});
        call[key] = value;
        parse_call(call.to_string().as_bytes(), "192.0.2.7".parse().unwrap())
    }

    #[test]
    fn every_way_of_saying_me_is_accepted() {
        for ip in ["192.0.2.7", "::ffff:192.0.2.7", "127.0.1.1", "::1", "0.0.0.0", "", "localhost"]
        {
            assert_eq!(
                register_with("ip", ip.into()),
                Ok(DiscoveryCall::Register { port: 9, name: None })
            );
        }
    }

    #[test]
    fn a_refusal_names_the_field_and_what_it_must_be() {
        let cases = [
            ("ip", json!("192.0.2.8"), r#"`ip` must be "192.0.2.7", where the registration came"#),
            ("ip", json!("my-laptop"), "`ip` must be"),
            ("port", json!("9"), r#"`port` must be a number from 1 to 65535, not "9""#),
            ("port", json!(65536), "`port` must be"),
            ("port", json!(0), "`port` must be"),
            ("type", json!("ant"), r#"`type` must be "hive", not "ant""#),
            ("action", json!("join"), r#"`action` must be "register""#),
        ];
        for (key, value, message) in cases {
            let reason = register_with(key, value).unwrap_err();
            assert!(reason.starts_with(message), "{reason}");
        }
    }
}
