//! How a bot joins `botyard host`. The contest's protocol has no such call, so this one is ours.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;

use botyard_core::text::excerpt;
use botyard_link::Network;
use botyard_link::http::{Client, HttpCall, HttpReply, serve_connection};
use botyard_referee::{Callers, Lobby, Registration, accept_each};
use futures_util::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub const USUAL_PORT: u16 = 61112;
pub const JOIN_PATH: &str = "/join";

/// Asks a host for a seat in one match. The host dials only the machine that this came from.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    /// Where the bot listens.
    pub port: NonZero<u16>,
    /// What follows the port in its URL; `/` if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// What the host lists it as; its address if left out.
    pub name: Option<String>,
}

/// Passes the calls to join to the lobby.
pub fn serve(callers: Callers, lobby: &dyn Lobby) -> LocalBoxFuture<'_, Infallible> {
    let serve_one = async move |stream, from| {
        serve_connection(stream, |call| answer(call, from, lobby)).await;
    };
    Box::pin(async move { accept_each(&callers, serve_one).await })
}

fn answer(call: Result<HttpCall, String>, from: IpAddr, lobby: &dyn Lobby) -> HttpReply {
    let joined = call
        .and_then(|call| read_join(&call, from, lobby.network()))
        .and_then(|registration| lobby.join(registration).map_err(|taken| taken.to_string()));
    let body = match joined {
        Ok(None) => Ok(json!({"ok": true}).to_string()),
        Ok(Some(notice)) => Ok(json!({"ok": true, "notice": notice}).to_string()),
        Err(reason) => {
            lobby.refuse(from, &reason);
            Err(reason)
        }
    };
    HttpReply { body, then_close: true }
}

/// Reads a call to join, or gives the reason that its caller is told.
fn read_join(call: &HttpCall, from: IpAddr, network: Network) -> Result<Registration, String> {
    if call.path != JOIN_PATH {
        return Err(format!(
            "expected a POST to {JOIN_PATH}, not to {}",
            excerpt(call.path.as_bytes())
        ));
    }
    let Join { port, path, name } = serde_json::from_slice(&call.body).map_err(|error| {
        let cause =
            wrong_field(&call.body).unwrap_or_else(|| excerpt(error.to_string().as_bytes()));
        format!(r#"expected a body such as {{"port":8000,"name":"Ada"}}: {cause}"#)
    })?;
    let address = SocketAddr::new(from, port.get());
    let path = path.unwrap_or("/".to_owned());
    // Anything else could make the address part of another one.
    if !path.starts_with('/') {
        return Err("`path` must start with /".to_owned());
    }
    let url = format!("http://{address}{path}").parse().map_err(|error| format!("{error}"))?;
    let path = (path != "/").then_some(path);
    Ok(Registration { address, path, name, transport: Box::new(Client::within(network, url)) })
}

/// Says which field of a call has the wrong type, which the parser's own error does not.
fn wrong_field(body: &[u8]) -> Option<String> {
    let fields: Map<String, Value> = serde_json::from_slice(body).ok()?;
    fields.iter().find_map(|(key, value)| {
        let expected = match key.as_str() {
            "port" if NonZero::<u16>::deserialize(value).is_err() => "a number from 1 to 65535",
            "name" | "path" if !value.is_string() && !value.is_null() => "a string",
            _ => return None,
        };
        Some(format!("`{key}` must be {expected}, not {}", excerpt(value.to_string().as_bytes())))
    })
}
