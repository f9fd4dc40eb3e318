//! Saying in a round's result who was cut off, so that a lost connection passes for no bad play.

use std::mem;

use botyard_aos::Id;
use botyard_core::settings::DurationSetting;

use super::PersistentArena;

impl PersistentArena<'_> {
    /// Adds one time slice for each fighter that is standing, and whose client is away.
    pub(super) fn count_absences(&mut self, is_away: impl Fn(Id) -> bool) {
        let slice_length = self.slice_length();
        let Some(recorder) = &self.recorder else {
            // A round that was called off counts for nothing.
            for profile in self.profiles.values_mut() {
                profile.away_for = 0;
            }
            return;
        };
        for fighter in &recorder.state().round().fighters {
            if fighter.is_standing()
                && is_away(fighter.id)
                && let Some(profile) = self.profiles.get_mut(&fighter.id)
                && profile.own_bot.is_none()
            {
                profile.away_for += slice_length;
            }
        }
    }

    pub(super) fn note_absences(&mut self) {
        for participant in &mut self.participants.list {
            let Some(profile) = self.profiles.get_mut(&participant.id) else { continue };
            let away_for = mem::take(&mut profile.away_for);
            if away_for == 0 {
                continue;
            }
            let time = DurationSetting::millis(away_for);
            let mut remark = format!("had no connection to the host for {time} of the round");
            if let Some(earlier) = &participant.seat.remark {
                remark += &format!(", and {earlier}");
            }
            participant.seat.remark = Some(remark);
        }
    }
}
