//! What the champion thinks things are worth, in money unless said otherwise. The values come from
//! self-play, by simultaneous perturbation (SPSA), with `greedy` and the rushes mixed in.

// A unit is worth 4 times its attack, defence and speed, each raised to its exponent.
pub const ATTACK_EXPONENT: f32 = 0.2;
pub const DEFENSE_EXPONENT: f32 = 0.13;
pub const SPEED_EXPONENT: f32 = 1.25;

/// The worth of keeping a town.
pub const OWN_TOWN: f32 = 63.0;
/// The worth of taking a town.
pub const ENEMY_TOWN: f32 = 96.0;
/// The factor for the enemy's expected gain from its next turn.
pub const NEXT_TURN_THREAT: f32 = 1.1;
/// The factor for the enemy's gain from an assault on a town within three turns.
pub const LATER_THREAT: f32 = 0.02;

/// The factor for the worth of an enemy that is killed.
pub const KILL: f32 = 1.9;
/// The factor for the danger to an attacker that has to advance.
pub const EXPOSURE: f32 = 0.1;

/// The worth of a settler's step towards its site.
pub const SETTLER_STEP: f32 = 5.0;
/// The worth of a soldier's step towards the front, as a share of the soldier's worth.
pub const SOLDIER_STEP: f32 = 0.63;
/// The detour, in edges, that each defender of an enemy town is worth.
pub const DETOUR_PER_DEFENDER: f32 = 0.57;
/// The worth of standing on the enemy's territory, which denies it the income.
pub const DENIAL: f32 = 1.0;

// These count against a site's income: each edge to walk, each other site that a town there would
// spoil, and each edge away from the enemy, where land can still be taken later.
pub const SITE_WALK: f32 = 1.3;
pub const SITE_SPOILED: f32 = 0.19;
pub const SITE_IN_THE_REAR: f32 = 0.15;

/// The rounds of income that a purchase is judged by.
pub const HORIZON: f32 = 6.7;
/// The worth of a new town, beyond its income.
pub const NEW_TOWN: f32 = 27.0;
/// The factor for the danger to a new town's builders.
pub const TOWN_RISK: f32 = 1.95;
/// The factor for the gain from a town that can be built only next turn.
pub const DELAYED_TOWN: f32 = 0.42;

/// The factor for the income that an upgrade adds.
pub const UPGRADE_INCOME: f32 = 0.45;
/// The rise in income that an equal rise in a town's defence stands for.
pub const TOWN_DEFENSE_GAIN: f32 = 0.93;
/// The rise in income that an equal rise in the best unit's worth stands for.
pub const BEST_UNIT_GAIN: f32 = 0.22;
/// The rise in income that any upgrade stands for, as it widens the choice.
pub const ANY_UPGRADE_GAIN: f32 = 0.01;

/// The extra worth of a new unit while a site has no settler.
pub const SETTLER: f32 = 3.3;
/// The cost of each edge between a new unit and where it is needed.
pub const DEPLOYMENT_STEP: f32 = 3.1;
/// The factor for the danger that a new unit averts.
pub const SAFETY: f32 = 2.35;
/// The factor for a unit's price, when choosing among types.
pub const UNIT_PRICE: f32 = 0.33;
