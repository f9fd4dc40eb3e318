//! How the empire plays: it builds wherever it may, and then marches on the enemy's towns.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::json::{quoted, Json};

// The protocol does not tell these, so they are the usual settings.
const TOWN_PRICE: i32 = 10;
const UNITS_PER_TOWN: usize = 3;

/// One answer to the referee. The protocol has `buy_upgrade` too, which is for you to add.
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

/// The bot. It lives for one match, so it is the place for whatever you want to remember.
#[derive(Default)]
pub struct Empire {
    id: i32,
    /// The type of unit that it buys.
    soldier_type: i32,
    soldier_price: i32,
    /// The neighbours of each node.
    roads: BTreeMap<String, Vec<String>>,
    round: i32,
    /// The ids of its units that have not moved in this turn.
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
            .find(|kind| kind["dependency"].number() == 0)
            .expect("one needs nothing");
        Self {
            id: round_0["yourid"].number(),
            soldier_type: soldier["unitid"].number(),
            soldier_price: soldier["price"].number(),
            ..Self::default()
        }
    }

    /// A turn goes in order: moves, upgrades, towns, units, and then a pass.
    pub fn command(&mut self, state: &Json) -> Command {
        self.read(state);
        if self.round != state["round_number"].number() {
            self.start_round(state);
        } else if state["last_command_status"].text() != "OK" {
            println!("{}", state["last_command_status"].text());
            return Command::Pass;
        }
        self.march().or_else(|| self.buy()).unwrap_or(Command::Pass)
    }

    fn start_round(&mut self, state: &Json) {
        // The map comes only in round 1.
        for edge in state["map"].items().iter().map(Json::items) {
            let neighbours = self.roads.entry(edge[0].text().into()).or_default();
            neighbours.push(edge[1].text().into());
        }
        self.round = state["round_number"].number();
        self.unmoved = self.units.keys().cloned().collect();
        let units = self.units.len();
        println!("round {}: {} money, {units} units", self.round, self.money);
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
        let mut players = state["player_info"].items().iter();
        let me = players.find(|player| player["playerid"].number() == self.id);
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
            // It saves up for the town, and buys nothing else until then.
            if self.money < TOWN_PRICE {
                return None;
            }
            return Some(Command::BuyTown(site.clone()));
        }
        let is_own = |node: &&String| self.towns[*node] == self.id;
        let own_towns = Vec::from_iter(self.towns.keys().filter(is_own));
        let count = self.units.len();
        if self.money < self.soldier_price || count >= UNITS_PER_TOWN * own_towns.len() {
            return None;
        }
        let town = own_towns[count % own_towns.len()];
        Some(Command::BuyUnit(self.soldier_type, town.clone()))
    }

    /// Whether there is room for a town on a node.
    fn is_site(&self, node: &str) -> bool {
        let has_town = |node: &str| self.towns.contains_key(node);
        !has_town(node) && !self.roads[node].iter().any(|near| has_town(near))
    }

    /// The nodes on the shortest way to the nearest goal, with both ends.
    fn way<'a>(&'a self, start: &'a str, is_goal: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let mut ways = VecDeque::from([vec![start]]);
        let mut seen = BTreeSet::from([start]);
        while let Some(way) = ways.pop_front() {
            let end = way[way.len() - 1];
            if is_goal(end) {
                return way;
            }
            for next in &self.roads[end] {
                if seen.insert(next) {
                    ways.push_back([&way[..], &[next]].concat());
                }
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
