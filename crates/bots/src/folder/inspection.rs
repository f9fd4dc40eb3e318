//! A first look at a source: where the bot lies in it, and how it starts.

use std::path::Path;

use botyard_core::InputError;
use botyard_core::text::printable;

use crate::error::Result;
use crate::files::list_for_message;
use crate::plan::{Layout, MOST_ZIP_LEVELS, Plan};
use crate::revision::Checkout;
use crate::snapshot::Listing;
use crate::source::{OpenedSource, Source};
use crate::{PrepareOptions, TargetGame, languages};

/// A source in which the bot has been found.
pub struct Inspection {
    /// The source that holds the bot. Of zip files within each other, it is the innermost.
    pub source: Source,
    pub opened: OpenedSource,
    pub plan: Plan,
    /// The listing of the bot's own folder.
    pub listing: Listing,
}

impl Inspection {
    /// Finds the bot in a source, and tells the user what is left out of it.
    pub fn of(
        source: &Source,
        shown: &str,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<Self> {
        let inspection = Self::silently(source, shown, game, options)?;
        inspection.report_what_is_left_out(shown)?;
        Ok(inspection)
    }

    pub fn silently(
        source: &Source,
        shown: &str,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<Self> {
        let mut source = source.clone();
        let mut zip_levels = 0;
        loop {
            let opened = source.open(options.links())?;
            let or_cache_lost = |error| opened.or_cache_lost(error);
            let mut listing = opened.list(Path::new(""), options.links()).map_err(or_cache_lost)?;
            let layout =
                Layout::find(&listing, game, options.run.as_ref()).map_err(or_cache_lost)?;
            if let Layout::Zip(path) = &layout
                && zip_levels < MOST_ZIP_LEVELS
            {
                source = Source::NestedZip { outer: Box::new(source), path: path.clone() };
                zip_levels += 1;
                continue;
            }

            let plan = Plan::of(layout, &listing, shown, game).map_err(or_cache_lost)?;
            if plan.root != Path::new("") {
                listing = opened.list(&plan.root, options.links())?;
            }
            return Ok(Self { source, opened, plan, listing });
        }
    }

    /// Lists a bot whose plan is known already.
    pub fn with_plan(source: &Source, plan: &Plan, options: &PrepareOptions) -> Result<Self> {
        let opened = source.open(options.links())?;
        let listing = opened.list(&plan.root, options.links())?;
        Ok(Self { source: source.clone(), opened, plan: plan.clone(), listing })
    }

    fn report_what_is_left_out(&self, shown: &str) -> Result<()> {
        let links = list_for_message(self.listing.outside_links());
        if !links.is_empty() {
            tracing::warn!(
                "{} has links to outside its folder, and their targets are not copied: {links}",
                printable(shown)
            );
        }
        match &self.opened {
            OpenedSource::Checkout(checkout) => {
                self.check_started_file_is_tracked(checkout)?;
                checkout.report(shown, &self.plan.root, &self.listing);
            }
            OpenedSource::File(file) => {
                let siblings = list_for_message(languages::siblings_used_by(file));
                if !siblings.is_empty() {
                    let shown = printable(shown);
                    tracing::warn!("{shown} plays alone; name its folder if it needs {siblings}");
                }
            }
            OpenedSource::Folder(_) | OpenedSource::Unpacked(_) | OpenedSource::Renamed(_) => {}
        }
        Ok(())
    }

    /// Today's program must not play under an old revision's name.
    fn check_started_file_is_tracked(&self, checkout: &Checkout) -> Result<()> {
        if self.plan.build.is_some() {
            return Ok(());
        }
        let started = self.plan.started_files();
        let mut untracked = checkout.taken_from_working_folder(&self.listing);
        let Some(path) = untracked.find(|path| started.contains(path)) else { return Ok(()) };
        let cause = format!(
            "git ignores {}, so the revision does not have it; add a `build` line to bot.toml that \
             makes it",
            list_for_message([path])
        );
        Err(InputError::new(cause).into())
    }
}
