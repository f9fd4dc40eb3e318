//! The units and upgrades that can be bought. Settings and round 0 spell them alike. The checks
//! here give a sentence for whoever wrote the catalogue.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_ENTRIES: usize = 32;
const MAX_NAME_CHARS: usize = 40;
const IDS: RangeInclusive<u32> = 1..=1_000_000;
const PRICES: RangeInclusive<u32> = 0..=1_000_000;
/// With a larger bonus, the longest match could make more money than fits an `int`.
const BONUSES: RangeInclusive<u32> = 0..=500;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitType {
    pub unitid: u32,
    pub name: String,
    pub price: u32,
    /// The upgrade that it needs, or 0.
    pub dependency: u32,
    pub attack_power: u32,
    pub defense_level: u32,
    /// Edges a turn.
    pub speed: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upgrade {
    pub upgradeid: u32,
    pub name: String,
    pub price: u32,
    /// The upgrade that it needs, or 0.
    pub dependency: u32,
    /// Raises income, in percent.
    pub productivity_bonus: u32,
    /// Raises the defence of units in their own towns, in percent.
    pub defense_bonus: u32,
}

pub fn default_units() -> Vec<UnitType> {
    let unit =
        |unitid, name: &str, price, dependency, attack_power, defense_level, speed| UnitType {
            unitid,
            name: name.to_owned(),
            price,
            dependency,
            attack_power,
            defense_level,
            speed,
        };
    vec![
        unit(1, "Harcos", 4, 0, 1, 1, 1),
        unit(2, "Falanx", 5, 2, 1, 2, 1),
        unit(3, "Lovas", 10, 4, 2, 1, 2),
        unit(4, "Katapult", 8, 5, 5, 1, 1),
    ]
}

pub fn default_upgrades() -> Vec<Upgrade> {
    let upgrade =
        |upgradeid, name: &str, price, dependency, productivity_bonus, defense_bonus| Upgrade {
            upgradeid,
            name: name.to_owned(),
            price,
            dependency,
            productivity_bonus,
            defense_bonus,
        };
    vec![
        upgrade(1, "Bronzmuvesseg", 5, 0, 10, 0),
        upgrade(2, "Vasmuvesseg", 5, 1, 5, 0),
        upgrade(3, "Kiralysag", 12, 1, 25, 50),
        upgrade(4, "Lovaglas", 10, 1, 0, 0),
        upgrade(5, "Matematika", 15, 2, 25, 0),
    ]
}

pub fn check_units(units: &[UnitType]) -> Result<(), String> {
    check_ids("unit", units.iter().map(|unit| unit.unitid))?;
    for unit in units {
        let fields = [
            ("unitid", unit.unitid, IDS),
            ("price", unit.price, PRICES),
            ("attack_power", unit.attack_power, 0..=1000),
            ("defense_level", unit.defense_level, 0..=1000),
            ("speed", unit.speed, 0..=20),
        ];
        check_entry(&unit.name, &fields)
            .map_err(|cause| format!("unit {}: {cause}", unit.unitid))?;
    }
    Ok(())
}

pub fn check_upgrades(upgrades: &[Upgrade]) -> Result<(), String> {
    check_ids("upgrade", upgrades.iter().map(|upgrade| upgrade.upgradeid))?;
    for upgrade in upgrades {
        let id = upgrade.upgradeid;
        let fields = [
            ("upgradeid", id, IDS),
            ("price", upgrade.price, PRICES),
            ("productivity_bonus", upgrade.productivity_bonus, BONUSES),
            ("defense_bonus", upgrade.defense_bonus, BONUSES),
        ];
        check_entry(&upgrade.name, &fields).map_err(|cause| format!("upgrade {id}: {cause}"))?;
        check_chain(upgrade, upgrades)?;
    }
    Ok(())
}

pub fn check_units_can_be_unlocked(units: &[UnitType], upgrades: &[Upgrade]) -> Result<(), String> {
    let exists = |id| id == 0 || upgrades.iter().any(|upgrade| upgrade.upgradeid == id);
    match units.iter().find(|unit| !exists(unit.dependency)) {
        Some(UnitType { unitid, dependency, .. }) => {
            Err(format!("unit {unitid} needs upgrade {dependency}, which does not exist"))
        }
        None => Ok(()),
    }
}

fn check_ids(kind: &str, ids: impl Iterator<Item = u32>) -> Result<(), String> {
    let ids = Vec::from_iter(ids);
    if ids.len() > MAX_ENTRIES {
        return Err(format!("{} {kind}s are over the limit of {MAX_ENTRIES}", ids.len()));
    }
    match (0..ids.len()).find(|&index| ids[..index].contains(&ids[index])) {
        Some(index) => Err(format!("two {kind}s have the id {}", ids[index])),
        None => Ok(()),
    }
}

fn check_entry(name: &str, fields: &[(&str, u32, RangeInclusive<u32>)]) -> Result<(), String> {
    if name.chars().count() > MAX_NAME_CHARS {
        return Err(format!("its name is over the limit of {MAX_NAME_CHARS} characters"));
    }
    match fields.iter().find(|(_, value, range)| !range.contains(value)) {
        Some((field, value, range)) => {
            Err(format!("{field} must be from {} to {}, not {value}", range.start(), range.end()))
        }
        None => Ok(()),
    }
}

/// Refuses an upgrade whose dependencies lead in a circle, or to one that does not exist.
fn check_chain<'a>(mut upgrade: &'a Upgrade, all: &'a [Upgrade]) -> Result<(), String> {
    let mut chain = vec![upgrade.upgradeid];
    while let Upgrade { upgradeid, dependency: needed @ 1.., .. } = *upgrade {
        let is_circle = chain.contains(&needed);
        chain.push(needed);
        if is_circle {
            let chain = Vec::from_iter(chain.iter().map(u32::to_string)).join(" needs ");
            return Err(format!("the upgrades depend on one another in a circle: {chain}"));
        }
        upgrade = all
            .iter()
            .find(|other| other.upgradeid == needed)
            .ok_or(format!("upgrade {upgradeid} needs upgrade {needed}, which does not exist"))?;
    }
    Ok(())
}
