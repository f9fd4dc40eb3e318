//! The page of the organiser's downloads, and the files themselves.

use std::fs::File;
use std::io::{self, Read, Take};

use axum::body::Body;
use axum::extract::Path;
use axum::http::header;
use axum::response::Response;
use bytesize::ByteSize;
use futures_util::stream;
use maud::{Markup, html};
use tokio::task::spawn_blocking;

use super::layout::{PageResult, full_page};
use crate::api_error::ApiError;
use crate::downloads::{Download, Listing, Obstacle};
use crate::error::ContestError;
use crate::store::Principal;
use crate::web::api::attachment;
use crate::web::caller::Caller;
use crate::web::error_response::ApiResult;

/// How much of a file is read at a time.
const PIECE_BYTES: u64 = 64 << 10;

pub async fn page(caller: Caller) -> PageResult {
    let listing = caller.contest.downloads.list().map_err(ContestError::System)?;
    let Listing { mut offered, left_out } = listing;
    offered.sort_by_key(|download| (download.system.is_none(), download.system));
    let content = html! {
        h1 { "Downloads" }
        @if offered.is_empty() {
            p.lead { "The organiser offers no files at present." }
        } @else {
            p.lead { "The organiser offers these files." }
            (files_section(&offered))
            (install_section(&caller, &offered))
        }
        @if caller.principal == Some(Principal::Organiser) && !left_out.is_empty() {
            (left_out_section(&left_out))
        }
    };
    Ok(full_page(&caller, "Downloads", content))
}

pub async fn file(caller: Caller, Path(name): Path<String>) -> ApiResult<Response> {
    let opened = caller.contest.downloads.open(&name).map_err(ContestError::System)?;
    let file = opened.ok_or_else(|| ApiError::not_found("such download"))?;
    let length = file.metadata().map_err(ContestError::System)?.len();
    let pieces = stream::try_unfold(file.take(length), next_piece);
    // With this type, no browser shows a file as a page of the site.
    let mut response = attachment(&name, "application/octet-stream", Body::from_stream(pieces));
    response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
    Ok(response)
}

/// Reads on another thread, so that a slow disk holds up no other connection.
async fn next_piece(mut rest: Take<File>) -> io::Result<Option<(Vec<u8>, Take<File>)>> {
    let read = move || {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        let count = rest.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)?;
        Ok((count > 0).then_some((piece, rest)))
    };
    spawn_blocking(read).await?
}

fn path_of(download: &Download) -> String {
    format!("/downloads/{}", download.name)
}

fn system_title(download: &Download) -> &'static str {
    download.system.map_or("Any system", |system| system.title())
}

fn files_section(offered: &[Download]) -> Markup {
    html! {
        section #files {
            .scrolls {
                table {
                    thead {
                        tr {
                            th.text scope="col" { "For" }
                            th.text scope="col" { "File" }
                            th scope="col" { "Size" }
                        }
                    }
                    tbody { @for download in offered { (file_row(download)) } }
                }
            }
        }
    }
}

fn file_row(download: &Download) -> Markup {
    html! {
        tr {
            td.text { (system_title(download)) }
            td.text { a href=(path_of(download)) download { (download.name) } }
            td { (ByteSize(download.bytes)) }
        }
    }
}

fn install_section(caller: &Caller, offered: &[Download]) -> Markup {
    let wheels = Vec::from_iter(offered.iter().filter(|download| download.is_wheel()));
    html! {
        @if !wheels.is_empty() {
            section #install {
                h2 { "Installing with one command" }
                p {
                    "Type the line for your computer into a terminal. If pip refuses, or if the "
                    "new command is not found afterwards, write " code { "uv tool install" }
                    " or " code { "pipx install" } " in place of " code { "pip install" } "."
                }
                @for wheel in wheels {
                    h3 { (system_title(wheel)) }
                    pre {
                        "pip install \""
                        span data-server-url { (caller.server_url) }
                        (path_of(wheel)) "\""
                    }
                }
            }
        }
    }
}

fn left_out_section(left_out: &[(String, Obstacle)]) -> Markup {
    html! {
        section #left-out {
            h2 { "Not offered" }
            p.quiet { "Only you see this list." }
            ul {
                @for (name, obstacle) in left_out {
                    li { code { bdi { (name) } } ": " (explain(*obstacle)) }
                }
            }
        }
    }
}

fn explain(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Link => "It is a link. Put a copy in its place.",
        Obstacle::NotAFile => "It is not a file. Offer a folder as a zip file.",
        Obstacle::OddName => {
            "Give it a name that begins with a letter or a digit, and has only A to Z, a to z, \
             digits and the signs . _ + -"
        }
    }
}
