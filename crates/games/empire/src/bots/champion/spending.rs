//! Buying what gives the most for its price, and saving up if that is still too dear.

use super::settling::{self, Settling, income_from};
use super::survey::{Survey, Troop};
use super::weights::{
    ARMS, CHOICE, HORIZON, MUSTER, NEW_TOWN, PATIENCE, RESEARCH, SAFETY, SETTLER, THRIFT,
    TOWN_RISK, WALLS,
};
use crate::bots::Basket;
use crate::catalogue::Upgrade;
use crate::graph::{Node, PerNode};
use crate::rules::{Action, Position};

struct Offer {
    /// `None` for a town whose settler is still on its way.
    purchase: Option<Action>,
    /// With all that has to be bought first.
    price: u32,
    gain: f32,
}

impl Offer {
    fn yield_for_money(&self) -> f32 {
        self.gain / (self.price as f32).max(0.5)
    }
}

pub fn plan(position: &Position, seat: usize) -> Vec<Action> {
    let mut basket = Basket::new(position, seat);
    // A new town changes what is in danger and where units can be bought, so it starts a new look.
    while Shopper::new(&Survey::new(&basket.position.clone(), seat)).shop(&mut basket) {}
    basket.purchases
}

struct Shopper<'a> {
    survey: &'a Survey<'a>,
    settling: Settling,
    stacks: PerNode<Vec<Troop>>,
    /// Where units can be bought, and what being there adds to each.
    places: Vec<(Node, f32)>,
    income: f32,
    /// The rounds of income that count.
    horizon: f32,
    is_saving_for_town: bool,
}

impl<'a> Shopper<'a> {
    fn new(survey: &'a Survey) -> Self {
        let (position, seat) = (survey.position, survey.seat);
        let settling = settling::plan(survey);
        let land = position.towns_of(seat).chain(position.territory_of(seat));
        let land = Vec::from_iter(land.filter(|&node| !survey.is_enemy(survey.holders[node])));
        let (front, to_site) =
            (survey.front(), position.graph.distances(settling.spare_sites.clone()));
        let nearest = land.iter().map(|&node| front[node]).fold(f32::MAX, f32::min);
        let merit = |node: Node| match settling.spare_sites.len() {
            0 => MUSTER * (nearest - front[node]),
            _ => SETTLER - MUSTER * to_site[node].min(20) as f32,
        };
        Self {
            places: land.iter().map(|&node| (node, merit(node))).collect(),
            stacks: survey.stacks.clone(),
            income: (position.base_income(seat) * position.productivity(seat)) as f32 / 100.0,
            horizon: HORIZON.min(survey.rounds_left() as f32),
            is_saving_for_town: false,
            survey,
            settling,
        }
    }

    /// Whether to look again.
    fn shop(mut self, basket: &mut Basket) -> bool {
        let mut reserved = 0;
        loop {
            let offers = [self.town(basket), self.upgrade(basket), self.unit(basket, reserved)];
            let best = offers
                .into_iter()
                .flatten()
                .max_by(|a, b| a.yield_for_money().total_cmp(&b.yield_for_money()));
            let Some(offer) = best.filter(|offer| offer.gain > 0.0) else { return false };
            let Some(purchase) = offer.purchase else {
                (reserved, self.is_saving_for_town) =
                    (offer.price.saturating_sub(self.income as u32), true);
                continue;
            };
            if basket.position.price(purchase) + reserved > basket.money() || !basket.add(purchase)
            {
                return false;
            }
            match purchase {
                Action::BuyUnit(kind, node) if self.settling.spare_sites.is_empty() => {
                    self.stacks[node].push(self.survey.troop(kind));
                }
                _ => return true,
            }
        }
    }

