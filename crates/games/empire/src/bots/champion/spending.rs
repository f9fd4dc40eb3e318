//! Buying what gives the most for its price, and saving up if that is still too dear.

use std::iter::successors;

use super::analysis::{Analysis, UnitStats};
use super::expansion::{self, ExpansionPlan, SettlerOrder, income_from};
use super::weights::{
    ANY_UPGRADE_GAIN, BEST_UNIT_GAIN, DELAYED_TOWN, DEPLOYMENT_STEP, HORIZON, NEW_TOWN, SAFETY,
    SETTLER, TOWN_DEFENSE_GAIN, TOWN_RISK, UNIT_PRICE, UPGRADE_INCOME,
};
use crate::bots::PurchasePlan;
use crate::catalogue::{UnitType, Upgrade};
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Player, Position};

/// Something that the player could buy, and what that would gain.
struct Offer {
    /// The purchase, or `None` for a town whose settler is still on its way.
    purchase: Option<Action>,
    /// The price, with that of all that has to be bought first.
    price: u32,
    gain: f32,
}

impl Offer {
    fn gain_per_money(&self) -> f32 {
        self.gain / f32::max(self.price as f32, 0.5)
    }
}

/// The offer that gains the most for its price. Of equal ones it is the last.
fn best_for_money(offers: impl Iterator<Item = Offer>) -> Option<Offer> {
    offers.max_by(|a, b| a.gain_per_money().total_cmp(&b.gain_per_money()))
}

/// All the purchases of a turn.
pub fn plan(position: &Position, seat: usize) -> Vec<Action> {
    let mut plan = PurchasePlan::new(position, seat);
    // A new town changes what is in danger and where units can be bought, so it is analysed anew.
    loop {
        let position = plan.position.clone();
        let analysis = Analysis::new(&position, seat);
        let needs_new_analysis = Buyer::new(&analysis).buy(&mut plan);
        if !needs_new_analysis {
            return plan.purchases;
        }
    }
}

/// A node where units can be bought.
struct RecruitingNode {
    node: Node,
    /// What being there adds to the worth of a unit.
    bonus: f32,
}

/// Chooses purchases for as long as one analysis holds.
struct Buyer<'a> {
    analysis: &'a Analysis<'a>,
    expansion: ExpansionPlan,
    /// The units on each node, with those that it has chosen.
    stacks: PerNode<Vec<UnitStats>>,
    recruiting_nodes: Vec<RecruitingNode>,
    income: f32,
    /// The rounds of income that count.
    horizon: f32,
    is_saving_for_town: bool,
}

