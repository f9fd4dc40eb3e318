//! Signing in and out. The cookie holds the token, so revoking that ends every session.

use std::net::SocketAddr;

use axum::Form;
use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use axum::response::{Html, Redirect};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use maud::html;
use serde::Deserialize;

use super::{frame, home_of};
use crate::web::Answer;
use crate::web::visit::{COOKIE, Visit};

pub async fn page(visit: Visit) -> Html<String> {
    let main = html! {
        h1 { "Sign in" }
        section {
            form method="post" action="/sign-in" {
                label { "Token" input type="password" name="token" size="52" required autofocus; }
                button { "Sign in" }
            }
            p.quiet { "A team gets its token from the organiser, who gets one from " code { "botyard admin token" } "." }
        }
    };
    frame(&visit, "Sign in", main)
}

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
}

pub async fn sign_in(
    visit: Visit,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(SignIn { token }): Form<SignIn>,
) -> Answer<(CookieJar, Redirect)> {
    let holder = visit.read(|db| db.holder(&token))?;
    let holder = holder.ok_or_else(|| visit.contest.quotas.refuse_token(from.ip()))?;
    // The browser says so itself, whatever a proxy in between passes on.
    let is_secure =
        headers.get("origin").is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((COOKIE, token.trim().to_owned())).path("/").http_only(true);
    let cookie = cookie.same_site(SameSite::Lax).secure(is_secure);
    Ok((CookieJar::new().add(cookie), Redirect::to(&home_of(holder))))
}

pub async fn sign_out(cookies: CookieJar) -> (CookieJar, Redirect) {
    (cookies.remove(Cookie::build(COOKIE).path("/")), Redirect::to("/"))
}
