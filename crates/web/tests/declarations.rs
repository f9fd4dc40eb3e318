//! The TypeScript declarations of the viewer's messages match their Rust types.
//!
//! To write them again, run `UPDATE_EXPECT=1 cargo test -p botyard-web -- --ignored`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use botyard_core::Render;
use botyard_web::LobbyStatus;
use botyard_web::playback::messages::{
    FrameExchange, PackedExchange, PackedFrame, PlaybackHeader, TimelineUpdate,
};
use expect_test::expect_file;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

const BANNER: &str = "// Made from Rust types by crates/web/tests/declarations.rs. Do not edit.";

/// What the server answers to each of the pages' questions.
#[derive(JsonSchema, serde::Serialize)]
struct Answers {
    header: PlaybackHeader,
    timeline: TimelineUpdate,
    scenes: Vec<PackedFrame>,
    seats: Vec<PackedExchange>,
    lobby: LobbyStatus,
}

/// All that the pages are sent, and what they unpack from it.
#[derive(JsonSchema, serde::Serialize)]
struct Messages {
    answers: Answers,
    exchange: FrameExchange,
}

/// What a game's painter is given.
#[derive(JsonSchema, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Scenes", bound = "")]
struct Scenes<R: Render> {
    static_scene: R::StaticScene,
    scene: R::Scene,
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn assert_declared<Message: JsonSchema>(path: &str) {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    let schema = serde_json::to_vec(&generator.into_root_schema_for::<Message>()).unwrap();
    let mut json2ts = Command::new(in_repository("node_modules/.bin/json2ts"))
        .args(["--bannerComment", BANNER, "--no-additionalProperties", "--style.printWidth=100"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("`npm install` has been run");
    json2ts.stdin.take().unwrap().write_all(&schema).unwrap();
    let output = json2ts.wait_with_output().unwrap();
    assert!(output.status.success());
    expect_file![in_repository(path)].assert_eq(&String::from_utf8(output.stdout).unwrap());
}

#[test]
#[ignore = "needs `npm install`"]
fn the_declarations_of_the_messages_are_current() {
    assert_declared::<Messages>("crates/web/assets/messages.d.ts");
}

#[test]
#[ignore = "needs `npm install`"]
fn the_declarations_of_each_games_scenes_are_current() {
    let path = |game| format!("crates/games/{game}/src/painter/scenes.d.ts");
    assert_declared::<Scenes<botyard_ants::World>>(&path("ants"));
    assert_declared::<Scenes<botyard_ao_effect::World>>(&path("ao-effect"));
    assert_declared::<Scenes<botyard_empire::World>>(&path("empire"));
}
