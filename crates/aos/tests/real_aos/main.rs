//! The same scripts and messages go to this runtime and to the real aos, whose WebAssembly build
//! is installed from npm. Their outboxes must agree, and so the order in which handlers ran.

mod install;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use botyard_aos::{Id, Message, Outgoing, Vm, VmConfig, VmInput};
use serde_json::{Value, json};

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A script's lines that start with `--> ` are the messages that it is sent, as JSON.
fn stimuli(script: &str, own: Id) -> Vec<VmInput> {
    let lines = script.lines().filter_map(|line| line.strip_prefix("--> "));
    let messages = (1..).zip(lines).map(|(number, line)| {
        let mut fields: Value = serde_json::from_str(line).unwrap();
        fields["Target"] = json!(own);
        let content = Arc::new(Outgoing::from_json(&fields).unwrap().content);
        VmInput::Message(Message {
            number,
            at: number * 1000,
            from: Id::of_secret(b"peer"),
            to: own,
            content,
        })
    });
    [VmInput::eval(0, "script.lua", script)].into_iter().chain(messages).collect()
}

fn ours(stimuli: &[VmInput], own: Id) -> Vec<Value> {
    let mut vm = Vm::trusted(&VmConfig::new(own, 0));
    let plain = |Outgoing { target, content }| {
        json!([target, BTreeMap::from_iter(content.tags), content.data])
    };
    let reactions = stimuli.iter().map(|stimulus| vm.react(stimulus));
    reactions
        .map(|it| {
            if it.error.is_some() {
                json!("error")
            } else {
                it.sent.into_iter().map(plain).collect()
            }
        })
        .collect()
}

fn theirs(stimuli: &[VmInput], own: Id, installed: &Path, runner: &Path) -> Vec<Value> {
    let each = stimuli.iter().map(|stimulus| match stimulus {
        VmInput::Message(message) => serde_json::from_str(&message.to_json()).unwrap(),
        VmInput::Eval { code, .. } => json!({"Target": own, "Data": code}),
    });
    let given = Value::from_iter(each).to_string();
    serde_json::from_slice(&output(
        Command::new("node").arg(runner).arg(given).current_dir(installed),
    ))
    .unwrap()
}

#[test]
#[ignore = "needs Node and npm"]
fn outboxes_and_handler_order_agree_with_the_real_aos() {
    let (here, installed) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real_aos"), install::install());
    let (own, mut compared) = (Id::of_secret(b"process"), 0);
    for entry in here.join("scripts").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let stimuli = stimuli(&std::fs::read_to_string(&path).unwrap(), own);
        let (ours, theirs) =
            (ours(&stimuli, own), theirs(&stimuli, own, &installed, &here.join("run.mjs")));
        assert!(ours[0] != "error" && ours.len() == theirs.len(), "{}", path.display());
        for (step, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            assert!(ours == theirs, "{}, message {step}:\n{ours}\n{theirs}", path.display());
            compared += ours.as_array().map_or(0, Vec::len);
        }
    }
    assert!(compared > 100, "only {compared} messages were compared");
}
