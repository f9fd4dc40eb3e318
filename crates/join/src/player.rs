//! The user's bot as a host knows it.

use botyard_host::joiners::protocol::safe_sentence;

use crate::identity::Identity;
use crate::own_bot::OwnBot;

/// The user's bot with its name and its key. It outlasts a connection.
pub struct Player {
    pub bot: OwnBot,
    pub identity: Identity,
    /// The row and the link that the user was last told of.
    announced: Option<(String, Option<String>)>,
}

impl Player {
    pub fn new(bot: OwnBot, identity: Identity) -> Self {
        Self { bot, identity, announced: None }
    }

    /// Says that the host has let the bot in, under the name `row`.
    pub fn note_admitted(&mut self, row: &str, link: Option<&str>) {
        self.bot.note_come_up();
        let row = safe_sentence(row);
        let link = link.map(safe_sentence);
        let news = Some((row.clone(), link.clone()));
        if self.announced != news {
            let wanted = &self.identity.name;
            if row != *wanted {
                tracing::info!("the name {wanted} is another bot's; NAME=BOT chooses another");
            }
            if let Some(link) = link {
                tracing::info!("watch your matches at {link}");
            }
        }
        self.announced = news;
        tracing::info!("waiting for a match as {row}");
    }
}
