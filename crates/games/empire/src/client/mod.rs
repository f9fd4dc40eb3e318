//! A built-in bot as a server of its own, which can play under any referee.

mod session;

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::Context;
use botyard_link::NoReply;
use botyard_link::http::{Call, Client, Reply, Url, serve_connection};
use botyard_referee::{BotEnv, Level, accept_each};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::lobby::{JOIN_PATH, Join};
use session::{Answer, Session};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", env = BotEnv::PORT, default_value_t = 0)]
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

pub async fn run(level: Level, args: Args) -> anyhow::Result<()> {
    let name = args.name.clone().unwrap_or_else(|| level.to_string());
    let session = Session::new(level, name.clone(), BotEnv::inherited()?);
    if args.stdio {
        return play_on_stdio(session);
    }
    let ip = match (args.listen, &args.discovery) {
        (Some(ip), _) => ip,
        (None, Some(host)) => own_address_towards(host).await?,
        (None, None) => Ipv4Addr::LOCALHOST.into(),
    };
    let wanted = SocketAddr::new(ip, args.port);
    let listener =
        TcpListener::bind(wanted).await.with_context(|| format!("cannot listen on {wanted}"))?;
    let address = listener.local_addr()?;
    tracing::info!("listening on {address}");

    let (session, game_over) = (RefCell::new(session), Notify::new());
    let serving = accept_each(&listener, async |stream, _| {
        if converse(stream, &session).await {
            game_over.notify_one();
        }
    });
    let Some(host) = &args.discovery else { match serving.await {} };
    let join = Join { port: address.port().try_into()?, path: None, name: Some(name) };
    tokio::select! {
        never = serving => match never {},
        outcome = attend(host, &join, args.rejoin, &game_over) => outcome,
    }
}

async fn own_address_towards(host: &str) -> anyhow::Result<IpAddr> {
    let attempt = timeout(PATIENCE, TcpStream::connect(host)).await;
    let stream = (attempt.unwrap_or_else(|late| Err(late.into())))
        .with_context(|| format!("cannot reach a host at {host}"))?;
    Ok(stream.local_addr()?.ip())
}

/// Whether a game ended on this connection.
async fn converse(stream: TcpStream, session: &RefCell<Session>) -> bool {
    let is_over = Cell::new(false);
    let answer = |call: Result<Call, String>| {
        let answer = call.and_then(|call| session.borrow_mut().answer(&call.body));
        let body = answer.inspect_err(|reason| tracing::warn!("{reason}")).map(|it| match it {
            Answer::Json(json) => json,
            Answer::GameOver => {
                is_over.set(true);
                "{}".to_owned()
            }
        });
        Reply { body, then_close: is_over.get() }
    };
    serve_connection(stream, answer).await;
    is_over.get()
}

async fn attend(host: &str, join: &Join, rejoin: bool, game_over: &Notify) -> anyhow::Result<()> {
    let url: Url = format!("http://{host}{JOIN_PATH}").parse()?;
    let (mut client, body) = (Client::new(url), serde_json::to_string(join)?);
    for played in 0.. {
        match timeout(PATIENCE, client.post(&body)).await.unwrap_or(Err(NoReply::Late(PATIENCE))) {
            Err(failure) if played > 0 && failure.may_be_a_crash() => break,
            outcome => outcome.with_context(|| format!("cannot join {host}"))?,
        };
        tracing::info!("joined {host}; waiting for a match");
        game_over.notified().await;
        if !rejoin {
            return Ok(());
        }
    }
    tracing::info!("the host has closed");
    Ok(())
}

fn play_on_stdio(mut session: Session) -> anyhow::Result<()> {
    for line in io::stdin().lines() {
        match session.answer(line?.as_bytes()).map_err(anyhow::Error::msg)? {
            Answer::Json(json) => writeln!(io::stdout(), "{json}")?,
            Answer::GameOver => break,
        }
    }
    Ok(())
}
