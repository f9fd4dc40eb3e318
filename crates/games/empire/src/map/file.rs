//! A map as its file has it, and what can be wrong with one.

use std::collections::BTreeMap;
use std::fmt;

use botyard_core::text::{excerpt, line_at, printable};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::graph::{Graph, Node, TooManyNodes, UNREACHED};

const MAX_EDGES: usize = 6000;
const MAX_NAME_BYTES: usize = 32;
const ENTRIES_PER_LINE: usize = 5;

/// A map whose nodes are still names, and that has not been checked.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `edges` and `starts`")]
pub struct MapFile {
    pub starts: Vec<String>,
    pub edges: Vec<[String; 2]>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub positions: BTreeMap<String, [Number; 2]>,
}

/// What is wrong with a map.
#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error(transparent)]
    TooManyNodes(#[from] TooManyNodes),
    #[error("the map is over the limit of {MAX_EDGES} edges")]
    TooManyEdges,
    #[error("{field}: `{}` {problem}", excerpt(.name.as_bytes()))]
    BadNode { field: &'static str, name: String, problem: NodeProblem },
}

/// What is wrong with one node that a map names.
#[derive(Debug, thiserror::Error)]
pub enum NodeProblem {
    #[error("is no name: 1 to {MAX_NAME_BYTES} bytes of printable text")]
    BadName,
    #[error("has an edge to itself")]
    EdgeToItself,
    #[error("is on no edge")]
    OnNoEdge,
    #[error("is listed twice")]
    ListedTwice,
    #[error("cannot be reached from `{0}`")]
    CutOffFrom(String),
}

impl MapError {
    fn at(field: &'static str, name: &str, problem: NodeProblem) -> Self {
        Self::BadNode { field, name: name.to_owned(), problem }
    }

    /// The line of the map's file on which to look for the mistake.
    pub fn line_in(&self, text: &str) -> Option<usize> {
        let find_quoted = |text: &str, word: &str| text.find(&format!("\"{word}\""));
        let offset = match self {
            Self::TooManyNodes(_) | Self::TooManyEdges => find_quoted(text, "edges")?,
            Self::BadNode { field, name, .. } => {
                let field_start = find_quoted(text, field)?;
                field_start + find_quoted(&text[field_start..], name).unwrap_or(0)
            }
        };
        Some(line_at(text, offset))
    }
}

impl MapFile {
    pub fn read_graph(&self) -> Result<Graph, MapError> {
        for [from, to] in &self.edges {
            for name in [from, to] {
                if !(1..=MAX_NAME_BYTES).contains(&name.len()) || printable(name) != **name {
                    return Err(MapError::at("edges", name, NodeProblem::BadName));
                }
            }
            if from == to {
                return Err(MapError::at("edges", from, NodeProblem::EdgeToItself));
            }
        }
        let edges = self.edges.iter().map(|edge| edge.each_ref().map(String::as_str));
        let graph = Graph::new(edges)?;
        if graph.edges().len() > MAX_EDGES {
            return Err(MapError::TooManyEdges);
        }
        Ok(graph)
    }

    /// Looks up the starts, and refuses a graph in which the first start does not reach every node.
    pub fn read_starts(&self, graph: &Graph) -> Result<Vec<Node>, MapError> {
        let mut starts = Vec::new();
        for name in &self.starts {
            let start = find_node(graph, "starts", name)?;
            if starts.contains(&start) {
                return Err(MapError::at("starts", name, NodeProblem::ListedTwice));
            }
            starts.push(start);
        }
        let Some(&first) = starts.first() else { return Ok(starts) };
        let distances = graph.distances([first]);
        if let Some(cut_off) = graph.nodes().find(|&node| distances[node] == UNREACHED) {
            let problem = NodeProblem::CutOffFrom(graph.name(first).to_owned());
            return Err(MapError::at("edges", graph.name(cut_off), problem));
        }
        Ok(starts)
    }

    pub fn read_positions(&self, graph: &Graph) -> Result<BTreeMap<Node, [Number; 2]>, MapError> {
        let mut positions = BTreeMap::new();
        for (name, position) in &self.positions {
            let node = find_node(graph, "positions", name)?;
            positions.insert(node, position.each_ref().map(normalise));
        }
        Ok(positions)
    }
}

fn find_node(graph: &Graph, field: &'static str, name: &str) -> Result<Node, MapError> {
    graph.find(name).ok_or_else(|| MapError::at(field, name, NodeProblem::OnNoEdge))
}

/// Turns `2.0` into `2`, so that how a map was saved does not change a digest.
fn normalise(number: &Number) -> Number {
    match number.as_f64() {
        Some(value) if f64::from(value as i32) == value => Number::from(value as i32),
        _ => number.clone(),
    }
}

/// Writes a few entries a line, so that a map can be read and edited.
impl fmt::Display for MapFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starts = json(&self.starts);
        let edges = in_lines(self.edges.iter().map(json).collect());
        write!(f, "{{\n  \"starts\": {starts},\n  \"edges\": [\n    {edges}\n  ]")?;
        if !self.positions.is_empty() {
            let entry = |(name, position)| format!("{}: {}", json(name), json(position));
            let positions = in_lines(self.positions.iter().map(entry).collect());
            write!(f, ",\n  \"positions\": {{\n    {positions}\n  }}")?;
        }
        f.write_str("\n}")
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("names and numbers are JSON")
}

fn in_lines(entries: Vec<String>) -> String {
    let lines = Vec::from_iter(entries.chunks(ENTRIES_PER_LINE).map(|line| line.join(", ")));
    lines.join(",\n    ")
}
