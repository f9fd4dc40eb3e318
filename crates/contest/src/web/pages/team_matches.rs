//! The challenges and the latest matches on a team's page.

use maud::{Markup, html};

use super::{match_table, widgets};
use crate::error::Result;
use crate::store::{Db, MatchFilter, MatchKind, OpenChallenge, Version};

const LATEST_MATCHES: usize = 8;

pub fn sections(db: Db, team: u64, versions: &[Version]) -> Result<Markup> {
    let side = Vec::from_iter(versions.iter().map(|version| version.id));
    let all = MatchFilter { side: Some(side.clone()), ..MatchFilter::default() };
    let challenges = MatchFilter { kind: Some(MatchKind::Challenge), ..all.clone() };
    let latest = |id: &str, filter: &MatchFilter| -> Result<Markup> {
        let found = db.find_matches(filter, None, LATEST_MATCHES)?;
        Ok(match_table::table(id, &found.matches, Some(&side)))
    };
    let list_path = format!("/matches?team={team}");
    Ok(html! {
        #played data-live {
            @if !versions.is_empty() {
                section #challenges {
                    h2 { "Challenges " span.quiet { "made and received, and not rated" } }
                    @for challenge in db.open_challenges(&side)? { (open_challenge(&challenge)) }
                    (latest("challenge", &challenges)?)
                    p.actions {
                        a.button href={ (list_path) "&kind=challenge" } { "All challenges" }
                    }
                }
                section #matches {
                    h2 { "Latest matches" }
                    (latest("match", &all)?)
                    p.actions {
                        a.button href=(list_path) { "All matches" }
                        a.button href={ (list_path) "&outcome=lost" } { "Lost" }
                        a.button href={ (list_path) "&faults=true" } { "With faults" }
                    }
                }
            }
        }
    })
}

fn open_challenge(challenge: &OpenChallenge) -> Markup {
    html! {
        p.callout.calm id={ "open-challenge-" (challenge.id) } {
            (widgets::title_of(&challenge.challenger)) " has challenged "
            @for (index, opponent) in challenge.opponents.iter().enumerate() {
                @if index > 0 { " and " }
                (widgets::title_of(opponent))
            }
            ". Matches still to play: " (challenge.unplayed) "."
        }
    }
}
