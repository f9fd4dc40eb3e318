//! Who is there, who listens and who has paid; and the token that they pay with.

use botyard_aos::{Content, Id, Message};
use serde::{Deserialize, Serialize};

use super::post::{ARENA, Post};

pub const STAKE: u64 = 1000;
pub const COMING_UP: &str = "A round is coming up. Pay the stake to play.";
const GIFT: u64 = 10_000_000;
const TICKER: &str = "CRED";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub id: Id,
    pub balance: u64,
    pub listens: bool,
    /// It is expected in the next round, and ejected if it has not paid by then.
    pub is_registered: bool,
    /// What it has paid for the next round.
    pub stake: Option<u64>,
    /// The id under which it last addressed the game, if that is not the real one.
    pub alias: Option<Id>,
    pub is_gone: bool,
}

impl Account {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            balance: 0,
            listens: false,
            is_registered: false,
            stake: None,
            alias: None,
            is_gone: false,
        }
    }

    pub fn credit(&mut self, post: &mut Post, quantity: u64, reason: &str) {
        self.balance = self.balance.saturating_add(quantity);
        post.tell(self, credit_notice(ARENA, quantity).with("Reason", reason));
    }
}

fn credit_notice(sender: Id, quantity: u64) -> Content {
    let notice = Content::action("Credit-Notice").with("Sender", sender).with("Quantity", quantity);
    notice.with_data(format!("You received {quantity} from {sender}"))
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    pub accounts: Vec<Account>,
    pub wait_ends: u64,
    /// The fewest who must have paid for a round to start.
    pub quorum: usize,
}

/// The actions that are the lobby's or the token's, whatever the field.
pub fn is_lobby_action(action: &str) -> bool {
    is_token_action(action) || matches!(action, "Register" | "Unregister" | "GetGameState" | "Tick")
}

pub fn is_token_action(action: &str) -> bool {
    matches!(action, "RequestTokens" | "Transfer" | "Balance")
}

impl Lobby {
    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.accounts.iter().position(|account| account.id == id)
    }

    pub fn account(&self, id: Id) -> Option<&Account> {
        self.accounts.iter().find(|account| account.id == id)
    }

    pub fn account_mut(&mut self, id: Id) -> Option<&mut Account> {
        self.accounts.iter_mut().find(|account| account.id == id)
    }

    pub fn paid(&self) -> impl Iterator<Item = Id> {
        self.accounts.iter().filter(|it| it.stake.is_some() && !it.is_gone).map(|it| it.id)
    }

    pub fn register(&mut self, post: &mut Post, sender: usize, request: &Message) {
        let account = &mut self.accounts[sender];
        account.listens = true;
        account.is_registered |= request.content.tag("Mode") != Some("Listen");
        post.answer(account, request, Content::action("Registered"));
        let text = format!("{} has registered.", account.id);
        post.announce(&self.accounts, "New Player Registered", text);
    }

    pub fn unregister(&mut self, post: &mut Post, sender: usize, request: &Message) {
        let account = &mut self.accounts[sender];
        (account.listens, account.is_registered) = (false, false);
        post.answer(account, request, Content::action("Unregistered"));
    }

    pub fn give_tokens(&mut self, post: &mut Post, sender: usize, request: &Message) {
        let account = &mut self.accounts[sender];
        account.balance = account.balance.saturating_add(GIFT);
        post.answer(account, request, credit_notice(request.to, GIFT));
    }

    pub fn tell_balance(&self, post: &mut Post, sender: usize, request: &Message) {
        let account = &self.accounts[sender];
        let tags = Content::default().with("Balance", account.balance).with("Ticker", TICKER);
        post.answer(
            account,
            request,
            tags.with("Account", account.id).with_data(account.balance.to_string()),
        );
    }

    pub fn transfer(&mut self, post: &mut Post, sender: usize, request: &Message) {
        let (recipient, quantity) = match self.check_transfer(sender, &request.content) {
            Ok(transfer) => transfer,
            Err(error) => {
                let refusal = Content::action("Transfer-Error").with("Error", error);
                return post.answer(&self.accounts[sender], request, refusal);
            }
        };
        self.accounts[sender].balance -= quantity;
        let notice =
            Content::action("Debit-Notice").with("Recipient", recipient).with("Quantity", quantity);
        let text = format!("You transferred {quantity} to {recipient}");
        post.answer(&self.accounts[sender], request, notice.with_data(text));
        if let Some(payee) = self.account_mut(recipient) {
            payee.balance = payee.balance.saturating_add(quantity);
            post.tell(payee, credit_notice(request.from, quantity));
        } else if quantity >= STAKE {
            self.take_stake(post, sender, quantity);
        }
    }

    /// A recipient that is no process is the game.
    fn check_transfer(&self, sender: usize, request: &Content) -> Result<(Id, u64), &'static str> {
        let recipient = request.tag("Recipient").ok_or("Recipient is required.")?;
        let quantity =
            request.tag("Quantity").map(|text| text.trim().trim_end_matches(".0").parse());
        let Some(Ok(quantity @ 1..)) = quantity else {
            return Err("Quantity must be a whole number above 0.");
        };
        if quantity > self.accounts[sender].balance {
            return Err("Insufficient Balance!");
        }
        Ok((recipient.parse().unwrap_or(ARENA), quantity))
    }

    fn take_stake(&mut self, post: &mut Post, sender: usize, quantity: u64) {
        let account = &mut self.accounts[sender];
        if account.stake.is_some() {
            return account.credit(post, quantity, "Refund");
        }
        (account.stake, account.is_registered) = (Some(quantity), true);
        post.tell(account, Content::action("Payment-Received"));
        let text = format!("{} has paid, and plays in the next round.", account.id);
        post.announce(&self.accounts, "Player-Ready", text);
    }

    pub fn start_wait(&mut self, post: &mut Post, wait: u64) {
        self.wait_ends = post.clock + wait;
        post.announce(&self.accounts, "Started-Waiting-Period", COMING_UP);
    }

    pub fn refund_all(&mut self, post: &mut Post) {
        post.announce(
            &self.accounts,
            "Not-Enough-Players",
            "Too few have paid, so the wait starts again.",
        );
        for account in &mut self.accounts {
            if let Some(stake) = account.stake.take() {
                account.credit(post, stake, "Refund");
            }
        }
    }

    /// Uses up the players' stakes, and ejects those who only registered.
    pub fn close_entries(&mut self, post: &mut Post, plays: impl Fn(Id) -> bool) {
        for account in &mut self.accounts {
            if plays(account.id) {
                account.stake = None;
            } else if account.is_registered && account.stake.is_none() {
                (account.listens, account.is_registered) = (false, false);
                post.tell(account, Content::action("Ejected").with("Reason", "Did-Not-Pay"));
            }
        }
    }
}
