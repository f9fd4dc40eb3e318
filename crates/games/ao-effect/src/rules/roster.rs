//! Who is there, who listens and who has paid; and the token that they pay with.

use botyard_aos::{Content, Id, Message};
use serde::{Deserialize, Serialize};

use super::account::{Account, STAKE};
use super::network::{ARENA, ArenaNetwork};

const WAIT_EVENT: &str = "Started-Waiting-Period";
const WAIT_TEXT: &str = "A round is coming up. Pay the stake to play.";
/// The tokens that a process gets whenever it asks for some.
const GIFT: u64 = 10_000_000;
const TICKER: &str = "CRED";

/// The accounts of all processes, and the terms of the next round. The manual calls it the lobby.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub accounts: Vec<Account>,
    /// When the wait for the next round ends.
    pub wait_ends: u64,
    /// The fewest who must have paid for a round to start.
    pub quorum: usize,
}

/// A `Transfer` that the sender can afford.
struct Transfer {
    recipient: Id,
    quantity: u64,
}

/// Whether the arena itself answers this action, even if an arena script replaces the field.
pub fn is_roster_action(action: &str) -> bool {
    is_token_action(action) || matches!(action, "Register" | "Unregister" | "GetGameState" | "Tick")
}

pub fn is_token_action(action: &str) -> bool {
    matches!(action, "RequestTokens" | "Transfer" | "Balance")
}

/// The `Quantity` of a `Transfer`, if it is a whole number above 0.
pub fn transfer_quantity(request: &Content) -> Option<u64> {
    let digits = request.tag("Quantity")?.trim().trim_end_matches(".0");
    digits.parse().ok().filter(|&quantity| quantity > 0)
}

/// Pays tokens from the arena, and tells the process why.
pub fn credit(network: &mut ArenaNetwork, account: &mut Account, quantity: u64, reason: &str) {
    account.deposit(quantity);
    network.tell(account, credit_notice(ARENA, quantity).with("Reason", reason));
}

fn credit_notice(sender: Id, quantity: u64) -> Content {
    let notice = Content::action("Credit-Notice").with("Sender", sender).with("Quantity", quantity);
    notice.with_data(format!("You received {quantity} from {sender}"))
}

