//! A built-in bot as a server of its own, which can play under any referee.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZero;

use botyard_core::Level;
use botyard_core::text::printable;
use botyard_link::http::{Client, Url};
use botyard_link::{NoReply, Request, block_on};
use botyard_referee::bot_variables;
use botyard_referee::client::{self, BotCommand, ClientBot, ClientError, PATIENCE};
use clap::{Args, FromArgMatches};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::client_codec::PlayerCodec;
use super::lobby::{JOIN_PATH, Join};

/// `botyard bot empire`.
pub const COMMAND: BotCommand = BotCommand {
    with_flags: PlayerFlags::augment_args,
    run: |level, flags| block_on(run(level, PlayerFlags::from_arg_matches(flags)?))?,
};

#[derive(Debug, Args)]
struct PlayerFlags {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", env = bot_variables::PORT, default_value_t = 0)]
    port: u16,
    /// The address to listen on [default: 127.0.0.1, or the one that reaches --discovery]
    #[arg(long, value_name = "IP")]
    listen: Option<IpAddr>,
    /// Join this `botyard host` for one match, instead of serving any referee until Ctrl-C
    #[arg(long, value_name = "HOST:PORT")]
    discovery: Option<String>,
    /// Join again after each match, until the host is gone
    #[arg(long, requires = "discovery")]
    rejoin: bool,
    /// The name to give [default: the bot's]
    #[arg(long)]
    name: Option<String>,
    /// Read requests from stdin and answer on stdout, a line each
    #[arg(long, conflicts_with_all = ["listen", "discovery"])]
    stdio: bool,
}

async fn run(level: Level, flags: PlayerFlags) -> Result<(), ClientError> {
    let name = flags.name.unwrap_or_else(|| level.to_string());
    let bot = ClientBot::new(level, PlayerCodec::new(name.clone()))?;
    if flags.stdio {
        return client::serve_stdio(bot);
    }
    let ip = match (flags.listen, &flags.discovery) {
        (Some(ip), _) => ip,
        (None, Some(host)) => client::dial("a host", host).await?.local_addr()?.ip(),
        (None, None) => Ipv4Addr::LOCALHOST.into(),
    };
    let listener = client::listen(SocketAddr::new(ip, flags.port)).await?;
    let match_over = Notify::new();
    let serving = client::serve_http(&listener, bot, &match_over);
    let Some(host) = &flags.discovery else { match serving.await {} };

    let port = NonZero::new(listener.local_addr()?.port()).expect("a listener has a port");
    let call = Join { port, path: None, name: Some(name) };
    let join = async || join_host(host, &call).await;
    let play = async || {
        match_over.notified().await;
        Ok(())
    };
    tokio::select! {
        never = serving => match never {},
        outcome = client::play_matches("the host", flags.rejoin, join, play) => outcome,
    }
}

async fn join_host(host: &str, call: &Join) -> Result<(), ClientError> {
    let url: Url = format!("http://{host}{JOIN_PATH}").parse()?;
    let request = Request::new(serde_json::to_string(call).expect("a call to join is JSON"));
    let in_time = timeout(PATIENCE, Client::new(url).send(&request)).await;
    let answer =
        in_time.unwrap_or(Err(NoReply::Late(PATIENCE))).map_err(|failure| {
            match failure.bytes().and_then(|body| text_in(body, "error")) {
                Some(reason) => ClientError::JoinRefused { host: host.to_owned(), reason },
                None => ClientError::Join { doing: format!("cannot join {host}"), failure },
            }
        })?;
    tracing::info!("joined {host}; waiting for a match");
    if let Some(notice) = text_in(&answer, "notice") {
        tracing::info!("{notice}");
    }
    Ok(())
}

/// A field of a host's answer, made safe for a terminal.
fn text_in(answer: &[u8], field: &str) -> Option<String> {
    let answer: serde_json::Value = serde_json::from_slice(answer).ok()?;
    Some(printable(answer[field].as_str()?).into_owned())
}
