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
use crate::{Game, PrepareOptions, languages};

pub struct Inspection {
    /// The innermost one, if the bot was still packed.
    pub source: Source,
    pub open: OpenedSource,
    pub plan: Plan,
    /// Of the bot's own folder.
    pub listing: Listing,
}

impl Inspection {
    pub fn of(
        source: &Source,
        shown: &str,
        game: &dyn Game,
        options: &PrepareOptions,
    ) -> Result<Self> {
        let mut source = source.clone();
        let mut levels = 0;
        loop {
            let open = source.open(options.links())?;
            let look = || {
                let listing = open.list(Path::new(""), options.links())?;
                Ok((Layout::find(&listing, game, options.run.as_ref())?, listing))
            };
            match look().map_err(|error| open.or_cache_lost(error))? {
                (Layout::Zip(path), _) if levels < MOST_ZIP_LEVELS => {
                    source = Source::Packed { outer: Box::new(source), path };
                    levels += 1;
                }
                (layout, mut listing) => {
                    let plan = Plan::of(layout, &listing, shown, game)
                        .map_err(|error| open.or_cache_lost(error))?;
                    if plan.root != Path::new("") {
                        listing = open.list(&plan.root, options.links())?;
                    }
                    let inspection = Self { source, open, plan, listing };
                    inspection.say_what_is_left_out(shown)?;
                    return Ok(inspection);
                }
            }
        }
    }

    /// For a bot whose plan is known.
    pub fn again(source: &Source, plan: &Plan, options: &PrepareOptions) -> Result<Self> {
        let open = source.open(options.links())?;
        let listing = open.list(&plan.root, options.links())?;
        Ok(Self { source: source.clone(), open, plan: plan.clone(), listing })
    }

    fn say_what_is_left_out(&self, shown: &str) -> Result<()> {
        let links = list_for_message(self.listing.outside_links());
        if !links.is_empty() {
            tracing::warn!(
                "{} has links to outside its folder, and their targets are not copied: {links}",
                printable(shown)
            );
        }
        match &self.open {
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
            OpenedSource::Folder(_) | OpenedSource::Unpacked(_) => {}
        }
        Ok(())
    }

    /// Today's program must not play under an old revision's name.
    fn check_started_file_is_tracked(&self, checkout: &Checkout) -> Result<()> {
        let started = self.plan.started_files();
        match checkout.borrowed(&self.listing).find(|path| started.contains(path)) {
            Some(path) if self.plan.build.is_none() => Err(InputError::new(format!(
                "git ignores {}, so the revision does not have it; add a `build` line to \
                 bot.toml that makes it",
                list_for_message([path])
            ))
            .into()),
            _ => Ok(()),
        }
    }
}
