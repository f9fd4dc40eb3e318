//! The champion values everything in money. Each turn it strikes where the odds pay, places its
//! units with the enemy's best reply in mind, and buys what gives the most for its price.

mod battle;
mod march;
mod settling;
mod spending;
mod strikes;
mod survey;
mod weights;

use botyard_core::draw::{Drawing, Point};
use survey::Survey;

use super::Strategy;
use crate::rules::{Action, Position, Turn};

#[derive(Default)]
pub struct Champion {
    marched_in_round: u32,
}

impl Strategy for Champion {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        if self.marched_in_round == position.round {
            return Vec::new();
        }
        let survey = Survey::new(position, turn.seat);
        strikes::best(&survey, turn).unwrap_or_else(|| {
            self.marched_in_round = position.round;
            march::plan(&survey, turn)
        })
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        spending::plan(position, turn.seat)
    }

    fn plans(&self, position: &Position, seat: usize) -> Vec<Drawing> {
        let (survey, point) =
            (Survey::new(position, seat), |node| Point::Node(position.graph.name(node).to_owned()));
        let mut plans = Vec::new();
        for errand in settling::plan(&survey).errands {
            let nearer = |&node: &_| {
                position
                    .graph
                    .neighbours(node)
                    .iter()
                    .copied()
                    .find(|&it| errand.way[it] < errand.way[node])
            };
            let way = std::iter::successors(Some(survey.own_units()[errand.settler].node), nearer);
            plans.push(Drawing::line(way.map(point), "seagreen"));
            plans.push(Drawing::circle(point(errand.site), 0.3, "seagreen").saying("town"));
        }
        for node in position
            .graph
            .nodes()
            .filter(|&it| survey.holders[it].or(position.towns[it]) == Some(seat))
        {
            let danger = survey.danger(node, &survey.stacks[node]);
            plans.extend((danger >= 2.0).then(|| {
                Drawing::circle(point(node), 0.4, "crimson").saying(format!("risk {danger:.0}"))
            }));
        }
        plans
    }
}
