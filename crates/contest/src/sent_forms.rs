//! What came of the forms that were sent lately, so that sending one again does nothing new.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use botyard_core::lock;
use jiff::Timestamp;
use lru::LruCache;

use crate::store::{Credentials, Principal};

/// New tokens can be seen for this long.
const KEPT_FOR: Duration = Duration::from_hours(1);
const MOST_FOR_A_PRINCIPAL: NonZero<usize> = NonZero::new(200).unwrap();

/// Each principal's latest forms, by their id. Tokens are among them, so they are only in memory.
#[derive(Default)]
pub struct SentForms(Mutex<HashMap<Principal, LruCache<String, Arc<Slot>>>>);

/// One form with one input, however often it is sent.
#[derive(Default)]
struct Slot {
    /// A second sending waits here for the first.
    turn: tokio::sync::Mutex<()>,
    latest: Mutex<Option<Arc<SentForm>>>,
}

/// A form that was sent, and what came of it.
pub struct SentForm {
    pub id: String,
    pub time: Timestamp,
    pub input: FormInput,
    /// The error is in words for the sender.
    pub outcome: Result<Done, String>,
}

/// What was typed into a form.
pub struct FormInput {
    /// Tells the form from the others on its page.
    pub form_name: String,
    pub text: String,
}

/// What a form has done.
pub struct Done {
    /// The page that shows it.
    pub page: String,
    /// It tells of the past, as a browser can go back to it when it no longer holds.
    pub message: String,
    pub new_tokens: Vec<Credentials>,
}

impl Done {
    pub fn new(page: impl Into<String>, message: impl Into<String>) -> Self {
        Self { page: page.into(), message: message.into(), new_tokens: Vec::new() }
    }
}

impl SentForms {
    /// Runs `action`, unless the form with this id has succeeded before.
    pub async fn once(
        &self,
        sender: Principal,
        id: String,
        input: FormInput,
        action: impl Future<Output = Result<Done, String>>,
    ) -> Arc<SentForm> {
        let slot = self.slot(sender, id.clone());
        let _turn = slot.turn.lock().await;
        if let Some(earlier) = slot.recent().filter(|earlier| earlier.outcome.is_ok()) {
            return earlier;
        }
        let outcome = action.await;
        let sent = Arc::new(SentForm { id, time: Timestamp::now(), input, outcome });
        *lock(&slot.latest) = Some(sent.clone());
        sent
    }

    pub fn get(&self, sender: Principal, id: &str) -> Option<Arc<SentForm>> {
        lock(&self.0).get(&sender)?.peek(id)?.recent()
    }

    /// A principal's forms, the latest first.
    pub fn all_of(&self, sender: Principal) -> Vec<Arc<SentForm>> {
        let by_sender = lock(&self.0);
        let slots = by_sender.get(&sender).into_iter().flatten();
        slots.filter_map(|(_, slot)| slot.recent()).collect()
    }

    fn slot(&self, sender: Principal, id: String) -> Arc<Slot> {
        let mut by_sender = lock(&self.0);
        let slots = by_sender.entry(sender).or_insert_with(|| LruCache::new(MOST_FOR_A_PRINCIPAL));
        slots.get_or_insert(id, Arc::default).clone()
    }
}

impl Slot {
    fn recent(&self) -> Option<Arc<SentForm>> {
        lock(&self.latest).clone().filter(|sent| Timestamp::now() < sent.time + KEPT_FOR)
    }
}

impl SentForm {
    pub fn new_tokens(&self) -> &[Credentials] {
        self.outcome.as_ref().map_or(&[], |done| &done.new_tokens)
    }
}
