//! What all forms share. Each is safe to send twice, and leads to a page that says what it did.
//! After an error that is the form's own page, with its input.

use axum::response::Redirect;
use botyard_referee::fresh_seed;
use maud::{Markup, html};
use serde::Deserialize;

use crate::api_error::ApiError;
use crate::error::Result;
use crate::sent_forms::{Done, FormInput};
use crate::web::caller::Caller;

/// The query string that a form is sent with.
#[derive(Deserialize)]
pub struct FormQuery {
    /// It is new each time that the form is shown.
    #[serde(default = "fresh_nonce")]
    nonce: String,
}

/// A form as it has arrived.
pub struct Sending {
    query: FormQuery,
    input: FormInput,
    /// The page with the form, to which an error leads back.
    page: String,
}

impl FormQuery {
    /// `text` is all that was put into the form, and `page` is where the form is.
    pub fn sending(self, form_name: &str, text: &str, page: impl Into<String>) -> Sending {
        let input = FormInput { form_name: form_name.to_owned(), text: text.to_owned() };
        Sending { query: self, input, page: page.into() }
    }
}

impl Sending {
    /// Runs `action`, unless this form has been sent before with the same input.
    pub async fn once(
        self,
        caller: &Caller,
        action: impl Future<Output = Result<Done>>,
    ) -> Redirect {
        let Self { query, input, page } = self;
        let sender = caller.principal.expect("a form's handler has checked who has sent it");
        let identity = format!("{:?}", [&query.nonce, &input.form_name, &input.text]);
        let id = blake3::hash(identity.as_bytes()).to_hex()[..16].to_owned();
        let action = async { action.await.map_err(|error| ApiError::from(error).message) };
        let sent = caller.contest.sent_forms.once(sender, id, input, action).await;

        let page = sent.outcome.as_ref().map_or(&page, |done| &done.page);
        let (page, anchor) = page.split_at(page.find('#').unwrap_or(page.len()));
        let separator = if page.contains('?') { '&' } else { '?' };
        Redirect::to(&format!("{page}{separator}sent={}{anchor}", sent.id))
    }
}

fn fresh_nonce() -> String {
    format!("{:x}", fresh_seed().0)
}

/// The `action` of a form that is sent to this path.
pub fn action(path: &str) -> String {
    format!("{path}?nonce={}", fresh_nonce())
}

/// What was put into the form of this name, if the page is shown because that has failed.
pub fn refused_input<'a>(caller: &'a Caller, form_name: &str) -> Option<&'a str> {
    let sent = caller.sent_form.as_ref()?;
    let is_refused = sent.outcome.is_err() && sent.input.form_name == form_name;
    is_refused.then_some(&sent.input.text)
}

/// What came of the form that has led to this page.
pub fn notice(caller: &Caller) -> Markup {
    match caller.sent_form.as_ref().map(|sent| &sent.outcome) {
        None => html! {},
        Some(Ok(done)) => html! { p #notice role="status" { (done.message) } },
        Some(Err(cause)) => error_notice(cause),
    }
}

pub fn error_notice(cause: &str) -> Markup {
    html! { p #notice role="alert" { (cause) "." } }
}

/// A name within a sentence, kept from changing the order of the words around it.
pub fn isolated(name: &str) -> String {
    format!("\u{2068}{name}\u{2069}")
}
