//! Whether a run may go on from a stored tournament: only if it would play the same matches.

use botyard_core::text::{excerpt, printable};
use serde_json::{Value, json};

use super::{Entrant, TournamentConfig};

/// The first thing in which a run differs from the tournament in its folder.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Change {
    #[error("it was played by a Botyard with other rules")]
    Rules,
    #[error("`{key}` was {}, and is now {}", show(earlier), show(now))]
    Setting { key: String, earlier: Box<Value>, now: Box<Value> },
    #[error("it has {earlier} bots, not {now}")]
    NumberOfBots { earlier: usize, now: usize },
    #[error("it has {earlier} where {now} is now")]
    OtherBot { earlier: String, now: String },
    #[error("{name} played in it, and cannot now: {}", printable(reason))]
    CannotPlayNow { name: String, reason: String },
    #[error("{spec} has changed")]
    ChangedBot { spec: String },
}

fn show(value: &Value) -> String {
    match value {
        Value::Null => "not set".to_owned(),
        Value::String(text) => excerpt(text.as_bytes()),
        _ => excerpt(value.to_string().as_bytes()),
    }
}

pub fn check_same_config(earlier: &TournamentConfig, now: &TournamentConfig) -> Result<(), Change> {
    if now.game == earlier.game && now.rules != earlier.rules {
        return Err(Change::Rules);
    }
    check_same_value("", &json!(earlier), &json!(now))
}

/// Names the innermost key that differs. A map is compared as a whole.
pub fn check_same_value(key: &str, earlier: &Value, now: &Value) -> Result<(), Change> {
    if let Some(earlier_fields) = earlier.as_object()
        && now.is_object()
        && key != "map"
    {
        for (key, earlier) in earlier_fields {
            check_same_value(key, earlier, &now[key])?;
        }
        return Ok(());
    }
    if earlier == now {
        return Ok(());
    }
    Err(Change::Setting {
        key: key.to_owned(),
        earlier: Box::new(earlier.clone()),
        now: Box::new(now.clone()),
    })
}

pub fn check_same_entrants(earlier: &[Entrant], now: &[Entrant]) -> Result<(), Change> {
    if earlier.len() != now.len() {
        return Err(Change::NumberOfBots { earlier: earlier.len(), now: now.len() });
    }
    for (earlier, now) in earlier.iter().zip(now) {
        check_same_entrant(earlier, now)?;
    }
    Ok(())
}

fn check_same_entrant(earlier: &Entrant, now: &Entrant) -> Result<(), Change> {
    if earlier.spec != now.spec {
        return Err(Change::OtherBot { earlier: earlier.spec.clone(), now: now.spec.clone() });
    }
    if let Some(reason) = &now.withdrawn
        && earlier.withdrawn.is_none()
    {
        return Err(Change::CannotPlayNow { name: earlier.name.clone(), reason: reason.clone() });
    }
    // A bot that never got as far as a hash stays out, whatever it holds now.
    if earlier.withdrawn.is_some() && earlier.content_hash.is_none() {
        return Ok(());
    }
    if earlier.fullest_hash() != now.fullest_hash() || earlier.version() != now.version() {
        return Err(Change::ChangedBot { spec: earlier.spec.clone() });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::System;
    use crate::tournament::examples::{config, entrant};

    fn change_of_config(edit: impl FnOnce(&mut TournamentConfig)) -> String {
        let earlier = TournamentConfig { map: Some(json!({"size": 1})), ..config(System::Swiss) };
        let mut now = earlier.clone();
        assert_eq!(check_same_config(&earlier, &now), Ok(()));
        edit(&mut now);
        check_same_config(&earlier, &now).unwrap_err().to_string()
    }

    #[test]
    fn a_changed_setting_is_named_with_both_values() {
        let change = change_of_config(|now| now.settings["rounds"] = 4.into());
        assert_eq!(change, "`rounds` was 3, and is now 4");
        let change = change_of_config(|now| now.system = System::Knockout);
        assert_eq!(change, "`format` was swiss, and is now knockout");
        let change = change_of_config(|now| now.swiss_rounds = Some(2));
        assert_eq!(change, "`swiss_rounds` was not set, and is now 2");
    }

    #[test]
    fn a_map_is_compared_as_a_whole() {
        let change = change_of_config(|now| now.map = Some(json!({"size": 2})));
        assert_eq!(change, r#"`map` was {"size":1}, and is now {"size":2}"#);
    }

    #[test]
    fn other_rules_are_refused() {
        let change = change_of_config(|now| now.rules = 2);
        assert_eq!(change, "it was played by a Botyard with other rules");
    }

    #[test]
    fn the_bots_must_be_the_same_and_in_the_same_order() {
        let earlier = [entrant("ada"), entrant("ben")];
        assert_eq!(check_same_entrants(&earlier, &earlier), Ok(()));
        let fewer = check_same_entrants(&earlier, &earlier[..1]);
        assert_eq!(fewer, Err(Change::NumberOfBots { earlier: 2, now: 1 }));
        let swapped = check_same_entrants(&earlier, &[entrant("ben"), entrant("ada")]);
        assert_eq!(swapped, Err(Change::OtherBot { earlier: "ada".into(), now: "ben".into() }));
    }

    #[test]
    fn a_bot_has_changed_if_its_code_or_its_libraries_have() {
        let edited = Entrant { content_hash: Some("new".into()), ..entrant("ada") };
        let with_library = Entrant { hash_with_libraries: Some("new".into()), ..entrant("ada") };
        for now in [edited, with_library] {
            let checked = check_same_entrant(&entrant("ada"), &now);
            assert_eq!(checked, Err(Change::ChangedBot { spec: "ada".into() }));
        }
    }

    #[test]
    fn a_bot_that_did_not_build_may_be_mended_but_one_that_played_may_not_break() {
        let withdrawn = Some("no semicolon".to_owned());
        let broken = Entrant { withdrawn, content_hash: None, ..entrant("ada") };
        assert_eq!(check_same_entrant(&broken, &entrant("ada")), Ok(()));
        let change = check_same_entrant(&entrant("ada"), &broken).unwrap_err();
        assert_eq!(change.to_string(), "ada played in it, and cannot now: no semicolon");
    }
}
