//! Where a unit can go in a number of steps, and by which moves.

use crate::graph::Node;
use crate::rules::{Action, Position, Unit};

/// Room for this many nodes spares most searches a reallocation.
const USUAL_NODES: usize = 32;

/// The nodes that a unit can reach, nearest first.
pub struct Reach(Vec<ReachedNode>);

/// A node in a [`Reach`], and the way to it.
struct ReachedNode {
    node: Node,
    /// The index of the node before it on the way.
    previous: usize,
}

impl Reach {
    /// Searches outwards from a node. A blocked node can be reached, but not passed.
    pub fn new(
        position: &Position,
        from: Node,
        steps: u32,
        is_blocked: impl Fn(Node) -> bool,
    ) -> Self {
        let mut reached = Vec::with_capacity(USUAL_NODES);
        reached.push(ReachedNode { node: from, previous: 0 });
        let mut ring = 0..1;
        for _ in 0..steps {
            for index in ring.clone() {
                let node = reached[index].node;
                if index > 0 && is_blocked(node) {
                    continue;
                }
                for &next in position.graph.neighbours(node) {
                    if reached.iter().all(|seen| seen.node != next) {
                        reached.push(ReachedNode { node: next, previous: index });
                    }
                }
            }
            ring = ring.end..reached.len();
        }
        Self(reached)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.0.iter().map(|reached| reached.node)
    }

    /// The moves that take the unit to a node, or none if that is out of reach.
    pub fn moves(&self, unit: &Unit, to: Node) -> Vec<Action> {
        let mut index = self.nodes().position(|node| node == to).unwrap_or(0);
        let mut moves = Vec::new();
        while index > 0 {
            let ReachedNode { node, previous } = self.0[index];
            moves.push(Action::Move(unit.serial, node));
            index = previous;
        }
        moves.reverse();
        moves
    }
}
