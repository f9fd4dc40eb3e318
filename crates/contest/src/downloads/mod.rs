//! The files that an organiser offers on the site, such as Botyard's wheels and archives.

mod folder;
mod system;

pub use folder::{Download, DownloadsFolder, Listing, Obstacle};
