//! How a bot joins `botyard host`. The contest's protocol has no such call, so this one is ours.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;

use botyard_core::text::excerpt;
use botyard_link::http::{Call, Client, Reply, serve_connection};
use botyard_referee::{Arrival, Lobby, accept_each};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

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

pub async fn serve(listener: TcpListener, lobby: &dyn Lobby<Client>) -> Infallible {
    accept_each(&listener, async |stream, from| {
        let answer = |call: Result<Call, String>| {
            let joined = call.and_then(|call| read_join(&call, from)).map(|it| lobby.join(it));
            let body = joined.inspect_err(|reason| lobby.refuse(from, reason));
            Reply { body: body.map(|()| r#"{"ok":true}"#.to_owned()), then_close: true }
        };
        serve_connection(stream, answer).await;
    })
    .await
}

fn read_join(call: &Call, from: IpAddr) -> Result<Arrival<Client>, String> {
    if call.path != JOIN_PATH {
        return Err(format!(
            "expected a POST to {JOIN_PATH}, not to {}",
            excerpt(call.path.as_bytes())
        ));
    }
    let Join { port, path, name } = serde_json::from_slice(&call.body).map_err(|error| {
        let cause = excerpt(error.to_string().as_bytes());
        format!(r#"expected a body such as {{"port":8000,"name":"Ada"}}: {cause}"#)
    })?;
    let (address, path) = (SocketAddr::new(from, port.get()), path.unwrap_or("/".to_owned()));
    // Anything else could make the address part of another one.
    if !path.starts_with('/') {
        return Err("`path` must start with /".to_owned());
    }
    let url = format!("http://{address}{path}").parse().map_err(|error| format!("{error}"))?;
    Ok(Arrival { address, name, contact: Client::new(url) })
}
