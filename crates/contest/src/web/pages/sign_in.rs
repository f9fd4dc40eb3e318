//! Signing in and out. The cookie holds the token, so revoking that signs every browser out.

use axum::Form;
use axum::http::{HeaderMap, header};
use axum::response::{Html, Redirect};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use maud::html;
use serde::Deserialize;

use super::layout::{full_page, home_path};
use crate::web::caller::{Caller, TOKEN_COOKIE};
use crate::web::client_address::ClientAddress;
use crate::web::error_response::ApiResult;

/// The form with which a team or the organiser signs in.
#[derive(Deserialize)]
pub struct SignInForm {
    token: String,
}

pub async fn page(caller: Caller) -> Html<String> {
    let content = html! {
        h1 { "Sign in" }
        section {
            form method="post" action="/sign-in" {
                label { "Token" input type="password" name="token" size="52" required autofocus; }
                button { "Sign in" }
            }
            p.quiet {
                "A team gets its token from the organiser, who gets one from "
                code { "botyard admin token" } "."
            }
        }
    };
    full_page(&caller, "Sign in", content)
}

pub async fn sign_in(
    caller: Caller,
    ClientAddress(from): ClientAddress,
    headers: HeaderMap,
    Form(SignInForm { token }): Form<SignInForm>,
) -> ApiResult<(CookieJar, Redirect)> {
    let Some(principal) = caller.read(|db| db.principal_of(&token))? else {
        return Err(caller.contest.quotas.refuse_token(from));
    };
    // The browser itself says whether it uses HTTPS, whatever a proxy in between passes on.
    let origin = headers.get(header::ORIGIN);
    let is_https = origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((TOKEN_COOKIE, token.trim().to_owned()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https);
    Ok((CookieJar::new().add(cookie), Redirect::to(&home_path(principal))))
}

pub async fn sign_out(cookies: CookieJar) -> (CookieJar, Redirect) {
    let cookies = cookies.remove(Cookie::build(TOKEN_COOKIE).path("/"));
    (cookies, Redirect::to("/"))
}
