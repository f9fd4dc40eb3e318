//! What Lua decodes it can encode, as JSON that another reader takes and that decodes alike.
#![no_main]

use std::cell::RefCell;
use std::sync::Arc;

use botyard_aos::{Content, Id, Message, Vm, VmConfig, VmInput};

const SCRIPT: &str = r#"local json = require("json")
Handlers.add("all", function() return true end, function(msg)
  for _, text in ipairs({ msg.Data, msg.Data:reverse() }) do
    local is_json, value = pcall(json.decode, text)
    local to_encode = is_json and value or { [text] = text, [#text] = 0 / #text }
    local can_encode, once = pcall(json.encode, to_encode)
    if can_encode and #once < 100000 then ao.send({ Target = ao.id, Data = once }) end
    if is_json and can_encode then
      local twice = json.encode(json.decode(once))
      assert(twice == json.encode(json.decode(twice)))
    end
  end
end)"#;

thread_local! {
    static VM: RefCell<Vm> = {
        let mut vm = Vm::trusted(&VmConfig::new(Id::of_secret(b"bot"), 1));
        assert_eq!(vm.handle(&VmInput::eval(0, "bot.lua", SCRIPT)).error, None);
        RefCell::new(vm)
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let from = Id::of_secret(b"peer");
    let to = Id::of_secret(b"bot");
    let content = Arc::new(Content::action("Json").with_data(text));
    let input = VmInput::Message(Message { number: 1, at: 0, from, to, content });
    let output = VM.with_borrow_mut(|vm| vm.handle(&input));
    assert_eq!(output.error, None);
    for sent in output.sent {
        let json = sent.content.data.unwrap();
        serde_json::from_str::<&serde_json::value::RawValue>(&json).unwrap();
    }
});
