//! Getting all the bots ready before the first match.

use std::sync::Mutex;

use botyard_core::text::unique_name;
use botyard_runner::{
    AnyGame, Audition, Bot, Controls, Handling, Interrupted, MatchSpec, Named, Stop, audition,
    is_the_bots_fault,
};

use crate::{UrlClaim, lock};

pub struct Arrival {
    /// No other arrival has it.
    pub name: String,
    pub content_hash: Option<String>,
    /// Or why it cannot play.
    pub bot: anyhow::Result<Bot>,
}

/// Builds each bot and plays a brief match with it, `at_once` at a time.
pub fn gather(
    named: &[Named],
    usual: &MatchSpec,
    handling: &Handling,
    at_once: usize,
    stop: &Stop,
) -> anyhow::Result<Vec<Arrival>> {
    let game = botyard_runner::game(&usual.game)?;
    let controls = Controls { stop: stop.clone(), audience: None };
    let (waiting, arrived) = (Mutex::new(named.iter().enumerate()), Mutex::new(Vec::new()));
    let work = || {
        while let Some((index, named)) = { lock(&waiting).next() } {
            let arrival = receive(named, game, usual, handling, &controls);
            lock(&arrived).push((index, arrival));
        }
    };
    std::thread::scope(|scope| (0..at_once.min(named.len())).for_each(|_| drop(scope.spawn(work))));
    let mut arrived = std::mem::take(&mut *lock(&arrived));
    arrived.sort_by_key(|(index, _)| *index);
    let mut arrivals: Vec<_> = arrived.into_iter().map(|(_, it)| it).collect::<Result<_, _>>()?;
    settle_names(named, &mut arrivals);
    let bots = arrivals.iter().filter_map(|arrival| arrival.bot.as_ref().ok().cloned());
    usual.with_bots(bots.collect()).check_urls_differ()?;
    Ok(arrivals)
}

fn receive(
    named: &Named,
    game: &dyn AnyGame,
    usual: &MatchSpec,
    handling: &Handling,
    controls: &Controls,
) -> anyhow::Result<Arrival> {
    anyhow::ensure!(!controls.stop.is_cancelled(), Interrupted);
    let bot = match named.prepare(game, handling) {
        Ok(bot) => bot,
        Err(error) if is_the_bots_fault(&error) => {
            return Ok(Arrival { name: named.label(), content_hash: None, bot: Err(error) });
        }
        Err(error) => return Err(error),
    };
    let (_claim, content_hash) = (UrlClaim::wait_for(&bot), bot.content_hash.clone());
    Ok(match audition(game, usual, &bot, controls)? {
        Audition::Passed { name } => Arrival { name, content_hash, bot: Ok(bot) },
        Audition::Failed { reason } => Arrival {
            name: bot.label().to_owned(),
            content_hash,
            bot: Err(anyhow::anyhow!(reason)),
        },
    })
}

/// Names that the user chose come first, so that no bot can take one by claiming it.
fn settle_names(named: &[Named], arrivals: &mut [Arrival]) {
    let mut order = Vec::from_iter(named.iter().zip(arrivals));
    order.sort_by_key(|(named, it)| {
        named.name.is_none() && !it.bot.as_ref().is_ok_and(Bot::is_built_in)
    });
    let mut taken = Vec::new();
    for (_, arrival) in order {
        arrival.name = unique_name(&arrival.name, |name| taken.iter().any(|it| it == name));
        taken.push(arrival.name.clone());
    }
}
