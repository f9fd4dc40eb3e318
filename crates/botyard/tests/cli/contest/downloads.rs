//! The files that a contest's organiser offers on the site.

use std::fs::{self, File};
use std::io::{Read, Write};

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, organiser_token};
use crate::harness::{TestDir, assert_contains};

const WHEEL: &str = "botyard-0.1.0-py3-none-win_amd64.whl";

#[test]
fn files_are_listed_with_their_systems_and_sizes_as_soon_as_they_are_there() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let link = r#"href="/downloads""#;
    assert!(!server.get("/", PUBLIC).page().contains(link));
    assert_contains(&server.get("/downloads", PUBLIC).page(), "offers no files");

    dir.write(&format!("data/downloads/{WHEEL}"), vec![0; 3 << 20]);
    dir.write("data/downloads/botyard-0.1.0-aarch64-apple-darwin.tar.gz", "archive");
    assert_contains(&server.get("/", PUBLIC).page(), link);
    let page = server.get("/downloads", PUBLIC).page();
    let row_with = |text| page.split("<tr>").find(|row| row.contains(text)).unwrap();
    assert_contains(row_with(WHEEL), "Windows on Intel or AMD");
    assert_contains(row_with(WHEEL), "3.0 MiB");
    assert_contains(row_with("darwin.tar.gz"), "macOS on Apple silicon");
    assert_contains(&page, &format!("{}</span>/downloads/{WHEEL}&quot;</pre>", server.url));
    assert_eq!(page.matches("<pre>pip install").count(), 1);
}

#[test]
fn a_file_arrives_whole_and_as_an_attachment_even_if_it_is_a_page() {
    let dir = TestDir::new();
    let contents = "<script>alert(1)</script>".repeat(40_001);
    dir.write("data/downloads/notes.html", &contents);
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let reply = server.get("/downloads/notes.html", PUBLIC);
    assert!(reply.page() == contents);
    assert_eq!(reply.headers["content-length"], contents.len().to_string());
    assert_eq!(reply.headers["content-type"], "application/octet-stream");
    assert_eq!(reply.headers["content-disposition"], r#"attachment; filename="notes.html""#);
    assert_eq!(reply.headers["x-content-type-options"], "nosniff");
}

#[test]
#[cfg(unix)]
fn a_file_that_no_memory_could_hold_begins_to_arrive() {
    let dir = TestDir::new();
    fs::create_dir_all(dir.path("data/downloads")).unwrap();
    // The file is one hole, which takes no room on the disk.
    File::create(dir.path("data/downloads/huge.iso")).unwrap().set_len(1 << 40).unwrap();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let mut connection = server.connect();
    connection.write_all(b"GET /downloads/huge.iso HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    let mut start = vec![0; 1 << 20];
    connection.read_exact(&mut start).unwrap();
    assert_contains(&String::from_utf8_lossy(&start[..1000]), "content-length: 1099511627776");
    assert_eq!(server.get("/downloads", PUBLIC).status, 200);
}

#[test]
fn no_address_leads_out_of_the_folder_or_to_what_is_not_listed() {
    let dir = TestDir::new();
    for name in ["slides.pdf", ".hidden", "old/slides.pdf", "a b;c.whl"] {
        dir.write(&format!("data/downloads/{name}"), "text");
    }
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    assert_eq!(server.get("/downloads/slides.pdf", PUBLIC).page(), "text");
    let unlisted = [
        "../contest.db",
        "..%2Fcontest.db",
        "..%5Ccontest.db",
        "%2E%2E",
        "%2Fetc%2Fpasswd",
        "slides.pdf%00",
        ".hidden",
        "old",
        "old%2Fslides.pdf",
        "a%20b%3Bc.whl",
    ];
    for name in unlisted {
        assert_eq!(server.get(&format!("/downloads/{name}"), PUBLIC).status, 404, "{name}");
    }

    let for_public = server.get("/downloads", PUBLIC).page();
    assert!(!for_public.contains("a b;c"), "{for_public}");
    let for_organiser = server.get("/downloads", &organiser_token(&dir)).page();
    assert_contains(&for_organiser, "a b;c.whl</bdi></code>: Give it a name");
    assert_contains(&for_organiser, "old</bdi></code>: It is not a file.");
}

#[test]
#[cfg(unix)]
fn no_link_is_followed() {
    use botyard_link::system::symlink;

    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let organiser = organiser_token(&dir);
    let assert_refused = |link_name: &str| {
        assert_eq!(server.get("/downloads/contest.db", PUBLIC).status, 404);
        let note = format!("{link_name}</bdi></code>: It is a link.");
        assert_contains(&server.get("/downloads", &organiser).page(), &note);
    };
    symlink(".", dir.path("data/downloads")).unwrap();
    assert_refused("downloads");

    dir.remove("data/downloads");
    fs::create_dir(dir.path("data/downloads")).unwrap();
    symlink("../contest.db", dir.path("data/downloads/contest.db")).unwrap();
    assert_refused("contest.db");
}
