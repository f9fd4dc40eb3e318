//! The nodes and edges that the game is played on.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

pub const MAX_NODES: usize = 2000;
/// The distance of a node that no path leads to.
pub const UNREACHED: u32 = u32::MAX;

/// The edges name more nodes than a map may have.
#[derive(Debug, thiserror::Error)]
#[error("the map is over the limit of {MAX_NODES} nodes")]
pub struct TooManyNodes;

/// The number of a node. Nodes are numbered in the order in which the edges first name them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Node(pub u16);

impl From<Node> for usize {
    fn from(node: Node) -> usize {
        node.0.into()
    }
}

/// A value for each node of a graph.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PerNode<T>(Vec<T>);

impl<T> Index<Node> for PerNode<T> {
    type Output = T;

    fn index(&self, node: Node) -> &T {
        &self.0[usize::from(node)]
    }
}

impl<T> IndexMut<Node> for PerNode<T> {
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[usize::from(node)]
    }
}

/// Named nodes, joined by edges that go both ways.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    names: PerNode<String>,
    by_name: BTreeMap<String, Node>,
    /// Each edge once, in the order given.
    edges: Vec<[Node; 2]>,
    neighbours: PerNode<Vec<Node>>,
}

impl Graph {
    /// Makes a graph of edges between names. An edge may be listed again, in either direction.
    pub fn new<'a>(edges: impl IntoIterator<Item = [&'a str; 2]>) -> Result<Self, TooManyNodes> {
        let mut graph = Self {
            names: PerNode(Vec::new()),
            by_name: BTreeMap::new(),
            edges: Vec::new(),
            neighbours: PerNode(Vec::new()),
        };
        let mut seen = BTreeSet::new();
        for [from, to] in edges {
            let from = graph.find_or_add(from)?;
            let to = graph.find_or_add(to)?;
            if from != to && seen.insert((from.min(to), from.max(to))) {
                graph.edges.push([from, to]);
                graph.neighbours[from].push(to);
                graph.neighbours[to].push(from);
            }
        }
        Ok(graph)
    }

    fn find_or_add(&mut self, name: &str) -> Result<Node, TooManyNodes> {
        if let Some(node) = self.find(name) {
            return Ok(node);
        }
        if self.names.0.len() == MAX_NODES {
            return Err(TooManyNodes);
        }
        let node = Node(self.names.0.len() as u16);
        self.names.0.push(name.to_owned());
        self.neighbours.0.push(Vec::new());
        self.by_name.insert(name.to_owned(), node);
        Ok(node)
    }

    pub fn find(&self, name: &str) -> Option<Node> {
        self.by_name.get(name).copied()
    }

    pub fn has(&self, node: Node) -> bool {
        usize::from(node) < self.names.0.len()
    }

    pub fn name(&self, node: Node) -> &str {
        &self.names[node]
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (0..self.names.0.len() as u16).map(Node)
    }

    pub fn edges(&self) -> &[[Node; 2]] {
        &self.edges
    }

    pub fn neighbours(&self, node: Node) -> &[Node] {
        &self.neighbours[node]
    }

    pub fn per_node<T>(&self, value: impl FnMut(Node) -> T) -> PerNode<T> {
        PerNode(self.nodes().map(value).collect())
    }

    /// For each node, the number of edges to the nearest source, or [`UNREACHED`].
    pub fn distances(&self, sources: impl IntoIterator<Item = Node>) -> PerNode<u32> {
        PerNode(distances(&self.neighbours.0, sources))
    }
}

/// Like [`Graph::distances`], for nodes that are known only by their lists of neighbours.
pub(crate) fn distances<N: Copy + Into<usize>>(
    neighbours: &[Vec<N>],
    sources: impl IntoIterator<Item = N>,
) -> Vec<u32> {
    let mut distances = vec![UNREACHED; neighbours.len()];
    let mut frontier = VecDeque::from_iter(sources.into_iter().map(N::into));
    for &source in &frontier {
        distances[source] = 0;
    }
    while let Some(node) = frontier.pop_front() {
        for next in neighbours[node].iter().copied().map(N::into) {
            if distances[next] == UNREACHED {
                distances[next] = distances[node] + 1;
                frontier.push_back(next);
            }
        }
    }
    distances
}
