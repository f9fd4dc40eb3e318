//! A built-in bot as a hive of its own, which can play under any referee.

use std::net::SocketAddr;

use botyard_core::Level;
use botyard_core::text::printable;
use botyard_link::{NoReply, block_on};
use botyard_referee::client::{
    self, BotCommand, ClientBot, ClientCodec, ClientError, ClientPolicy, PATIENCE, RequestError,
    Response,
};
use botyard_referee::{Codec, bot_variables};
use clap::{Args, FromArgMatches};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::codec::HiveRequest;
use super::dialect::{Dialect, read_message};
use super::discovery::{self, RegisterCall};
use crate::World;

/// `botyard bot ants`.
pub const COMMAND: BotCommand = BotCommand {
    with_flags: HiveFlags::augment_args,
    run: |level, flags| block_on(run(level, HiveFlags::from_arg_matches(flags)?))?,
};

#[derive(Debug, Args)]
struct HiveFlags {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", env = bot_variables::PORT, default_value_t = 0)]
    port: u16,
    /// The discovery service to register with
    #[arg(long, value_name = "HOST:PORT", env = bot_variables::DISCOVERY)]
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

/// A hive's end of the codec.
struct HiveCodec;

impl ClientCodec for HiveCodec {
    type Env = World;

    fn respond(
        &mut self,
        request: &[u8],
        policy: &mut ClientPolicy<World>,
    ) -> Result<Response, RequestError> {
        match serde_json::from_slice(request) {
            Ok(HiveRequest::Round { ants, .. }) => {
                let ants = ants.into_owned();
                let moves = policy.act(&ants);
                Ok(Response::Reply(World::write_reply(&ants, &moves)))
            }
            Ok(HiveRequest::Quit { reason }) => Ok(Response::MatchOver(reason)),
            Err(error) => Err(RequestError::unreadable(request, error)),
        }
    }
}

async fn run(level: Level, flags: HiveFlags) -> Result<(), ClientError> {
    let mut hive = ClientBot::new(level, HiveCodec)?;
    if flags.stdio {
        return client::serve_stdio(hive);
    }
    let dial = async || client::dial("a discovery service", &flags.discovery).await;
    let first_connection = dial().await?;
    // The address that reaches the discovery service is the one that its referee can dial.
    let own_ip = first_connection.local_addr()?.ip();
    let listener = client::listen(SocketAddr::new(own_ip, flags.port)).await?;
    let name = flags.name.clone().unwrap_or_else(|| level.to_string());
    let call = RegisterCall::new(listener.local_addr()?, &name);

    let mut unused_connection = Some(first_connection);
    let join = async || {
        let connection = match unused_connection.take() {
            Some(connection) => connection,
            None => dial().await?,
        };
        register(connection, flags.dialect, &call).await?;
        tracing::info!("registered with {}; waiting for a match", flags.discovery);
        Ok(())
    };
    let play = async || play_one_match(&listener, &mut hive).await;
    client::play_matches("the discovery service", flags.rejoin, join, play).await
}

async fn register(
    mut discovery: TcpStream,
    dialect: Dialect,
    call: &RegisterCall,
) -> Result<(), ClientError> {
    let body = serde_json::to_string(call).expect("a registration is JSON");
    discovery.write_all(&dialect.request(&body)).await?;
    let in_time = timeout(PATIENCE, read_message(&mut discovery)).await;
    let reply = in_time.unwrap_or(Err(NoReply::Late(PATIENCE))).map_err(|failure| {
        let doing = "the discovery service did not answer the registration".to_owned();
        ClientError::Join { doing, failure }
    })?;
    // The course's service answers with a UUID, so all else is success.
    if matches!(reply.body.trim_ascii(), b"ERROR" | b"\"ERROR\"") {
        return Err(ClientError::RegistrationRefused);
    }
    Ok(())
}

/// Answers rounds until `quit`.
async fn play_one_match(
    listener: &TcpListener,
    hive: &mut ClientBot<HiveCodec>,
) -> Result<(), ClientError> {
    loop {
        let (mut stream, _) = listener.accept().await?;
        let Ok(Ok(message)) = timeout(PATIENCE, read_message(&mut stream)).await else { continue };
        let response = hive.respond(&message.body);
        let reply = match &response {
            Ok(Response::Reply(moves)) => moves,
            Ok(Response::MatchOver(_)) => "OK",
            Err(error) => {
                tracing::warn!("{error}");
                "ERROR"
            }
        };
        // A referee that has stopped waiting counts a miss, and asks again.
        let _ = stream.write_all(&message.dialect.reply(reply)).await;
        if let Ok(Response::MatchOver(reason)) = response {
            tracing::info!("quit: {}", printable(&reason));
            return Ok(());
        }
    }
}
