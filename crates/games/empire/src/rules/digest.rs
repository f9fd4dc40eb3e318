//! What a match's digest covers. Stored replays depend on these values and their order.

use botyard_core::Digester;

use super::turn::MovesUsed;
use super::world::{HiddenState, World};
use super::{Player, Unit};
use crate::Settings;
use crate::catalogue::{UnitType, Upgrade};

fn numbers<const N: usize>(digester: &mut Digester, numbers: [u32; N]) {
    for number in numbers {
        digester.number(number);
    }
}

pub fn settings(settings: &Settings, digester: &mut Digester) {
    let Settings {
        rounds,
        start_money,
        seat_bonus,
        town_price,
        units_per_town,
        ref units,
        ref upgrades,
        timeout: _,
        round_length: _,
        startup: _,
    } = *settings;
    numbers(digester, [rounds, start_money, seat_bonus, town_price, units_per_town]);
    digester.count(units.len());
    for unit in units {
        let UnitType { unitid, name: _, price, dependency, attack_power, defense_level, speed } =
            *unit;
        numbers(digester, [unitid, price, dependency, attack_power, defense_level, speed]);
    }
    digester.count(upgrades.len());
    for upgrade in upgrades {
        let Upgrade { upgradeid, name: _, price, dependency, productivity_bonus, defense_bonus } =
            *upgrade;
        numbers(digester, [upgradeid, price, dependency, productivity_bonus, defense_bonus]);
    }
}

pub fn state(world: &World, digester: &mut Digester) {
    let World { position, turn, hidden, failures, .. } = world;
    numbers(digester, [position.round, turn.seat as u32, turn.phase as u32, *failures]);
    digester.count(turn.used.len());
    for (&serial, used) in &turn.used {
        let steps = match *used {
            MovesUsed::Steps(steps) => steps,
            MovesUsed::Attack => 0,
        };
        digester.number(i64::from(serial) << 32 | i64::from(steps));
    }
    digester.count(hidden.len());
    for (player, hidden) in position.players.iter().zip(hidden) {
        let Player { money, upgrades, units, recruited } = player;
        let HiddenState { change, misses, out_since } = hidden;
        numbers(digester, [*money, *change, *recruited, *misses, out_since.unwrap_or(u32::MAX)]);
        digester.count(upgrades.len());
        for &id in upgrades {
            digester.number(id);
        }
        digester.count(units.len());
        // A unit is one number, as hashing is much of a command's cost. Its type has 20 bits.
        for &Unit { serial, kind, node } in units {
            digester.number(i64::from(serial) << 36 | i64::from(kind) << 16 | i64::from(node.0));
        }
    }
    let owner = |node| position.towns[node].map_or(0, |seat| seat as u8 + 1);
    digester.bytes(&Vec::from_iter(position.graph.nodes().map(owner)));
}
