//! The settings of a match, with their defaults and limits.

use botyard_core::settings::{Conflict, DurationSetting, whole};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::{self, UnitType, Upgrade};

/// The type of the units that every player starts with.
pub const FIRST_UNIT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// Rounds in a match, up to 2,000.
    #[serde(deserialize_with = "whole::<_, 1, 2000>")]
    pub rounds: u32,
    /// Each player's money at the start.
    #[serde(deserialize_with = "whole::<_, 0, 1_000_000>")]
    pub start_money: u32,
    /// Extra money for the last seat; the seats between get their share.
    #[serde(deserialize_with = "whole::<_, 0, 1_000_000>")]
    pub seat_bonus: u32,
    /// What a town costs.
    #[serde(deserialize_with = "whole::<_, 0, 1_000_000>")]
    pub town_price: u32,
    /// A player can buy units until it has this many for each town, up to 100.
    #[serde(deserialize_with = "whole::<_, 0, 100>")]
    pub units_per_town: u32,
    /// Time for one reply.
    pub timeout: DurationSetting,
    /// Time for all the replies of one turn.
    pub round_length: DurationSetting,
    /// Time for a bot to start and give its name.
    pub startup: DurationSetting,
    /// The units on sale. Players start with two of type 1.
    pub units: Vec<UnitType>,
    /// The upgrades on sale.
    pub upgrades: Vec<Upgrade>,
}

impl Settings {
    pub fn unit_type(&self, id: u32) -> Option<&UnitType> {
        self.units.iter().find(|unit| unit.unitid == id)
    }

    pub fn upgrade(&self, id: u32) -> Option<&Upgrade> {
        self.upgrades.iter().find(|upgrade| upgrade.upgradeid == id)
    }

    pub(crate) fn check_catalogue(&self) -> Result<(), Conflict> {
        let conflict_in = |keys| move |cause| Conflict { keys, cause };
        catalogue::check_units(&self.units).map_err(conflict_in(&["units"][..]))?;
        catalogue::check_upgrades(&self.upgrades).map_err(conflict_in(&["upgrades"]))?;
        catalogue::check_units_can_be_unlocked(&self.units, &self.upgrades)
            .map_err(conflict_in(&["units", "upgrades"]))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: 60,
            start_money: 7,
            seat_bonus: 6,
            town_price: 10,
            units_per_town: 3,
            timeout: DurationSetting::seconds(3),
            round_length: DurationSetting::seconds(20),
            startup: DurationSetting::seconds(20),
            units: catalogue::default_units(),
            upgrades: catalogue::default_upgrades(),
        }
    }
}

impl botyard_core::Settings for Settings {
    fn check(&self) -> Result<(), Conflict> {
        self.check_catalogue()?;
        if self.unit_type(FIRST_UNIT).is_none() {
            let cause = format!("there must be a unit {FIRST_UNIT}, which the players start with");
            return Err(Conflict { keys: &["units"], cause });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use botyard_core::Settings as _;

    use super::*;

    #[test]
    fn a_broken_catalogue_is_refused_with_its_cause() {
        type Change = fn(&mut Settings);
        let cases: [(Change, &str); 8] = [
            (
                |settings| settings.units[1].dependency = 9,
                "unit 2 needs upgrade 9, which does not exist",
            ),
            (
                |settings| settings.upgrades[1].dependency = 9,
                "upgrade 2 needs upgrade 9, which does not exist",
            ),
            (
                |settings| settings.upgrades[0].dependency = 5,
                "in a circle: 1 needs 5 needs 2 needs 1",
            ),
            (|settings| settings.upgrades[3].dependency = 4, "in a circle: 4 needs 4"),
            (|settings| settings.units[2].unitid = 2, "two units have the id 2"),
            (
                |settings| settings.upgrades[3].upgradeid = 0,
                "upgrade 0: upgradeid must be from 1 to",
            ),
            (|settings| settings.units[0].speed = 21, "unit 1: speed must be from 0 to 20, not 21"),
            (|settings| drop(settings.units.remove(0)), "there must be a unit 1"),
        ];
        for (change, message) in cases {
            let mut settings = Settings::default();
            change(&mut settings);
            let cause = settings.check().unwrap_err().cause;
            assert!(cause.contains(message), "{cause}");
        }
    }
}