impl<'a> Buyer<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let Analysis { position, seat, .. } = *analysis;
        let expansion = expansion::plan(analysis);
        Self {
            analysis,
            recruiting_nodes: recruiting_nodes(analysis, &expansion.spare_sites),
            expansion,
            stacks: analysis.stacks.clone(),
            income: (position.base_income(seat) * position.productivity(seat)) as f32 / 100.0,
            horizon: HORIZON.min(analysis.rounds_left() as f32),
            is_saving_for_town: false,
        }
    }

    /// Adds purchases to the plan. It gives `true` if it has stopped for a new analysis.
    fn buy(mut self, plan: &mut PurchasePlan) -> bool {
        let mut reserved = 0;
        loop {
            let offers = [self.town(plan), self.upgrade(plan), self.unit(plan, reserved)];
            let best = best_for_money(offers.into_iter().flatten());
            let Some(offer) = best.filter(|offer| offer.gain > 0.0) else { return false };
            let Some(purchase) = offer.purchase else {
                reserved = offer.price.saturating_sub(self.income as u32);
                self.is_saving_for_town = true;
                continue;
            };
            let can_afford = plan.position.price(purchase) + reserved <= plan.money();
            if !can_afford || !plan.add(purchase) {
                return false;
            }
            match purchase {
                Action::BuyUnit(kind, node) if self.expansion.spare_sites.is_empty() => {
                    self.stacks[node].push(self.analysis.stats(kind));
                }
                _ => return true,
            }
        }
    }

    /// The town that gains the most.
    fn town(&self, plan: &mut PurchasePlan) -> Option<Offer> {
        let offers = self.expansion.orders.iter().filter_map(|order| self.town_at(order, plan));
        offers.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// The town of a settler that is on its site, or one edge from it.
    fn town_at(&self, order: &SettlerOrder, plan: &mut PurchasePlan) -> Option<Offer> {
        let settler = self.analysis.own_units()[order.settler];
        let purchase = match order.way[settler.node] {
            0 => Some(Action::BuyTown(order.site)),
            1 if !self.is_saving_for_town => None,
            _ => return None,
        };
        let income = income_from(&mut plan.position, plan.seat, order.site);
        let risk = TOWN_RISK * self.analysis.danger(order.site, &self.stacks[order.site]);
        let discount = if purchase.is_some() { 1.0 } else { DELAYED_TOWN };
        let gain = (income * self.horizon + NEW_TOWN - risk) * discount;
        Some(Offer { purchase, price: plan.position.settings.town_price, gain })
    }

    /// The first step towards the upgrade that pays best, with all that it needs.
    fn upgrade(&self, plan: &PurchasePlan) -> Option<Offer> {
        let settings = &plan.position.settings;
        let player = &plan.position.players[plan.seat];
        let base_income = plan.position.base_income(plan.seat) as f32;
        let best_unit_now = self.best_unit_worth(player, &[]);
        let offer_for = |goal: &Upgrade| {
            let needs = successors(Some(goal), |upgrade| settings.upgrade(upgrade.dependency));
            let chain =
                Vec::from_iter(needs.take_while(|upgrade| !player.meets(upgrade.upgradeid)));
            let first = chain.last()?;
            // Saving up for long would leave the towns open.
            if first.price as f32 > player.money as f32 + 2.0 * self.income {
                return None;
            }
            let total = |field: fn(&Upgrade) -> u32| chain.iter().copied().map(field).sum::<u32>();
            let productivity = total(|upgrade| upgrade.productivity_bonus) as f32 / 100.0;
            let defense = total(|upgrade| upgrade.defense_bonus) as f32 / 100.0;
            let better_unit = self.best_unit_worth(player, &chain) / best_unit_now - 1.0;
            let share = productivity
                + TOWN_DEFENSE_GAIN * defense
                + BEST_UNIT_GAIN * better_unit
                + ANY_UPGRADE_GAIN;
            Some(Offer {
                purchase: Some(Action::BuyUpgrade(first.upgradeid)),
                price: total(|upgrade| upgrade.price),
                gain: UPGRADE_INCOME * base_income * share * self.horizon,
            })
        };
        best_for_money(settings.upgrades.iter().filter_map(offer_for))
    }

    /// The worth of the best unit that the player could buy if it had these upgrades too.
    fn best_unit_worth(&self, player: &Player, extra: &[&Upgrade]) -> f32 {
        let is_unlocked = |kind: &&UnitType| {
            let needed = kind.dependency;
            player.meets(needed) || extra.iter().any(|upgrade| upgrade.upgradeid == needed)
        };
        let kinds = self.analysis.position.settings.units.iter().filter(is_unlocked);
        kinds.map(|kind| self.analysis.stats(kind.unitid).worth).fold(1.0, f32::max)
    }

    /// The best type of unit on the best node, for the money that is not reserved.
    fn unit(&self, plan: &PurchasePlan, reserved: u32) -> Option<Offer> {
        let player = &plan.position.players[plan.seat];
        let room = plan.position.room_for_units(plan.seat);
        if room == 0 {
            return None;
        }
        let money = player.money.saturating_sub(reserved);
        let can_buy = |kind: &&UnitType| player.meets(kind.dependency) && kind.price <= money;
        let kinds = Vec::from_iter(plan.position.settings.units.iter().filter(can_buy));
        let mut best = None;
        let mut best_net_gain = f32::NEG_INFINITY;
        for &RecruitingNode { node, bonus } in &self.recruiting_nodes {
            let mut stack = self.stacks[node].clone();
            let danger = self.analysis.danger(node, &stack);
            for kind in &kinds {
                let stats = self.analysis.stats(kind.unitid);
                stack.push(stats);
                let averted = danger - self.analysis.danger(node, &stack);
                stack.pop();
                let gain = stats.worth + bonus + SAFETY * averted;
                // With more money than room, the price hardly matters.
                let price = kind.price as f32;
                let scarcity = f32::min(room as f32 * price / f32::max(money as f32, 1.0), 1.0);
                let net_gain = gain - UNIT_PRICE * scarcity * price;
                if net_gain > best_net_gain {
                    let purchase = Some(Action::BuyUnit(kind.unitid, node));
                    best = Some(Offer { purchase, price: kind.price, gain });
                    best_net_gain = net_gain;
                }
            }
        }
        best
    }
}

/// The player's free land. New units are wanted near a spare site, or else near the front.
fn recruiting_nodes(analysis: &Analysis, spare_sites: &[Node]) -> Vec<RecruitingNode> {
    let Analysis { position, seat, .. } = *analysis;
    let land = position.towns_of(seat).chain(position.territory_of(seat));
    let land = Vec::from_iter(land.filter(|&node| !analysis.is_enemy(analysis.holders[node])));
    let front = analysis.front();
    let to_site = position.graph.distances(spare_sites.iter().copied());
    let nearest = land.iter().map(|&node| front[node]).fold(f32::MAX, f32::min);
    let bonus = |node: Node| {
        if spare_sites.is_empty() {
            DEPLOYMENT_STEP * (nearest - front[node])
        } else {
            SETTLER - DEPLOYMENT_STEP * to_site[node].min(20) as f32
        }
    };
    land.iter().map(|&node| RecruitingNode { node, bonus: bonus(node) }).collect()
}
