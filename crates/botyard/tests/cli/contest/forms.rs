//! Forms that are sent twice, as a browser without scripts sends them.

use std::thread;

use super::server::{PUBLIC, RunningContest, SHORT_MATCHES, add_team, organiser_token, try_send};
use crate::harness::{TestDir, assert_contains};

const FIELDS: &str = "application/x-www-form-urlencoded";
const FILE: &str = "multipart/form-data; boundary=X";

/// Sends a form four times at once. All must lead to one page, whose path this gives.
fn post_often(server: &RunningContest, token: &str, path: &str, kind: &str, body: &str) -> String {
    let url = &server.url;
    let cookie = format!("botyard_token={token}");
    let headers = [("cookie", cookie.as_str()), ("content-type", kind)];
    let send = || {
        let reply = try_send(url, &format!("POST {path}"), &headers, body.as_bytes()).unwrap();
        reply.headers["location"].to_str().unwrap().split('#').next().unwrap().to_owned()
    };
    let pages = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(send)).map(|thread| thread.join().unwrap())
    });
    assert!(pages.iter().all(|page| *page == pages[0]), "{pages:?}");
    pages[0].clone()
}

fn lua_file(code: &str) -> String {
    let head = "Content-Disposition: form-data; name=\"file\"; filename=\"bot.lua\"";
    format!("--X\r\n{head}\r\n\r\n{code}\r\n--X--\r\n")
}

#[test]
fn the_organisers_forms_act_once_and_only_the_organiser_sees_their_tokens() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    let (organiser, cy) = (organiser_token(&dir), add_team(&dir, "cy"));
    let added = post_often(&server, &organiser, "/organiser/teams?nonce=1", FIELDS, "names=a%0Ab");
    assert_eq!(server.get(&added, &organiser).page().matches("<code class=\"token\">").count(), 2);
    assert_eq!([PUBLIC, &cy].map(|token| server.get(&added, token).status), [401, 403]);

    let renew = "change=new-token";
    let renewed = post_often(&server, &organiser, "/organiser/teams/2?nonce=2", FIELDS, renew);
    let csv = server.get(&renewed.replace('?', ".csv?"), &organiser).page();
    let token = csv.split(',').find(|cell| cell.starts_with("by_")).unwrap();
    assert_eq!(server.json("/api/me", token)["name"], "a");
    assert_contains(&server.get(&added, &organiser).page(), "<bdi>a</bdi> has been replaced");

    drop(server);
    let server = RunningContest::start(&dir, SHORT_MATCHES);
    assert_contains(&server.get(&added, &organiser).text(), "can no longer be shown");
}

#[test]
fn an_upload_is_entered_once_unless_its_file_has_changed() {
    let dir = TestDir::new();
    let server = RunningContest::start(&dir, &format!("uploads_per_hour = 2\n{SHORT_MATCHES}"));
    let ada = add_team(&dir, "ada");
    let path = "/games/ao-effect/uploads?nonce=1";
    for number in [1, 2] {
        let page = post_often(&server, &ada, path, FILE, &lua_file(&format!("print({number})")));
        assert_contains(&server.get(&page, &ada).page(), &format!("entered as v{number}."));
    }
    let refused = post_often(&server, &ada, path, FILE, &lua_file("print(3)"));
    assert_contains(&server.get(&refused, &ada).page(), "too many uploads");
    assert!(!server.get(&refused, PUBLIC).page().contains("too many uploads"));
    assert_eq!(server.json("/api/me", &ada)["versions"].items().len(), 2);
}
