//! One bot in the queue, from its registration until its match is over.

use std::time::{Duration, Instant};

use botyard_link::Transport;
use botyard_referee::{Link, Presence, Tunnel};

use crate::roster::Claim;

/// The number of an entry. Later registrations have higher ones.
pub type Ticket = u64;

/// A bot that has taken no connection for this long is more than just slow to listen.
pub const NOTABLE_OUTAGE: Duration = Duration::from_secs(1);

/// What a bot's owner should know about its row.
pub enum Notice {
    Numbered {
        wanted: String,
        row: String,
    },
    /// It is taken for the restart of a bot that had another port.
    Moved {
        row: String,
    },
    Undecided {
        wanted: String,
    },
}

/// A bot that has registered.
pub struct Entry {
    pub claim: Claim,
    /// Its row in the standings. It has none while it may be the restart of another entry.
    pub row: Option<String>,
    pub notice: Option<Notice>,
    pub joined: Instant,
    /// How long it may be kept waiting for other opponents.
    pub patience: Duration,
    pub stage: Stage,
    /// Its table has this while the bot is seated.
    pub link: Option<Link>,
    /// Whether it plays through `botyard join`, and so listens nowhere.
    pub is_joiner: bool,
    pub presence: Presence,
    pub outage: Option<Outage>,
    /// Whether a namesake waits to learn if this bot is still running.
    pub is_asked_for: bool,
    /// Until this time, whoever listens at its port may be another bot, which has been refused.
    pub doubted_until: Option<Instant>,
    /// It is neither dialled nor seated before this time.
    pub paused_until: Instant,
}

/// What is being done with an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    /// It is being dialled, to see whether it is there.
    Checking,
    /// It has been chosen for a table, whose bots are being dialled.
    Chosen,
    Seated {
        since: Instant,
    },
    /// Its match is over. It may register again in a moment.
    Left {
        at: Instant,
        played_for: Duration,
    },
}

/// A time in which a bot has taken no connection.
#[derive(Clone, Copy)]
pub struct Outage {
    pub since: Instant,
    /// When the latest attempt began.
    pub last_tried: Instant,
    pub is_reported: bool,
}

impl Entry {
    pub fn new(claim: Claim, link: Link) -> Self {
        let now = Instant::now();
        Self {
            claim,
            row: None,
            notice: None,
            joined: now,
            patience: Duration::ZERO,
            stage: Stage::Waiting,
            is_joiner: matches!(link, Link::Tunnel(_)),
            link: Some(link),
            presence: Presence::default(),
            outage: None,
            is_asked_for: false,
            doubted_until: None,
            paused_until: now,
        }
    }

    /// What the log calls it.
    pub fn label(&self) -> &str {
        self.row.as_deref().unwrap_or(&self.claim.name)
    }

    /// The way to a joiner's bot, unless its table has that.
    pub fn tunnel(&self) -> Option<&Tunnel> {
        match &self.link {
            Some(Link::Tunnel(tunnel)) => Some(tunnel),
            _ => None,
        }
    }

    /// Takes another registration of the same name and place.
    pub fn register_again(&mut self, transport: Box<dyn Transport>) {
        if self.link.is_none() {
            // Its messages name no match, so a second seat would confuse it.
            tracing::info!("{} registered again while playing, and keeps its seat", self.label());
            return;
        }
        tracing::info!("{} registered again, and keeps its place", self.label());
        self.link = Some(Link::Network(transport));
        self.outage = None;
        self.paused_until = Instant::now();
    }

    /// Notes it if the bot's table has dismissed it.
    pub fn follow_seat(&mut self) {
        if let Stage::Seated { since } = self.stage
            && !self.presence.is_seated()
        {
            self.stage = Stage::Left { at: Instant::now(), played_for: since.elapsed() };
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Checking) && self.outage.is_none()
    }

    /// Whether it has taken a connection, or has come straight from a match.
    pub fn has_been_reached(&self) -> bool {
        self.presence.was_seen_after(self.joined) || !self.patience.is_zero()
    }

    pub fn has_left(&self) -> bool {
        matches!(self.stage, Stage::Left { .. })
    }

    pub fn is_doubted(&self) -> bool {
        self.doubted_until.is_some_and(|until| Instant::now() < until)
    }

    /// Whether it is known who the bot is, and nothing says that it has gone.
    pub fn is_fit_to_play(&self) -> bool {
        self.row.is_some() && self.outage.is_none() && !self.is_doubted()
    }

    pub fn can_be_chosen(&self) -> bool {
        self.is_free() && self.is_fit_to_play()
    }

    pub fn needs_check(&self) -> bool {
        self.is_free() && (self.outage.is_some() || self.is_asked_for || self.is_doubted())
    }

    fn is_free(&self) -> bool {
        self.stage == Stage::Waiting && self.paused_until <= Instant::now()
    }

    /// Whether the bot was still running after this time; `None` if that is not known yet.
    pub fn was_running_after(&self, time: Instant) -> Option<bool> {
        if self.presence.was_seen_after(time) {
            return Some(true);
        }
        let is_unreachable = self.outage.is_some_and(|outage| outage.last_tried > time);
        (is_unreachable || self.has_left()).then_some(false)
    }
}
