//! The champion values everything in money. Each turn it attacks where the odds pay, places its
//! units with the enemy's best reply in mind, and buys what gives the most for its price.

mod analysis;
mod attacks;
mod battle;
mod expansion;
mod placement;
mod reach;
mod spending;
mod weights;

use analysis::Analysis;
use botyard_core::draw::{Drawing, Point};
use expansion::SettlerOrder;

use super::Strategy;
use crate::graph::Node;
use crate::rules::{Action, Position, Turn};

/// The least danger to a node that is drawn.
const MIN_DRAWN_DANGER: f32 = 2.0;

/// The built-in bot `champion`.
#[derive(Default)]
pub struct Champion {
    /// The latest round in which it has placed its units, which ends its moves.
    placed_in_round: u32,
}

impl Strategy for Champion {
    fn moves(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        if self.placed_in_round == position.round {
            return Vec::new();
        }
        let analysis = Analysis::new(position, turn.seat);
        if let Some(moves) = attacks::best(&analysis, turn) {
            return moves;
        }
        self.placed_in_round = position.round;
        placement::plan(&analysis, turn)
    }

    fn purchases(&mut self, position: &Position, turn: &Turn) -> Vec<Action> {
        spending::plan(position, turn.seat)
    }

    fn plans(&self, position: &Position, seat: usize) -> Vec<Drawing> {
        let analysis = Analysis::new(position, seat);
        let point = |node| Point::Node(position.graph.name(node).to_owned());
        let mut drawings = Vec::new();
        for order in expansion::plan(&analysis).orders {
            drawings.push(Drawing::line(route(&analysis, &order).map(point), "seagreen"));
            drawings.push(Drawing::circle(point(order.site), 0.3, "seagreen").saying("town"));
        }
        for node in position.graph.nodes().filter(|&node| analysis.owner(node) == Some(seat)) {
            let danger = analysis.danger(node, &analysis.stacks[node]);
            if danger >= MIN_DRAWN_DANGER {
                let circle = Drawing::circle(point(node), 0.4, "crimson");
                drawings.push(circle.saying(format!("risk {danger:.0}")));
            }
        }
        drawings
    }
}

/// The nodes on a settler's way to its site.
fn route(analysis: &Analysis, order: &SettlerOrder) -> impl Iterator<Item = Node> {
    let nearer = |&node: &Node| {
        let mut neighbours = analysis.position.graph.neighbours(node).iter().copied();
        neighbours.find(|&next| order.way[next] < order.way[node])
    };
    let start = analysis.own_units()[order.settler].node;
    std::iter::successors(Some(start), nearer)
}
