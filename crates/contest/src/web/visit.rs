//! Who is asking, and what they may see. Every check of rights is here.

use std::net::SocketAddr;

use anyhow::Result;
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum_extra::extract::CookieJar;
use botyard_core::Replay;

use super::{Answer, Shared};
use crate::Refusal;
use crate::store::{Db, Holder, Match};

pub const COOKIE: &str = "botyard_token";

pub struct Visit {
    pub contest: Shared,
    /// `None` for the public.
    pub holder: Option<Holder>,
}

/// A visit by a team, with its id. It is refused before the request's body is read.
pub struct ByTeam(pub Visit, pub u64);

pub struct ByOrganiser(pub Visit);

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

impl Visit {
    pub fn new(contest: &Shared, headers: &HeaderMap) -> Result<Self> {
        let cookies = CookieJar::from_headers(headers);
        let token = bearer(headers).or(cookies.get(COOKIE).map(|cookie| cookie.value()));
        let holder = token.map(|token| contest.store.read(|db| db.holder(token))).transpose()?;
        Ok(Self { contest: contest.clone(), holder: holder.flatten() })
    }

    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Answer<T> {
        Ok(self.contest.store.read(work)?)
    }

    pub fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> Answer<T> {
        Ok(self.contest.store.write(work)?)
    }

    pub fn is_team(&self, team: Option<u64>) -> bool {
        team.is_some_and(|team| self.holder == Some(Holder::Team(team)))
    }

    /// Code, logs, drawings and addresses. A built-in bot has no team, and no secrets.
    pub fn sees_secrets_of(&self, team: Option<u64>) -> bool {
        team.is_none() || self.is_team(team) || self.holder == Some(Holder::Organiser)
    }

    pub fn refusal(&self, who_may: &str) -> Refusal {
        match self.holder {
            None => Refusal::new(
                StatusCode::UNAUTHORIZED,
                format!("this is for {who_may}; sign in with a token"),
            ),
            Some(_) => Refusal::forbidden(format!("this is for {who_may} alone")),
        }
    }

    pub fn shown(&self, mut played: Match) -> Match {
        let others = played.players.iter_mut().filter(|player| !self.sees_secrets_of(player.team));
        others.for_each(|player| player.detail = None);
        played
    }

    pub fn all_shown(&self, matches: Vec<Match>) -> Vec<Match> {
        matches.into_iter().map(|played| self.shown(played)).collect()
    }

    pub fn hidden_seats(&self, played: &Match) -> Vec<usize> {
        let others = played.players.iter().filter(|player| !self.sees_secrets_of(player.team));
        others.map(|player| player.seat).collect()
    }

    pub fn replay(&self, db: Db, played: &Match) -> Result<Replay> {
        let mut replay = Replay::read(&*db.replay(played.id)?)?;
        self.hidden_seats(played).into_iter().try_for_each(|seat| replay.redact_seat(seat))?;
        Ok(replay)
    }
}

impl FromRequestParts<Shared> for Visit {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, contest: &Shared) -> Answer<Self> {
        let visit = Self::new(contest, &parts.headers)?;
        // A cookie that has been revoked only signs its browser out.
        match parts.extensions.get::<ConnectInfo<SocketAddr>>() {
            Some(from) if visit.holder.is_none() && bearer(&parts.headers).is_some() => {
                Err(contest.quotas.refuse_token(from.ip()))
            }
            _ => Ok(visit),
        }
    }
}

impl FromRequestParts<Shared> for ByTeam {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, contest: &Shared) -> Answer<Self> {
        let visit = Visit::from_request_parts(parts, contest).await?;
        let Some(Holder::Team(team)) = visit.holder else { return Err(visit.refusal("teams")) };
        Ok(Self(visit, team))
    }
}

impl FromRequestParts<Shared> for ByOrganiser {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, contest: &Shared) -> Answer<Self> {
        let visit = Visit::from_request_parts(parts, contest).await?;
        let Some(Holder::Organiser) = visit.holder else {
            return Err(visit.refusal("the organiser"));
        };
        Ok(Self(visit))
    }
}
