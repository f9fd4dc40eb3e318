//! Map files: JSON with `edges`, `starts` and optionally `positions`.

mod generate;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use botyard_core::text::{excerpt, line_at, printable};
use botyard_core::{InputError, Seed};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::graph::{Graph, Node, UNREACHED};

pub const MAX_PLAYERS: usize = 6;
const MAX_EDGES: usize = 6000;
const MAX_NAME_BYTES: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "MapFile", into = "MapFile")]
pub struct Map {
    pub graph: Arc<Graph>,
    /// A town for each seat.
    pub starts: Vec<Node>,
    /// For drawing; a map need not place any node.
    pub positions: BTreeMap<Node, [Number; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `edges` and `starts`")]
struct MapFile {
    starts: Vec<String>,
    edges: Vec<[String; 2]>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    positions: BTreeMap<String, [Number; 2]>,
}

/// What is wrong with a map, and where to look for it in a file.
struct Flaw {
    field: &'static str,
    node: Option<String>,
    cause: String,
}

impl Flaw {
    fn at(field: &'static str, node: &str, problem: &str) -> Self {
        let cause = format!("{field}: `{}` {problem}", excerpt(node.as_bytes()));
        Self { field, node: Some(node.to_owned()), cause }
    }

    fn line_in(&self, text: &str) -> Option<usize> {
        let field = text.find(&format!("\"{}\"", self.field))?;
        let node = self.node.as_ref().and_then(|node| text[field..].find(&format!("\"{node}\"")));
        Some(line_at(text, field + node.unwrap_or(0)))
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl MapFile {
    fn graph(&self) -> Result<Graph, Flaw> {
        let too_large = |cause| Flaw { field: "edges", node: None, cause };
        for [from, to] in &self.edges {
            for name in [from, to] {
                if !(1..=MAX_NAME_BYTES).contains(&name.len()) || printable(name) != **name {
                    let rule = format!("is no name: 1 to {MAX_NAME_BYTES} bytes of printable text");
                    return Err(Flaw::at("edges", name, &rule));
                }
            }
            if from == to {
                return Err(Flaw::at("edges", from, "has an edge to itself"));
            }
        }
        let edges = self.edges.iter().map(|edge| edge.each_ref().map(String::as_str));
        let graph = Graph::new(edges).map_err(too_large)?;
        if graph.edges().len() > MAX_EDGES {
            return Err(too_large(format!("the map is over the limit of {MAX_EDGES} edges")));
        }
        Ok(graph)
    }
}

impl TryFrom<MapFile> for Map {
    type Error = Flaw;

    fn try_from(file: MapFile) -> Result<Self, Flaw> {
        let graph = file.graph()?;
        let find = |field, name: &str| {
            graph.find(name).ok_or_else(|| Flaw::at(field, name, "is on no edge"))
        };
        let mut starts = Vec::new();
        for name in &file.starts {
            let start = find("starts", name)?;
            if starts.contains(&start) {
                return Err(Flaw::at("starts", name, "is listed twice"));
            }
            starts.push(start);
        }
        let distances = graph.distances(starts.first().copied());
        let cut_off = graph.nodes().find(|&node| distances[node] == UNREACHED);
        if let (Some(node), Some(first)) = (cut_off, file.starts.first()) {
            let problem = format!("cannot be reached from `{first}`");
            return Err(Flaw::at("edges", graph.name(node), &problem));
        }
        let positions = (file.positions.into_iter())
            .map(|(name, position)| Ok((find("positions", &name)?, position.map(plainest))))
            .collect::<Result<_, _>>()?;
        Ok(Self { graph: Arc::new(graph), starts, positions })
    }
}

/// `2.0` is `2`, so that how a map was saved does not change a digest.
fn plainest(number: Number) -> Number {
    let whole = number.as_f64().filter(|&it| f64::from(it as i32) == it);
    whole.map_or(number, |it| (it as i32).into())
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
            .map_err(|flaw| InputError { line: flaw.line_in(text), ..InputError::new(flaw) })
    }
}

/// A few entries a line, so that a map can be read and edited.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("names and numbers are JSON")
        }
        let rows = |entries: Vec<String>| {
            Vec::from_iter(entries.chunks(5).map(|row| row.join(", "))).join(",\n    ")
        };
        let MapFile { starts, edges, positions } = self.clone().into();
        let edges = rows(edges.iter().map(json).collect());
        write!(f, "{{\n  \"starts\": {},\n  \"edges\": [\n    {edges}\n  ]", json(&starts))?;
        if !positions.is_empty() {
            let entries =
                positions.iter().map(|(name, at)| format!("{}: {}", json(name), json(at)));
            write!(f, ",\n  \"positions\": {{\n    {}\n  }}", rows(entries.collect()))?;
        }
        f.write_str("\n}")
    }
}

impl botyard_core::Map for Map {
    fn generate(players: usize, seed: Seed) -> Self {
        generate::generate(players, seed)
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
