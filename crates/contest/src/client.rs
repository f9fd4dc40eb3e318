//! A team's end of the API, for `botyard submit`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use botyard_bots::archive::Archive;
use botyard_core::InputError;
use botyard_link::http::Url;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::store::Status;
use crate::upload;

pub enum Entry {
    File { name: String, bytes: Vec<u8> },
    Url(String),
}

/// A version, as far as its team needs it.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub id: u64,
    pub game: String,
    pub name: String,
    pub number: u32,
    pub status: Status,
    #[serde(default)]
    pub output: String,
}

pub struct Client {
    agent: Agent,
    server: String,
    authorization: String,
}

impl Entry {
    pub fn read(bot: &str) -> Result<Self, InputError> {
        let (path, blame) = (Path::new(bot), |cause: String| InputError::new(cause).within(bot));
        let unreadable = |error| blame(format!("cannot read it: {error}"));
        let fits = |bytes: u64| {
            (bytes <= upload::MAX_BYTES as u64)
                .then_some(())
                .ok_or_else(|| blame(upload::too_large()))
        };
        if Url::is_meant_by(bot) {
            Ok(Self::Url(bot.to_owned()))
        } else if path.is_dir() {
            let bytes =
                Archive::of_sources(path).map_err(|error| blame(error.to_string()))?.to_zip();
            fits(bytes.len() as u64).map(|()| Self::File { name: "bot.zip".to_owned(), bytes })
        } else {
            fits(path.metadata().map_err(unreadable)?.len())?;
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Self::File { name, bytes: fs::read(path).map_err(unreadable)? })
        }
    }
}

impl Client {
    pub fn new(server: &str, token: &str) -> Result<Self, InputError> {
        server.parse::<Url>().map_err(|error| error.within("--server"))?;
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(InputError::new(
                "set BOTYARD_TOKEN to the token that the organiser gave your team",
            ));
        }
        let crypto = botyard_link::http::cryptography();
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(crypto).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_recv_response(Some(Duration::from_mins(2)));
        let (server, authorization) =
            (server.trim_end_matches('/').to_owned(), format!("Bearer {token}"));
        Ok(Self { agent: config.build().into(), server, authorization })
    }

    pub fn enter(&self, game: &str, entry: &Entry) -> Result<Receipt> {
        let post = |what| {
            let request = self.agent.post(format!("{}/api/games/{game}/{what}", self.server));
            // A wrong token is then refused before the whole file has been sent.
            request.header("Authorization", &self.authorization).header("Expect", "100-continue")
        };
        self.receive(match entry {
            Entry::File { name, bytes } => post("uploads").query("file", name).send(bytes),
            Entry::Url(url) => post("urls").send_json(json!({"url": url})),
        })
    }

    pub fn look_again(&self, receipt: &Receipt) -> Result<Receipt> {
        let request = self.agent.get(format!("{}/api/versions/{}", self.server, receipt.id));
        self.receive(request.header("Authorization", &self.authorization).call())
    }

    pub fn page_of(&self, receipt: &Receipt) -> String {
        format!("{}/versions/{}", self.server, receipt.id)
    }

    fn receive(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Receipt> {
        let mut response = response.with_context(|| format!("cannot reach {}", self.server))?;
        let (status, body) =
            (response.status(), response.body_mut().read_json::<Value>().unwrap_or_default());
        match body["error"].as_str() {
            Some(cause) if status.as_u16() == 400 => Err(InputError::new(cause).into()),
            Some(cause) => Err(anyhow!("the server refuses: {cause}")),
            None => Receipt::deserialize(&body).map_err(|_| {
                anyhow!("{} answers with {status}, and not as a contest does", self.server)
            }),
        }
    }
}
