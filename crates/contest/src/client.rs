//! A team's end of the API, for `botyard submit`.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::time::Duration;

use botyard_bots::archive::Archive;
use botyard_core::InputError;
use botyard_link::http::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::store::CheckStatus;
use crate::upload;

/// A bot as a team sends it to the server.
pub enum Submission {
    File { name: String, bytes: Vec<u8> },
    Url(String),
}

/// What the server tells a team about a version that it has entered.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub id: u64,
    pub game: String,
    /// The team's name.
    pub name: String,
    /// The version's number among the team's versions for this game.
    pub number: u32,
    pub status: CheckStatus,
    /// The number of the version that plays for the team. It comes only with a refresh.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playing_number: Option<u32>,
    /// Whether the organiser has withdrawn the team. It comes only with a refresh.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_withdrawn: bool,
    /// The output of the build and the check.
    #[serde(default)]
    pub output: String,
}

/// A connection to a contest server, with a team's token.
pub struct ContestClient {
    agent: Agent,
    server: String,
    authorization: String,
}

/// Why the server has not answered a team with a receipt.
#[derive(Debug, thiserror::Error)]
pub enum SubmitError {
    /// The server says that the bot, as it was sent, is wrong.
    #[error(transparent)]
    Input(InputError),
    #[error("the server refuses: {cause}")]
    Refused { cause: String },
    #[error("cannot reach {server}")]
    Unreachable { server: String, source: ureq::Error },
    #[error("{server} answers with {status}, and not as a contest does")]
    NotAContest { server: String, status: StatusCode },
}

impl Submission {
    /// Reads the folder, the file or the URL that the user has named.
    pub fn read(bot: &str) -> Result<Self, InputError> {
        if Url::is_meant_by(bot) {
            return Ok(Self::Url(bot.to_owned()));
        }
        let path = Path::new(bot);
        let submission = if path.is_dir() { Self::of_folder(path) } else { Self::of_file(path) };
        submission.map_err(|error| error.within(bot))
    }

    fn of_folder(path: &Path) -> Result<Self, InputError> {
        let bytes = Archive::of_sources(path).map_err(InputError::new)?.to_zip();
        check_size(bytes.len() as u64)?;
        Ok(Self::File { name: "bot.zip".to_owned(), bytes })
    }

    fn of_file(path: &Path) -> Result<Self, InputError> {
        check_size(path.metadata().map_err(unreadable)?.len())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = fs::read(path).map_err(unreadable)?;
        Ok(Self::File { name, bytes })
    }
}

fn unreadable(error: impl Display) -> InputError {
    InputError::new(format!("cannot read it: {error}"))
}

fn check_size(bytes: u64) -> Result<(), InputError> {
    if bytes > upload::MAX_BYTES as u64 {
        return Err(InputError::new(upload::too_large_message()));
    }
    Ok(())
}

impl ContestClient {
    pub fn new(server: &str, token: &str) -> Result<Self, InputError> {
        server.parse::<Url>().map_err(|error| error.within("--server"))?;
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let cause = "set BOTYARD_TOKEN to the token that the organiser gave your team";
            return Err(InputError::new(cause));
        }
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(botyard_link::http::cryptography())
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(10)))
            // At a deadline, an upload waits behind those of all other teams.
            .timeout_recv_response(Some(Duration::from_mins(11)))
            .build();
        Ok(Self {
            agent: config.into(),
            server: server.trim_end_matches('/').to_owned(),
            authorization: format!("Bearer {token}"),
        })
    }

    /// Enters a bot as the team's next version.
    pub fn submit(&self, game_name: &str, submission: &Submission) -> Result<Receipt, SubmitError> {
        let post = |collection: &str| {
            let url = format!("{}/api/games/{game_name}/{collection}", self.server);
            self.agent.post(url).header("Authorization", &self.authorization)
        };
        let response = match submission {
            Submission::File { name, bytes } => post("uploads").query("file", name).send(bytes),
            Submission::Url(url) => post("urls").send_json(json!({"url": url})),
        };
        self.read_receipt(response)
    }

    /// Asks the server how the version's check stands now.
    pub fn refresh(&self, receipt: &Receipt) -> Result<Receipt, SubmitError> {
        let request = self.agent.get(format!("{}/api/versions/{}", self.server, receipt.id));
        self.read_receipt(request.header("Authorization", &self.authorization).call())
    }

    /// The URL of the version's page.
    pub fn page_of(&self, receipt: &Receipt) -> String {
        format!("{}/versions/{}", self.server, receipt.id)
    }

    fn read_receipt(
        &self,
        response: Result<Response<Body>, ureq::Error>,
    ) -> Result<Receipt, SubmitError> {
        let server = self.server.clone();
        let mut response = match response {
            Ok(response) => response,
            Err(source) => return Err(SubmitError::Unreachable { server, source }),
        };
        let status = response.status();
        let body = response.body_mut().read_json::<Value>().unwrap_or_default();
        match body["error"].as_str() {
            Some(cause) if status == StatusCode::BAD_REQUEST => {
                Err(SubmitError::Input(InputError::new(cause)))
            }
            Some(cause) => Err(SubmitError::Refused { cause: cause.to_owned() }),
            None => {
                Receipt::deserialize(&body).map_err(|_| SubmitError::NotAContest { server, status })
            }
        }
    }
}
