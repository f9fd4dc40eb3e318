//! The same scripts and messages go to this runtime and to the real aos, whose WebAssembly build
//! is installed from npm. Their outboxes must agree, and so the order in which handlers ran.

mod install;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use botyard_aos::{Id, Message, Outgoing, Vm, VmConfig, VmInput};
use serde_json::{Value, json};

/// The script itself, and then its lines that start with `--> `, which are messages as JSON.
fn inputs_of(script: &str, id: Id) -> Vec<VmInput> {
    let mut inputs = vec![VmInput::eval(0, "script.lua", script)];
    let lines = script.lines().filter_map(|line| line.strip_prefix("--> "));
    for (number, line) in (1..).zip(lines) {
        let mut fields: Value = serde_json::from_str(line).unwrap();
        fields["Target"] = json!(id);
        let content = Arc::new(Outgoing::from_json(&fields).unwrap().content);
        let from = Id::of_secret(b"peer");
        inputs.push(VmInput::Message(Message { number, at: number * 1000, from, to: id, content }));
    }
    inputs
}

/// What Botyard's runtime sends for each input, or `"error"`.
fn our_outboxes(inputs: &[VmInput], id: Id) -> Vec<Value> {
    let mut vm = Vm::trusted(&VmConfig::new(id, 0));
    let to_json = |Outgoing { target, content }| {
        json!([target, BTreeMap::from_iter(content.tags), content.data])
    };
    let mut outboxes = Vec::new();
    for input in inputs {
        let output = vm.handle(input);
        outboxes.push(match output.error {
            Some(_) => json!("error"),
            None => output.sent.into_iter().map(to_json).collect(),
        });
    }
    outboxes
}

/// What the real aos sends for each input, or `"error"`.
fn real_outboxes(inputs: &[VmInput], id: Id, installed: &Path, runner: &Path) -> Vec<Value> {
    let messages = inputs.iter().map(|input| match input {
        VmInput::Message(message) => serde_json::from_str(&message.to_json()).unwrap(),
        VmInput::Eval { code, .. } => json!({"Target": id, "Data": code}),
    });
    let messages = Value::from_iter(messages).to_string();
    let mut node = Command::new("node");
    node.arg(runner).arg(messages).current_dir(installed);
    let output = node.output().unwrap();
    assert!(output.status.success(), "{node:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "needs Node and npm"]
fn outboxes_and_handler_order_agree_with_the_real_aos() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real_aos");
    let installed = install::install();
    let id = Id::of_secret(b"process");
    let mut compared = 0;
    for entry in here.join("scripts").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let inputs = inputs_of(&std::fs::read_to_string(&path).unwrap(), id);
        let ours = our_outboxes(&inputs, id);
        let real = real_outboxes(&inputs, id, &installed, &here.join("run.mjs"));
        let script = path.display();
        assert_ne!(ours[0], "error", "{script} does not load");
        assert_eq!(ours.len(), real.len(), "{script}");
        for (step, (ours, real)) in ours.iter().zip(&real).enumerate() {
            assert!(ours == real, "{script}, message {step}:\n{ours}\n{real}");
            compared += ours.as_array().map_or(0, Vec::len);
        }
    }
    assert!(compared > 100, "only {compared} messages were compared");
}
