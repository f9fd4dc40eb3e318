//! From an observation to a request, and from a reply to an action.

use botyard_core::text::clean_name;
use botyard_referee::{BadReply, Codec, Forgives, ReplyLimits, Request, TurnLimit};

use super::command::{Command, Name};
use super::request::{last_command_status, request_body};
use crate::rules::{Action, MISSES_TO_LOSE, NotAnObject, Refusal, World};
use crate::{Observation, Settings};

impl Codec for World {
    fn reply_limits(settings: &Settings) -> ReplyLimits {
        ReplyLimits {
            turn_limit: Some(TurnLimit { time: settings.round_length.0, setting: "round_length" }),
            forgives: Forgives::Everything,
            misses_to_remove: MISSES_TO_LOSE,
            first_miss_reason: Some("it gave no name"),
            ..ReplyLimits::new(settings.timeout.0, settings.startup.0)
        }
    }

    fn write_request(observation: &Observation<'_>) -> Request {
        Request::new(request_body(observation))
    }

    /// The scene has all of a turn's request but the status. `painter/wire.js` joins the two.
    fn pack_request(observation: &Observation<'_>) -> Option<String> {
        if observation.is_greeting() {
            return None;
        }
        Some(last_command_status(observation).unwrap_or_default())
    }

    fn read_reply(
        observation: &Observation<'_>,
        reply: &[u8],
    ) -> Result<Action, BadReply<Refusal>> {
        let malformed = |refusal| {
            let problem = describe_malformed(observation, reply, &refusal);
            BadReply::malformed(problem).with_refusal(refusal)
        };
        if observation.is_greeting() {
            return Name::parse(reply).map(|_| Action::Pass).map_err(malformed);
        }
        let command = Command::parse(reply).map_err(malformed)?;
        command.judge(observation.position, observation.turn).map_err(|refusal| {
            BadReply::illegal(refusal.describe(observation.position)).with_refusal(refusal)
        })
    }

    fn write_reply(
        &Observation { seat, position, .. }: &Observation<'_>,
        action: &Action,
    ) -> String {
        Command::of(*action, position, seat, |unit| unit.id(seat)).to_json()
    }

    fn given_name(observation: &Observation<'_>, reply: &[u8]) -> Option<String> {
        if observation.is_greeting() { clean_name(&Name::parse(reply).ok()?.name) } else { None }
    }
}

/// What a bot's author is told. That may quote the JSON parser, whose words no input may hold.
fn describe_malformed(observation: &Observation<'_>, reply: &[u8], refusal: &Refusal) -> String {
    let Refusal::NotAnObject(got) = refusal else { return refusal.describe(observation.position) };
    let example =
        if observation.is_greeting() { r#"{"name":"Ada"}"# } else { r#"{"type":"pass"}"# };
    if let NotAnObject::BrokenJson { .. } = got
        && let Err(error) = serde_json::from_slice::<serde_json::Value>(reply)
    {
        return format!("expected a JSON object such as {example}, got no valid JSON: {error}");
    }
    got.describe(example)
}

#[cfg(test)]
mod tests {
    use botyard_core::{Env, Map as _, Rules, Seed, Setup};

    use super::*;
    use crate::{Input, Map};

    fn first_turn() -> World {
        let map = Map::generate(2, Seed(1));
        let setup = Setup { map, settings: Settings::default(), players: 2, seed: Seed(1) };
        let mut world = World::start(&setup).unwrap();
        world.apply(&Input::Named).unwrap();
        world.apply(&Input::Named).unwrap();
        world
    }

    fn refuse(world: &World, reply: &str) -> BadReply<Refusal> {
        World::read_reply(&world.observe(0), reply.as_bytes()).unwrap_err()
    }

    #[test]
    fn a_body_that_is_no_command_is_explained() {
        let cases = [
            ("", "got an empty reply"),
            ("{'type': 'pass'}", "got single quotes; JSON needs double ones"),
            (r#"[{"type":"pass"}]"#, "got a list; each reply holds just one"),
            (r#""{\"type\":\"pass\"}""#, "it may have been encoded twice"),
            ("pass", "got no valid JSON: expected value at line 1 column 1"),
            ("{}", "`type` is missing; it must be a string"),
            (r#"{"type":"attack"}"#, "there is no command `attack`; the types are move,"),
            (r#"{"type":"buy_town","node":"A"}"#, "`nodeid` is missing"),
            (r#"{"type":"buy_upgrade","upgradeid":"1"}"#, r#"must be a whole number, not "1""#),
        ];
        for (reply, message) in cases {
            let problem = refuse(&first_turn(), reply).problem;
            assert!(problem.contains(message), "{problem}");
        }
    }

    #[test]
    fn a_refusal_is_stored_as_data_and_told_as_a_sentence() {
        let mut world = first_turn();
        let input =
            Input::Refused(refuse(&world, r#"{"type":"buy_upgrade","upgradeid":2}"#).refusal);
        let stored = serde_json::to_string(&input).unwrap();
        assert_eq!(stored, r#"{"refused":{"needs_upgrade":{"item":{"upgrade":2},"upgrade":1}}}"#);
        assert_eq!(serde_json::from_str::<Input>(&stored).unwrap(), input);
        world.apply(&input).unwrap();
        let request = World::write_request(&world.observe(0)).body;
        assert!(request.ends_with(r#""ERROR: upgrade 2 needs upgrade 1; buy that first"}"#));
    }
}
