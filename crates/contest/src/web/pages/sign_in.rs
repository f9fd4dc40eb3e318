//! Signing in and out. The cookie holds the token, so revoking that signs every browser out.

use axum::Form;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms;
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
    form_page(&caller, "", html! {})
}

fn form_page(caller: &Caller, typed: &str, notice: Markup) -> Html<String> {
    let content = html! {
        (notice)
        h1 { "Sign in" }
        section {
            form method="post" action="/sign-in" {
                label.wide {
                    "Token"
                    input type="password" name="token" value=(typed) required autofocus;
                }
                button { "Sign in" }
            }
            p.quiet {
                "A team gets its token from the organiser, who gets one from "
                code { "botyard admin token" } "."
            }
        }
    };
    full_page(caller, "Sign in", content)
}

pub async fn sign_in(
    caller: Caller,
    ClientAddress(from): ClientAddress,
    headers: HeaderMap,
    Form(SignInForm { token }): Form<SignInForm>,
) -> ApiResult<Response> {
    let Some(principal) = caller.read(|db| db.principal_of(&token))? else {
        let refusal = caller.contest.quotas.refuse_token(from);
        let page = form_page(&caller, &token, forms::error_notice(&refusal.message));
        return Ok((refusal.status, page).into_response());
    };
    // The browser itself says whether it uses HTTPS, whatever a proxy in between passes on.
    let origin = headers.get(header::ORIGIN);
    let is_https = origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((TOKEN_COOKIE, token.trim().to_owned()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https);
    Ok((CookieJar::new().add(cookie), Redirect::to(&home_path(principal))).into_response())
}

pub async fn sign_out(cookies: CookieJar) -> (CookieJar, Redirect) {
    let cookies = cookies.remove(Cookie::build(TOKEN_COOKIE).path("/"));
    (cookies, Redirect::to("/"))
}
