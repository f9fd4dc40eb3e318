//! How the empire plays: it builds wherever it may, and then marches on the enemy's towns.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::json::{quoted, Json};

// The protocol does not tell these, so they are the usual settings.
const TOWN_PRICE: i32 = 10;
const UNITS_PER_TOWN: usize = 3;

/// The protocol has `buy_upgrade` too, which is for you to add.
pub enum Command {
    Move {
        unit: String,
        from: String,
        to: String,
    },
    BuyTown(String),
    BuyUnit(i32, String),
    Pass,
}

/// Lives for one match, so it is the place for whatever you want to remember.
#[derive(Default)]
pub struct Empire {
    id: i32,
    /// The type of unit that it buys, and its price.
    soldier: (i32, i32),
    roads: BTreeMap<String, Vec<String>>,
    round: i32,
    unmoved: Vec<String>,
    money: i32,
    /// The node of each of its own units, by the unit's id.
    units: BTreeMap<String, String>,
    /// The owner of each town, by its node.
    towns: BTreeMap<String, i32>,
}

impl Empire {
    pub fn new(round_0: &Json) -> Self {
        let mut types = round_0["available_units"].items().iter();
        let soldier = types
            .find(|it| it["dependency"].number() == 0)
            .expect("one needs nothing");
        let soldier = (soldier["unitid"].number(), soldier["price"].number());
        Self {
            id: round_0["yourid"].number(),
            soldier,
            ..Self::default()
        }
    }

    /// A turn goes in order: moves, upgrades, towns, units, and then a pass.
    pub fn command(&mut self, state: &Json) -> Command {
        self.read(state);
        if self.round != state["round_number"].number() {
            // The map comes only in round 1.
            for edge in state["map"].items().iter().map(Json::items) {
                self.roads
                    .entry(edge[0].text().into())
                    .or_default()
                    .push(edge[1].text().into());
            }
            self.round = state["round_number"].number();
            self.unmoved = self.units.keys().cloned().collect();
            println!(
                "round {}: {} money, {} units",
                self.round,
                self.money,
                self.units.len()
            );
        } else if state["last_command_status"].text() != "OK" {
            println!("{}", state["last_command_status"].text());
            return Command::Pass;
        }
        self.march().or_else(|| self.buy()).unwrap_or(Command::Pass)
    }

    fn read(&mut self, state: &Json) {
        let rows = |key| state[key].items().iter().map(Json::items);
        let own = rows("units").filter(|unit| unit[3].number() == self.id);
        self.units = own
            .map(|unit| (unit[0].text().into(), unit[2].text().into()))
            .collect();
        self.towns = rows("towns")
            .map(|town| (town[0].text().into(), town[1].number()))
            .collect();
        let me = state["player_info"]
            .items()
            .iter()
            .find(|it| it["playerid"].number() == self.id);
        self.money = me.map_or(0, |me| me["money"].number());
    }

    fn march(&mut self) -> Option<Command> {
        while let Some(unit) = self.unmoved.pop() {
            // A site needs only one unit.
            let is_taken = |node: &str| self.units.iter().any(|(id, at)| *id != unit && at == node);
            let way = self.way(&self.units[&unit], |node| match self.towns.get(node) {
                Some(&owner) => owner != self.id,
                None => self.is_site(node) && !is_taken(node),
            });
            if let [from, to, ..] = way[..] {
                draw(&way);
                return Some(Command::Move {
                    from: from.into(),
                    to: to.into(),
                    unit: unit.clone(),
                });
            }
        }
        None
    }

    fn buy(&self) -> Option<Command> {
        if let Some(site) = self.units.values().find(|node| self.is_site(node)) {
            return (self.money >= TOWN_PRICE).then(|| Command::BuyTown(site.clone()));
        }
        let own = Vec::from_iter(
            self.towns
                .keys()
                .filter(|node| self.towns[*node] == self.id),
        );
        let ((kind, price), count) = (self.soldier, self.units.len());
        (self.money >= price && count < UNITS_PER_TOWN * own.len())
            .then(|| Command::BuyUnit(kind, own[count % own.len()].clone()))
    }

    fn is_site(&self, node: &str) -> bool {
        !self.towns.contains_key(node)
            && !self.roads[node]
                .iter()
                .any(|it| self.towns.contains_key(it))
    }

    /// The nodes on the shortest way to the nearest goal, with both ends.
    fn way<'a>(&'a self, start: &'a str, is_goal: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let (mut ways, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::from([start]));
        while let Some(way) = ways.pop_front() {
            let end = way[way.len() - 1];
            if is_goal(end) {
                return way;
            }
            for next in self.roads[end].iter().filter(|next| seen.insert(next)) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
        Vec::new()
    }
}

/// The viewer paints this on the board when the bot is chosen.
fn draw(way: &[&str]) {
    if std::env::var_os("BOTYARD_SEED").is_some() {
        let points = Vec::from_iter(way.iter().map(|node| quoted(node))).join(",");
        println!(r#"@draw {{"line":[{points}],"color":"green"}}"#);
    }
}
