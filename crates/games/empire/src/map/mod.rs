//! Map files: JSON with `edges`, `starts` and optionally `positions`.

mod file;
mod generate;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use botyard_core::{InputError, Seed};
use file::{MapError, MapFile};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::graph::{Graph, Node};

pub const MAX_PLAYERS: usize = 6;

/// The graph of a match, and where the players start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "MapFile", into = "MapFile")]
pub struct Map {
    pub graph: Arc<Graph>,
    /// The first town of each seat.
    pub starts: Vec<Node>,
    /// Where the viewer draws each node. A map need not place any.
    pub positions: BTreeMap<Node, [Number; 2]>,
}

impl TryFrom<MapFile> for Map {
    type Error = MapError;

    fn try_from(file: MapFile) -> Result<Self, MapError> {
        let graph = file.read_graph()?;
        let starts = file.read_starts(&graph)?;
        let positions = file.read_positions(&graph)?;
        Ok(Self { graph: Arc::new(graph), starts, positions })
    }
}

impl From<Map> for MapFile {
    fn from(Map { graph, starts, positions }: Map) -> Self {
        let name = |node| graph.name(node).to_owned();
        Self {
            starts: starts.into_iter().map(name).collect(),
            edges: graph.edges().iter().map(|edge| edge.map(name)).collect(),
            positions: positions.into_iter().map(|(node, at)| (name(node), at)).collect(),
        }
    }
}

impl FromStr for Map {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let file: MapFile =
            serde_json::from_str(text).map_err(|error| InputError::from_json(&error))?;
        Self::try_from(file)
            .map_err(|error| InputError { line: error.line_in(text), ..InputError::new(error) })
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MapFile::from(self.clone()).fmt(f)
    }
}

impl botyard_core::Map for Map {
    fn generate(players: usize, seed: Seed) -> Self {
        let file = generate::generate(players, seed);
        Self::try_from(file).expect("a generated map is connected and within the limits")
    }

    fn check_room(&self, players: usize) -> Result<(), InputError> {
        botyard_core::check_room(2..=self.starts.len().min(MAX_PLAYERS), "start", players)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = r#"{"starts": ["A", "C"],
        "edges": [["A", "B"],
                  ["B", "C"]],
        "positions": {"A": [0.1, 2]}}"#;

    #[test]
    fn edges_in_both_directions_and_numbers_with_a_point_make_the_same_map() {
        let both = MAP.replace(r#"["A", "B"],"#, r#"["A", "B"], ["B", "A"],"#);
        assert_eq!(both.replace("2]", "2.0]").parse::<Map>(), MAP.parse());
    }

    #[test]
    fn a_printed_map_reads_back() {
        let map: Map = MAP.parse().unwrap();
        assert_eq!(map.to_string().parse(), Ok(map));
    }

    #[test]
    fn a_broken_map_is_refused_with_line_and_cause() {
        let cases = [
            (r#""C"],"#, r#""X"],"#, "line 1: starts: `X` is on no edge"),
            (r#""C"],"#, r#""A"],"#, "line 1: starts: `A` is listed twice"),
            (r#"["B", "C"]"#, r#"["C", "C"]"#, "line 3: edges: `C` has an edge to itself"),
            (r#"["B", "C"]"#, r#"["b", "C"]"#, "line 3: edges: `b` cannot be reached from `A`"),
            (r#"["B", "C"]"#, r#"["B"]"#, "line 3: invalid length 1"),
            (r#"["B", "C"]"#, r#"["B", "\u001b"]"#, r"line 2: edges: `\u{1b}` is no name"),
            (r#"{"A""#, r#"{"Z""#, "line 4: positions: `Z` is on no edge"),
            ("positions", "position", "line 4: unknown field `position`, expected one of"),
        ];
        for (good, bad, message) in cases {
            let error = MAP.replace(good, bad).parse::<Map>().unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
