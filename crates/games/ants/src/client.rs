//! A built-in bot as a hive of its own, which can play under any referee.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, bail};
use botyard_core::text::{excerpt, printable};
use botyard_link::NoReply;
use botyard_referee::{BotEnv, Level};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use crate::bots::{self, Hive};
use crate::wire::{self, AntView, Dialect, Request, read_message};
use crate::{Settings, discovery};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", env = BotEnv::PORT, default_value_t = 0)]
    port: u16,
    /// The discovery service to register with
    #[arg(long, value_name = "HOST:PORT", env = BotEnv::DISCOVERY)]
    #[arg(default_value = format!("127.0.0.1:{}", discovery::USUAL_PORT))]
    discovery: String,
    /// The dialect to register in
    #[arg(long, default_value = "framed")]
    dialect: Dialect,
    /// The name to register under [default: the bot's]
    #[arg(long)]
    name: Option<String>,
    /// Register again after each match, until the discovery service is gone
    #[arg(long)]
    rejoin: bool,
    /// Read requests from stdin and answer on stdout, a line each
    #[arg(long, conflicts_with_all = ["dialect", "name", "rejoin"])]
    stdio: bool,
}

pub async fn run(level: Level, args: Args) -> anyhow::Result<()> {
    let BotEnv { seed, settings } = BotEnv::<Settings>::inherited()?;
    let new_hive = || bots::built_in(level, &settings, seed);
    if args.stdio {
        return play_on_stdio(&mut *new_hive());
    }
    let name = args.name.clone().unwrap_or_else(|| level.to_string());
    let mut discovery = dial(&args.discovery).await?;
    // The address that reaches the discovery service is the one that its referee can dial.
    let wanted = SocketAddr::new(discovery.local_addr()?.ip(), args.port);
    let listener =
        TcpListener::bind(wanted).await.with_context(|| format!("cannot listen on {wanted}"))?;
    let address = listener.local_addr()?;
    tracing::info!("listening on {address}");
    register(&mut discovery, args.dialect, address, &name).await?;
    loop {
        tracing::info!("registered with {}; waiting for a match", args.discovery);
        let reason = play_on_tcp(&listener, &mut *new_hive()).await?;
        tracing::info!("quit: {}", printable(&reason));
        if !args.rejoin {
            return Ok(());
        }
        let rejoin = async {
            register(&mut dial(&args.discovery).await?, args.dialect, address, &name).await
        };
        match rejoin.await {
            Err(error) if is_gone(&error) => break,
            outcome => outcome?,
        }
    }
    tracing::info!("the discovery service has closed");
    Ok(())
}

fn is_gone(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset};
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(kind, Some(ConnectionRefused | ConnectionReset | BrokenPipe))
        || matches!(error.downcast_ref(), Some(NoReply::Closed))
}

async fn dial(discovery: &str) -> anyhow::Result<TcpStream> {
    let attempt = timeout(PATIENCE, TcpStream::connect(discovery)).await;
    (attempt.unwrap_or_else(|late| Err(late.into())))
        .with_context(|| format!("cannot reach a discovery service at {discovery}"))
}

async fn register(
    discovery: &mut TcpStream,
    dialect: Dialect,
    address: SocketAddr,
    name: &str,
) -> anyhow::Result<()> {
    let call = serde_json::to_string(&discovery::Registration::new(address, name))?;
    discovery.write_all(&dialect.request(&call)).await?;
    let reply = (timeout(PATIENCE, read_message(discovery)).await)
        .unwrap_or(Err(NoReply::Late(PATIENCE)))
        .context("the discovery service did not answer the registration")?;
    // The course's service answers with a UUID, so all else is success.
    if matches!(reply.body.trim_ascii(), b"ERROR" | b"\"ERROR\"") {
        bail!("the discovery service answered the registration with ERROR");
    }
    Ok(())
}

/// Answers rounds until `quit`, and gives its reason.
async fn play_on_tcp(listener: &TcpListener, hive: &mut dyn Hive) -> io::Result<String> {
    loop {
        let (mut stream, _) = listener.accept().await?;
        let Ok(Ok(message)) = timeout(PATIENCE, read_message(&mut stream)).await else { continue };
        let (reply, quit) = match parse(&message.body) {
            Ok(Request::Round { ants, .. }) => (answer(hive, &ants), None),
            Ok(Request::Quit { reason }) => ("OK".to_owned(), Some(reason)),
            Err(error) => {
                tracing::warn!("{error:#}");
                ("ERROR".to_owned(), None)
            }
        };
        // A referee that has stopped waiting counts a miss, and asks again.
        let _ = stream.write_all(&message.dialect.reply(&reply)).await;
        if let Some(reason) = quit {
            return Ok(reason);
        }
    }
}

fn play_on_stdio(hive: &mut dyn Hive) -> anyhow::Result<()> {
    for line in io::stdin().lines() {
        let Request::Round { ants, .. } = parse(line?.as_bytes())? else { break };
        writeln!(io::stdout(), "{}", answer(hive, &ants))?;
    }
    Ok(())
}

fn answer(hive: &mut dyn Hive, ants: &[AntView]) -> String {
    let moves = hive.moves(ants);
    BotEnv::draw(|| hive.plans());
    wire::moves_to_json(&moves)
}

fn parse(body: &[u8]) -> anyhow::Result<Request> {
    serde_json::from_slice(body).map_err(|error| {
        anyhow::anyhow!(
            "cannot read a request ({}): {}",
            printable(&error.to_string()),
            excerpt(body)
        )
    })
}
