//! The page that asks before a change is made.

use axum::response::Html;
use maud::{Markup, html};

use crate::web::caller::Caller;
use crate::web::pages::forms;
use crate::web::pages::layout::full_page;

/// A question to the organiser, with one button that says yes.
pub struct Confirmation {
    pub question: String,
    pub consequences: &'static str,
    /// The path that the form is sent to, and its fields.
    pub path: String,
    pub fields: Markup,
    pub button: &'static str,
    /// The page to which a no leads.
    pub back: String,
}

impl Confirmation {
    pub fn page(self, caller: &Caller) -> Html<String> {
        let content = html! {
            h1 { (self.question) }
            section {
                p { (self.consequences) }
                form method="post" action=(forms::action(&self.path)) {
                    (self.fields)
                    button { (self.button) }
                    a.cancel href=(self.back) { "Cancel" }
                }
            }
        };
        full_page(caller, &self.question, content)
    }
}
