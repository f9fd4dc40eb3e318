//! The starter kits as zip files, for teams that do not have the `botyard` program.

use axum::extract::Path;
use axum::response::Response;
use botyard_bots::archive::{Archive, Entry};
use botyard_devtools::new_bot::{DEFAULT_NAME, kit_files};
use botyard_referee::Kit;

use crate::api_error::ApiError;
use crate::web::api::attachment;
use crate::web::caller::Caller;
use crate::web::error_response::ApiResult;

/// The path at which a kit is downloaded.
pub fn path(game_name: &str, kit: &Kit) -> String {
    format!("/kits/{game_name}/{}.zip", kit.language)
}

pub async fn download(
    caller: Caller,
    Path((game_name, file_name)): Path<(String, String)>,
) -> ApiResult<Response> {
    let game = caller.contest.game(&game_name)?.game;
    let language = file_name.strip_suffix(".zip");
    let Some(kit) = game.dev_tools.kits.iter().find(|kit| Some(kit.language) == language) else {
        return Err(ApiError::not_found("such starter kit"));
    };
    let mut archive = Archive::default();
    for (path, text) in kit_files(game, kit, DEFAULT_NAME) {
        let text = if path == "README.md" { readme(&caller, &game_name, kit) } else { text };
        archive.0.insert(format!("{DEFAULT_NAME}/{path}"), Entry::file(text));
    }
    Ok(attachment(&format!("{game_name}-{file_name}"), "application/zip", archive.to_zip()))
}

fn readme(caller: &Caller, game_name: &str, kit: &Kit) -> String {
    format!(
        include_str!("kit_readme.md"),
        bot = DEFAULT_NAME,
        contest = caller.contest.config.name,
        game = game_name,
        protocol = kit.protocol_file(),
        server = caller.server_url,
        strategy = kit.strategy_file(),
    )
}
