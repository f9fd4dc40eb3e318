//! The strongest built-in hive. It forages from memory until the colony is full grown, then walks
//! one stack onto the enemy's hill, leaves a garrison there and harvests the whole map. When its
//! own hill is taken, it gathers out of reach and takes it back.

mod army;
mod atlas;
mod foraging;
mod larder;
mod roster;
mod routes;
mod scouting;

use army::{Army, Campaign};
use atlas::{Atlas, HOME};
use botyard_core::Policy;
use botyard_core::draw::{Drawing, Point};
use foraging::Outlook;
use larder::Larder;
use roster::{Job, Member};
use routes::{Nerve, Routes};

use crate::observation::AntView;
use crate::{Cell, Move, Settings, World};

/// After this many rounds of giving way, an ant takes its chance.
const PATIENCE: u32 = 12;

pub struct Champion {
    rounds: u32,
    atlas: Atlas,
    larder: Larder,
    routes: Routes,
    members: Vec<Member>,
    army: Army,
}

impl Champion {
    pub fn new(settings: &Settings) -> Self {
        Self {
            rounds: settings.rounds,
            atlas: Atlas::new(),
            larder: Larder::new(settings.regrow),
            routes: Routes::default(),
            members: Vec::new(),
            army: Army::new(settings.max_ants),
        }
    }

    fn observe(&mut self, ants: &[AntView]) {
        roster::call_roll(&mut self.members, ants);
        for member in &self.members {
            match (member.has_just_loaded, member.laden) {
                (true, _) => self.larder.took_from(member.cell),
                (_, false) => self.larder.found_nothing_at(member.cell),
                _ => {}
            }
        }
        self.larder.regrow(self.atlas.round);
        self.atlas.observe(ants);
        self.larder.observe(&self.atlas);
        self.routes.begin_round(&self.atlas);
    }

    fn plan(&mut self) {
        // Under another referee the match may be longer than the settings say.
        let rounds_left = (self.rounds + 1).checked_sub(self.atlas.round).filter(|&left| left > 0);
        let rounds_left = rounds_left.unwrap_or(self.rounds) as i32;
        self.army.plan(&mut self.members, &mut self.routes, &self.atlas, rounds_left);
        let spies = self.army.spies_wanted(&self.members, &self.atlas, rounds_left);
        scouting::send_spies(spies, &mut self.members, &mut self.routes, &self.atlas);
        let outlook = Outlook { atlas: &self.atlas, larder: &self.larder, rounds_left };
        foraging::share_out(&mut self.members, &mut self.routes, &outlook);
    }

    fn goal(&self, member: &Member) -> (Cell, Nerve) {
        let nerve = if member.held_up > PATIENCE { Nerve::Bold } else { Nerve::Wary };
        match (member.job, self.army.campaign) {
            (Job::Soldier, Campaign::Muster { at, .. }) if at == member.cell => (at, Nerve::Bold),
            (Job::Soldier, Campaign::Muster { at, .. }) => (at, Nerve::Wary),
            (Job::Soldier, _) => (self.army.target().unwrap_or(HOME), Nerve::Bold),
            (Job::Fetch(spot) | Job::Scout(spot) | Job::Spy(spot), _) if !member.laden => {
                (spot, nerve)
            }
            _ => (HOME, nerve),
        }
    }

    fn order(&mut self, index: usize) -> Move {
        let member = self.members[index];
        let (goal, nerve) = self.goal(&member);
        let step = self.routes.step(&self.atlas, member.cell, goal, nerve);
        let gave_way = self.atlas.has_foe_within(3, member.cell)
            && (member.cell + step).distance(goal) >= member.cell.distance(goal);
        let held_up = if gave_way { member.held_up + 2 } else { member.held_up.saturating_sub(1) };
        self.members[index] = Member { cell: member.cell + step, held_up, ..member };
        step
    }
}

impl Policy<World> for Champion {
    fn act(&mut self, ants: &Vec<AntView>) -> Vec<Move> {
        self.observe(ants);
        self.plan();
        (0..ants.len()).map(|index| self.order(index)).collect()
    }

    fn drawings(&self, _: &Vec<AntView>) -> Vec<Drawing> {
        const MOST_ANTS: usize = 100;
        let point = |Cell { x, y }| Point::Cell(x.into(), y.into());
        let errand = |member: &Member| {
            let colour = match member.job {
                Job::Soldier => "crimson",
                _ if member.laden => return None,
                Job::Fetch(_) => "seagreen",
                Job::Scout(_) | Job::Spy(_) | Job::Free => "slateblue",
            };
            Some(Drawing::line([member.cell, self.goal(member).0].map(point), colour))
        };
        let mut plans = Vec::from_iter(self.members.iter().take(MOST_ANTS).filter_map(errand));
        plans.dedup();
        plans.extend(match self.army.campaign {
            Campaign::Muster { at, .. } => {
                Some(Drawing::circle(point(at), 1.2, "crimson").saying("muster"))
            }
            _ => self
                .army
                .target()
                .map(|at| Drawing::circle(point(at), 1.5, "crimson").saying("target")),
        });
        plans
    }
}
