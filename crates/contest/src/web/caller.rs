//! Who has sent a request, and what they may see. Every access rule is here.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::Cookie;
use botyard_core::Audience;
use serde::Deserialize;

use super::client_address::ClientAddress;
use super::error_response::ApiResult;
use super::server_url::server_url;
use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::deadline::Arrival;
use crate::error::Result;
use crate::sent_forms::SentForm;
use crate::store::{Db, Match, MatchSeat, Principal};

pub const TOKEN_COOKIE: &str = "botyard_token";

/// The sender of a request, with the contest that it is for.
pub struct Caller {
    pub contest: Arc<Contest>,
    /// Whose token came with the request. It is `None` for the public.
    pub principal: Option<Principal>,
    /// The address at which the caller has reached this server, such as `https://example.org`.
    pub server_url: String,
    /// The caller's own form that has led to this page.
    pub sent_form: Option<Arc<SentForm>>,
}

/// A caller that is a team. Anyone else is refused before the request's body is read.
pub struct ByTeam {
    pub caller: Caller,
    pub team: u64,
}

/// A caller that is the organiser. Anyone else is refused before the request's body is read.
pub struct ByOrganiser(pub Caller);

/// The query string of the page that a form has led to.
#[derive(Deserialize)]
struct SentQuery {
    sent: String,
}

impl Caller {
    /// Looks up the token in the `Authorization` header, or else the one in the cookie.
    pub fn identify(contest: &Arc<Contest>, headers: &HeaderMap) -> Result<Self> {
        let cookies = CookieJar::from_headers(headers);
        let cookie_token = cookies.get(TOKEN_COOKIE).map(Cookie::value);
        let principal = match bearer_token(headers).or(cookie_token) {
            Some(token) => contest.store.read(|db| db.principal_of(token))?,
            None => None,
        };
        Ok(Self { principal, ..Self::public(contest, headers) })
    }

    /// The sender of these headers, taken for someone without a token.
    pub fn public(contest: &Arc<Contest>, headers: &HeaderMap) -> Self {
        Self {
            contest: contest.clone(),
            principal: None,
            server_url: server_url(headers),
            sent_form: None,
        }
    }

    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> ApiResult<T> {
        Ok(self.contest.store.read(work)?)
    }

    pub fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> ApiResult<T> {
        Ok(self.contest.store.write(work)?)
    }

    /// The id of the caller's team, if it is one.
    pub fn team(&self) -> Option<u64> {
        self.principal?.team()
    }

    pub fn is_team(&self, team: Option<u64>) -> bool {
        team.is_some_and(|team| self.principal == Some(Principal::Team(team)))
    }

    /// Whether the caller may see a team's code, logs, drawings and addresses. A built-in bot has
    /// no team, and no secrets.
    pub fn may_see_secrets_of(&self, team: Option<u64>) -> bool {
        team.is_none() || self.is_team(team) || self.principal == Some(Principal::Organiser)
    }

    /// The error for something that only `who_may` are allowed.
    pub fn access_denied(&self, who_may: &str) -> ApiError {
        if self.principal.is_some() {
            return ApiError::forbidden(format!("this is for {who_may} alone"));
        }
        let message = format!("this is for {who_may}; sign in with a token");
        ApiError::new(StatusCode::UNAUTHORIZED, message)
    }

    /// A match with only what the caller may see. It names every field, so that whoever adds one
    /// has to say who may see it.
    pub fn redact(&self, whole: Match) -> Match {
        Match {
            id: whole.id,
            game: whole.game,
            kind: whole.kind,
            seed: whole.seed,
            steps: whole.steps,
            end: whole.end,
            digest: whole.digest,
            played: whole.played,
            has_replay: whole.has_replay,
            players: whole.players.into_iter().map(|player| self.redact_seat(player)).collect(),
            reason: whole.reason,
        }
    }

    fn redact_seat(&self, whole: MatchSeat) -> MatchSeat {
        MatchSeat {
            seat: whole.seat,
            version: whole.version,
            team: whole.team,
            name: whole.name,
            number: whole.number,
            rank: whole.rank,
            score: whole.score,
            tie_break: whole.tie_break,
            status: whole.status,
            errors: whole.errors,
            // The wording of a fault may quote the bot's log.
            detail: if self.may_see_secrets_of(whole.team) { whole.detail } else { None },
        }
    }

    pub fn redact_all(&self, matches: Vec<Match>) -> Vec<Match> {
        matches.into_iter().map(|played| self.redact(played)).collect()
    }

    /// The seats of a replay that the caller sees whole. Only the organiser sees a built-in bot's,
    /// as its log may quote what a team's bot has sent it.
    pub fn audience(&self, played: &Match) -> Audience {
        let is_organiser = self.principal == Some(Principal::Organiser);
        let own = played.players.iter().filter(|player| is_organiser || self.is_team(player.team));
        Audience::owning(own.map(|player| player.seat))
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let authorization = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = authorization.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

impl FromRequestParts<Arc<Contest>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, contest: &Arc<Contest>) -> ApiResult<Self> {
        let mut caller = Self::identify(contest, &parts.headers)?;
        // A revoked token in a cookie is no error: it only signs its browser out.
        let has_wrong_token = caller.principal.is_none() && bearer_token(&parts.headers).is_some();
        if has_wrong_token {
            let Ok(ClientAddress(from)) = ClientAddress::from_request_parts(parts, contest).await;
            return Err(contest.quotas.refuse_token(from));
        }
        if let Some(principal) = caller.principal
            && let Ok(Query(SentQuery { sent })) = Query::try_from_uri(&parts.uri)
        {
            caller.sent_form = contest.sent_forms.get(principal, &sent);
        }
        Ok(caller)
    }
}

impl FromRequestParts<Arc<Contest>> for ByTeam {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, contest: &Arc<Contest>) -> ApiResult<Self> {
        let caller = Caller::from_request_parts(parts, contest).await?;
        match caller.principal {
            Some(Principal::Team(team)) => Ok(Self { caller, team }),
            _ => Err(caller.access_denied("teams")),
        }
    }
}

impl FromRequestParts<Arc<Contest>> for ByOrganiser {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, contest: &Arc<Contest>) -> ApiResult<Self> {
        let caller = Caller::from_request_parts(parts, contest).await?;
        match caller.principal {
            Some(Principal::Organiser) => Ok(Self(caller)),
            _ => Err(caller.access_denied("the organiser")),
        }
    }
}

impl FromRequestParts<Arc<Contest>> for Arrival {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        contest: &Arc<Contest>,
    ) -> Result<Self, Infallible> {
        Ok(parts.extensions.remove().unwrap_or_else(|| contest.deadline.arrival()))
    }
}
