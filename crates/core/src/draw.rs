//! What a bot draws on the board, by logging lines such as `@draw {"line":[[0,0],[3,2]]}`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{excerpt, printable, shorten};

const MARK: &str = "@draw";
/// The most points in all that a bot draws for one input.
pub const MAX_POINTS: usize = 2000;
const MAX_TEXT_CHARS: usize = 60;
const FARTHEST: f64 = 100_000.0;

/// A place on the board in the bot's own terms: a cell, or a node's name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a point is [x, y] or a node's name")]
pub enum Point {
    Cell(f64, f64),
    Node(String),
}

/// One `@draw` line. Every part of it that is given is drawn.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct Drawing {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circle: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Where the text goes; without it, at the end of what else is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
}

impl Drawing {
    pub fn line(points: impl IntoIterator<Item = Point>, color: &str) -> Self {
        Self {
            line: points.into_iter().collect(),
            color: Some(color.to_owned()),
            ..Self::default()
        }
    }

    pub fn circle(centre: Point, radius: f64, color: &str) -> Self {
        Self {
            circle: Some(centre),
            radius: Some(radius),
            color: Some(color.to_owned()),
            ..Self::default()
        }
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.line.iter().chain(&self.cells).chain(&self.circle).chain(&self.at)
    }

    fn parse(json: &str) -> Result<Self, String> {
        let drawing: Self =
            serde_json::from_str(json).map_err(|error| excerpt(error.to_string().as_bytes()))?;
        let is_far =
            |point: &Point| matches!(point, Point::Cell(x, y) if x.abs().max(y.abs()) > FARTHEST);
        let is_colour = |color: &String| {
            let name = color.strip_prefix('#').unwrap_or(color);
            (1..=24).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let problem = if drawing.points().next().is_none() {
            "it needs `line`, `cells`, `circle`, or `text` with `at`"
        } else if drawing.points().any(is_far)
            || drawing.radius.is_some_and(|radius| !(0.0..=FARTHEST).contains(&radius))
        {
            "a number is out of range"
        } else if !drawing.color.iter().all(is_colour) {
            "`color` must be a name such as red, or hex digits such as #ff8800"
        } else {
            let text =
                drawing.text.as_deref().map(|text| shorten(&printable(text), MAX_TEXT_CHARS));
            return Ok(Self { text, ..drawing });
        };
        Err(problem.to_owned())
    }
}

/// It shows as a line of a log.
impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MARK} {}", serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

pub fn is_drawing(line: &str) -> bool {
    line.trim_start().starts_with(MARK)
}

/// Takes the drawings out of one input's log. One that is wrong stays, with the reason.
pub fn split(log: &str) -> (String, Vec<Drawing>) {
    let mut text = String::new();
    let mut drawings = Vec::new();
    let mut points = 0;
    for line in log.lines() {
        match line.trim_start().strip_prefix(MARK).map(Drawing::parse) {
            None => text += &format!("{}\n", printable(line)),
            Some(Err(problem)) => {
                text += &format!("{}\n[not drawn: {problem}]\n", excerpt(line.as_bytes()));
            }
            Some(Ok(drawing)) => {
                points += drawing.points().count();
                if points <= MAX_POINTS {
                    drawings.push(drawing);
                }
            }
        }
    }
    if points > MAX_POINTS {
        text += &format!(
            "[not all was drawn: a step may have {MAX_POINTS} points, and this has {points}]\n"
        );
    }
    (text, drawings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawings_are_taken_out_of_the_log() {
        let line =
            Drawing::line([Point::Cell(0.0, 0.0), Point::Node("A".into())], "#f80").saying("go");
        assert_eq!(
            split(&format!("before\r\n{line}\x1b[2Jafter")),
            ("before\n\\u{1b}[2Jafter\n".into(), vec![line])
        );
    }

    #[test]
    fn a_wrong_one_stays_with_the_reason() {
        let cases = [
            ("{'line': []}", "key must be a string"),
            (r#"{"lines":[]}"#, "unknown field `lines`, expected one of `line`"),
            (r#"{"circle":[1]}"#, "a point is [x, y] or a node's name"),
            (r#"{"text":"hi"}"#, "`text` with `at`"),
            (r#"{"circle":[1,1],"radius":-1}"#, "out of range"),
            (r#"{"circle":[1,1],"color":"url(x)"}"#, "`color` must be a name"),
        ];
        for (json, reason) in cases {
            let (text, drawings) = split(&format!("@draw {json}"));
            assert!(text.contains(reason) && drawings.is_empty(), "{text}");
        }
    }

    #[test]
    fn there_is_a_cap() {
        let (text, drawings) = split(&"@draw {\"line\":[[0,0],[1,1]]}\n".repeat(1500));
        assert!(drawings.len() == 1000 && text.starts_with("[not all was drawn"));
    }
}