impl Roster {
    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.accounts.iter().position(|account| account.id == id)
    }

    pub fn account(&self, id: Id) -> Option<&Account> {
        self.accounts.iter().find(|account| account.id == id)
    }

    pub(super) fn account_mut(&mut self, id: Id) -> Option<&mut Account> {
        self.accounts.iter_mut().find(|account| account.id == id)
    }

    /// The processes that have paid for the next round, and are still there.
    pub fn paid(&self) -> impl Iterator<Item = Id> {
        let has_paid = |account: &&Account| account.stake.is_some() && !account.is_gone;
        self.accounts.iter().filter(has_paid).map(|account| account.id)
    }

    /// Adds an account, in place of any with the same id.
    pub(super) fn join(&mut self, network: &mut ArenaNetwork, account: &Account) {
        self.accounts.retain(|other| other.id != account.id);
        self.accounts.push(account.clone());
        network.announce(std::slice::from_ref(account), WAIT_EVENT, WAIT_TEXT);
    }

    pub(super) fn register(
        &mut self,
        network: &mut ArenaNetwork,
        sender: usize,
        request: &Message,
    ) {
        let account = &mut self.accounts[sender];
        account.listens = true;
        account.is_registered |= request.content.tag("Mode") != Some("Listen");
        network.answer(account, request, Content::action("Registered"));
        let text = format!("{} has registered.", account.id);
        network.announce(&self.accounts, "New Player Registered", text);
    }

    pub(super) fn unregister(
        &mut self,
        network: &mut ArenaNetwork,
        sender: usize,
        request: &Message,
    ) {
        let account = &mut self.accounts[sender];
        account.unregister();
        network.answer(account, request, Content::action("Unregistered"));
    }

    pub(super) fn give_tokens(
        &mut self,
        network: &mut ArenaNetwork,
        sender: usize,
        request: &Message,
    ) {
        let account = &mut self.accounts[sender];
        account.deposit(GIFT);
        network.answer(account, request, credit_notice(request.to, GIFT));
    }

    pub(super) fn tell_balance(
        &self,
        network: &mut ArenaNetwork,
        sender: usize,
        request: &Message,
    ) {
        let account = &self.accounts[sender];
        let answer = Content::default()
            .with("Balance", account.balance)
            .with("Ticker", TICKER)
            .with("Account", account.id)
            .with_data(account.balance.to_string());
        network.answer(account, request, answer);
    }

    pub(super) fn transfer(
        &mut self,
        network: &mut ArenaNetwork,
        sender: usize,
        request: &Message,
    ) {
        let Transfer { recipient, quantity } = match self.read_transfer(sender, &request.content) {
            Ok(transfer) => transfer,
            Err(error) => {
                let refusal = Content::action("Transfer-Error").with("Error", error);
                network.answer(&self.accounts[sender], request, refusal);
                return;
            }
        };
        self.accounts[sender].balance -= quantity;
        let notice = Content::action("Debit-Notice")
            .with("Recipient", recipient)
            .with("Quantity", quantity)
            .with_data(format!("You transferred {quantity} to {recipient}"));
        network.answer(&self.accounts[sender], request, notice);
        if let Some(payee) = self.account_mut(recipient) {
            payee.deposit(quantity);
            network.tell(payee, credit_notice(request.from, quantity));
        } else if quantity >= STAKE {
            self.take_stake(network, sender, quantity);
        }
    }

    /// Fails with the `Error` tag of the answer. A recipient that is no id stands for the arena.
    fn read_transfer(&self, sender: usize, request: &Content) -> Result<Transfer, &'static str> {
        let recipient = request.tag("Recipient").ok_or("Recipient is required.")?;
        let quantity =
            transfer_quantity(request).ok_or("Quantity must be a whole number above 0.")?;
        if quantity > self.accounts[sender].balance {
            return Err("Insufficient Balance!");
        }
        Ok(Transfer { recipient: recipient.parse().unwrap_or(ARENA), quantity })
    }

    fn take_stake(&mut self, network: &mut ArenaNetwork, sender: usize, quantity: u64) {
        let account = &mut self.accounts[sender];
        if account.stake.is_some() {
            credit(network, account, quantity, "Refund");
            return;
        }
        account.stake = Some(quantity);
        account.is_registered = true;
        network.tell(account, Content::action("Payment-Received"));
        let text = format!("{} has paid, and plays in the next round.", account.id);
        network.announce(&self.accounts, "Player-Ready", text);
    }

    pub(super) fn start_wait(&mut self, network: &mut ArenaNetwork, wait: u64) {
        self.wait_ends = network.clock + wait;
        network.announce(&self.accounts, WAIT_EVENT, WAIT_TEXT);
    }

    pub(super) fn refund_all(&mut self, network: &mut ArenaNetwork) {
        let text = "Too few have paid, so the wait starts again.";
        network.announce(&self.accounts, "Not-Enough-Players", text);
        for account in &mut self.accounts {
            if let Some(stake) = account.stake.take() {
                credit(network, account, stake, "Refund");
            }
        }
    }

    /// Uses up the players' stakes, and ejects those who only registered.
    pub(super) fn close_entries(&mut self, network: &mut ArenaNetwork, plays: impl Fn(Id) -> bool) {
        for account in &mut self.accounts {
            if plays(account.id) {
                account.stake = None;
            } else if account.is_registered && account.stake.is_none() {
                account.unregister();
                network.tell(account, Content::action("Ejected").with("Reason", "Did-Not-Pay"));
            }
        }
    }
}
