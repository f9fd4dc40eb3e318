//! Saving the reviews of a long run now and then, so that Ctrl-C or a crash loses few.

use std::time::{Duration, Instant};

use botyard_link::failure_stands_at;
use botyard_referee::StopToken;

use super::entry::Review;
use super::folder::GradingFolder;
use super::manifest::GradingManifest;

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Takes reviews into a manifest as they are made.
pub struct Checkpoint<'a> {
    manifest: &'a mut GradingManifest,
    folder: &'a mut GradingFolder,
    stop: StopToken,
    waiting: Vec<WaitingReview>,
    count: usize,
    saved_at: Instant,
}

/// A review that is not taken in before `stands_at`, as a shutdown may have caused its failure.
struct WaitingReview {
    index: usize,
    review: Review,
    stands_at: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn new(
        manifest: &'a mut GradingManifest,
        folder: &'a mut GradingFolder,
        stop: StopToken,
    ) -> Self {
        Self { manifest, folder, stop, waiting: Vec::new(), count: 0, saved_at: Instant::now() }
    }

    /// Adds the review of the entry with this index, and gives the number of reviews so far.
    pub fn add(&mut self, index: usize, review: &Review) -> usize {
        let stands_at =
            if review.has_failed_a_step() { failure_stands_at() } else { Instant::now() };
        self.waiting.push(WaitingReview { index, review: review.clone(), stands_at });
        if !self.stop.is_cancelled() {
            for due in self.waiting.extract_if(.., |waiting| waiting.stands_at <= Instant::now()) {
                self.manifest.entries[due.index].review = Some(due.review);
            }
        }
        if self.saved_at.elapsed() >= SAVE_INTERVAL {
            // It is written again at the end, which reports any failure.
            let _ = self.folder.write_manifest(self.manifest);
            self.saved_at = Instant::now();
        }
        self.count += 1;
        self.count
    }
}