    fn town(&self, basket: &mut Basket) -> Option<Offer> {
        let offers = self.settling.errands.iter().filter_map(|errand| {
            let walk = errand.way[self.survey.own_units()[errand.settler].node];
            let income = income_from(&mut basket.position, basket.seat, errand.site);
            let risk = TOWN_RISK * self.survey.danger(errand.site, &self.stacks[errand.site]);
            (walk == 0 || walk == 1 && !self.is_saving_for_town).then(|| Offer {
                purchase: (walk == 0).then_some(Action::BuyTown(errand.site)),
                price: basket.position.settings.town_price,
                gain: (income * self.horizon + NEW_TOWN - risk)
                    * if walk == 0 { 1.0 } else { PATIENCE },
            })
        });
        offers.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    /// The first step towards the upgrade that pays best, with all that it needs.
    fn upgrade(&self, basket: &Basket) -> Option<Offer> {
        let (position, player) = (&basket.position, &basket.position.players[basket.seat]);
        let best_unit = |chain: &[&Upgrade]| {
            let is_unlocked =
                |needs| player.meets(needs) || chain.iter().any(|it| it.upgradeid == needs);
            let kinds = position.settings.units.iter().filter(|kind| is_unlocked(kind.dependency));
            kinds.map(|kind| self.survey.troop(kind.unitid).worth).fold(1.0, f32::max)
        };
        let (base_income, best_now) = (position.base_income(basket.seat) as f32, best_unit(&[]));
        let offers = position.settings.upgrades.iter().filter_map(|goal| {
            let needs =
                std::iter::successors(Some(goal), |it| position.settings.upgrade(it.dependency));
            let chain = Vec::from_iter(needs.take_while(|it| !player.meets(it.upgradeid)));
            let percent = |bonus: fn(&Upgrade) -> u32| {
                chain.iter().map(|it| bonus(it)).sum::<u32>() as f32 / 100.0
            };
            let share = percent(|it| it.productivity_bonus)
                + WALLS * percent(|it| it.defense_bonus)
                + ARMS * (best_unit(&chain) / best_now - 1.0)
                + CHOICE;
            Some(Offer {
                purchase: Some(Action::BuyUpgrade(chain.last()?.upgradeid)),
                price: chain.iter().map(|it| it.price).sum(),
                gain: RESEARCH * base_income * share * self.horizon,
            })
        });
        // Saving up for long would leave the towns open.
        let in_reach = |offer: &Offer| {
            offer.purchase.is_some_and(|it| {
                position.price(it) as f32 <= player.money as f32 + 2.0 * self.income
            })
        };
        offers.filter(in_reach).max_by(|a, b| a.yield_for_money().total_cmp(&b.yield_for_money()))
    }

    fn unit(&self, basket: &Basket, reserved: u32) -> Option<Offer> {
        let (position, player) = (&basket.position, &basket.position.players[basket.seat]);
        let room = position.room_for_units(basket.seat);
        let money = player.money.saturating_sub(reserved);
        let kinds = position
            .settings
            .units
            .iter()
            .filter(|kind| room > 0 && player.meets(kind.dependency) && kind.price <= money);
        let kinds = Vec::from_iter(kinds);
        let mut best: Option<(f32, Offer)> = None;
        for &(node, merit) in &self.places {
            let mut stack = self.stacks[node].clone();
            let danger = self.survey.danger(node, &stack);
            for kind in &kinds {
                let troop = self.survey.troop(kind.unitid);
                stack.push(troop);
                let gain =
                    troop.worth + merit + SAFETY * (danger - self.survey.danger(node, &stack));
                stack.pop();
                // With more money than room, the price hardly matters.
                let scarcity = (room as f32 * kind.price as f32 / (money as f32).max(1.0)).min(1.0);
                let net = gain - THRIFT * scarcity * kind.price as f32;
                if best.as_ref().is_none_or(|(most, _)| net > *most) {
                    let purchase = Some(Action::BuyUnit(kind.unitid, node));
                    best = Some((net, Offer { purchase, price: kind.price, gain }));
                }
            }
        }
        best.map(|(_, offer)| offer)
    }
}
