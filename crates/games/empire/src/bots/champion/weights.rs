//! What the champion thinks things are worth, in money unless said otherwise. The values come from
//! self-play, by simultaneous perturbation (SPSA), with `greedy` and the rushes mixed in.

// A unit is worth 4 times its attack, defence and speed, each raised to its exponent.
pub const ATTACK_EXPONENT: f32 = 0.2;
pub const DEFENSE_EXPONENT: f32 = 0.13;
pub const SPEED_EXPONENT: f32 = 1.25;

pub const OWN_TOWN: f32 = 63.0;
pub const ENEMY_TOWN: f32 = 96.0;
/// Times the enemy's expected gain from its next turn.
pub const CAUTION: f32 = 1.1;
/// Times its gain from an assault on a town within three turns.
pub const FORESIGHT: f32 = 0.02;

/// Times the worth of an enemy that is killed.
pub const KILL: f32 = 1.9;
/// Times the danger to an attacker that has to advance.
pub const EXPOSURE: f32 = 0.1;

/// A settler's step towards its site.
pub const SETTLER_STEP: f32 = 5.0;
/// A soldier's step towards the front, times its worth.
pub const SOLDIER_STEP: f32 = 0.63;
/// The detour, in edges, that each defender of an enemy town is worth.
pub const DETOUR_A_DEFENDER: f32 = 0.57;
/// Standing on the enemy's territory.
pub const DENIAL: f32 = 1.0;

// These count against a site's income: each edge to walk, each other site that a town there would
// spoil, and each edge away from the enemy, where land can still be taken later.
pub const SITE_WALK: f32 = 1.3;
pub const SITE_SPOILED: f32 = 0.19;
pub const SITE_IN_THE_REAR: f32 = 0.15;

/// The rounds of income that a purchase is judged by.
pub const HORIZON: f32 = 6.7;
/// A new town, beyond its income.
pub const NEW_TOWN: f32 = 27.0;
/// Times the danger to a new town's builders.
pub const TOWN_RISK: f32 = 1.95;
/// Times the gain from a town that can be built only next turn.
pub const PATIENCE: f32 = 0.42;

/// Times the income that an upgrade adds.
pub const RESEARCH: f32 = 0.45;
/// The rise in income that an equal rise in a town's defence stands for.
pub const WALLS: f32 = 0.93;
/// Likewise for a rise in the worth of the best unit.
pub const ARMS: f32 = 0.22;
/// Likewise for any upgrade, as it widens the choice.
pub const CHOICE: f32 = 0.01;

/// A new unit while a site has none.
pub const SETTLER: f32 = 3.3;
/// Each edge between a new unit and where it is needed.
pub const MUSTER: f32 = 3.1;
/// Times the danger that a new unit averts.
pub const SAFETY: f32 = 2.35;
/// Times a unit's price, when choosing among types.
pub const THRIFT: f32 = 0.33;
