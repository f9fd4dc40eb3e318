//! What Lua decodes it can encode, as JSON that another reader takes and that decodes alike.
#![no_main]

use std::cell::RefCell;
use std::sync::Arc;

use botyard_aos::{VmConfig, Content, Id, Message, VmInput, Vm};

const SCRIPT: &str = r#"local json = require("json")
Handlers.add("all", function() return true end, function(msg)
  for _, text in ipairs({ msg.Data, msg.Data:reverse() }) do
    local is_json, value = pcall(json.decode, text)
    local can_encode, once = pcall(json.encode, is_json and value or { [text] = text, [#text] = 0 / #text })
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
        assert_eq!(vm.react(&VmInput::eval(0, "bot.lua", SCRIPT)).error, None);
        RefCell::new(vm)
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [to, from] = [&b"bot"[..], b"peer"].map(Id::of_secret);
    let content = Arc::new(Content::action("Json").with_data(text));
    let reaction = VM.with_borrow_mut(|vm| {
        vm.react(&VmInput::Message(Message { number: 1, at: 0, from, to, content }))
    });
    assert_eq!(reaction.error, None);
    for sent in reaction.sent {
        serde_json::from_str::<&serde_json::value::RawValue>(&sent.content.data.unwrap()).unwrap();
    }
});
