//! Bots that put a secret wherever they can, and finding those secrets again.

use std::collections::BTreeSet;
use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;

/// A hive for a shell, which is removed in its third round.
pub const TELLTALE_HIVE: &str = r#"
for round in 1 2; do
    read -r request
    echo SECRETLOG >&2
    echo '@draw {"text":"SECRETDRAWING","at":[0,0]}' >&2
    echo '["H","H","H"]'
done
read -r request
echo '["SECRETMOVE"]'
"#;

/// A player of `empire` for a shell, which crashes in its second turn.
pub const TELLTALE_PLAYER: &str = r#"
while read -r reply <&3 && read -r request; do
    echo SECRETLOG >&2
    echo "$reply"
done 3<<'END'
{"name":"Ada","plan":"SECRETGREETING"}
{"type":"SECRETCOMMAND"}
{"type":"buy_town","nodeid":"SECRETNODE"}
{"type":"move","unitid":"SECRETUNIT","from":"A","to":"B"}
{"type":"buy_upgrade","upgradeid":"SECRETFIELD"}
SECRETPRINT
{"type":"pass","plan":"SECRETEXTRA"}
END
echo SECRETCRASH >&2
exit 1
"#;

/// A Lua bot that plays on despite its one error.
pub const TELLTALE_LUA: &str = r#"
local function tell_all()
  Send({ Target = ao.id, Action = "SECRETACTION", SECRETNAME = "SECRETVALUE" })
  Send({ Target = Game, Action = "SECRETREQUEST", Data = "SECRETDATA" })
  Send({ Target = Game, Action = "PlayerMove", Direction = "SECRETDIRECTION" })
  Send({ Target = Game, Action = "PlayerAttack", AttackEnergy = "SECRETENERGY" })
  Send({ Target = Game, Action = "Register", Mode = "SECRETMODE" })
  Send({ Target = Game, Action = "Transfer", Recipient = "SECRETPAYEE", Quantity = "1" })
  Send({ Target = Game, Action = "Transfer", Recipient = Game, Quantity = "SECRETQUANTITY" })
  Send({ Target = "SECRETALIAS" .. ("_"):rep(32), Action = "Balance" })
  Send({ Target = Game, Action = "GetGameState" })
end

local ticks = 0
Handlers.add("Tick", function()
  ticks = ticks + 1
  print("SECRETLOG")
  Send({ Target = Game, Action = "PlayerMove", Direction = "Up", Plan = "SECRETTAG" })
  Send({ Target = ao.id, Action = "Tick", Data = "SECRETNOTE" })
  if ticks == 2 then tell_all() end
end)
Handlers.add("GameState", function(msg)
  for id in pairs(require("json").decode(msg.Data).Players) do
    if id ~= ao.id then Send({ Target = id, Action = "SECRETHINT", Data = "SECRETLETTER" }) end
  end
end)
Handlers.add("SECRETACTION", function() error("SECRETERROR") end)
"#;

/// What follows `SECRET` in each of a text's secrets.
pub fn secrets_in(text: &str) -> BTreeSet<String> {
    let is_capital = |character: &char| character.is_ascii_uppercase();
    text.split("SECRET").skip(1).map(|rest| rest.chars().take_while(is_capital).collect()).collect()
}

/// Checks that a text has no secret.
#[track_caller]
pub fn assert_no_secrets(text: &str) {
    assert_eq!(secrets_in(text), BTreeSet::new());
}

/// Checks that a text has each of these secrets, so that a search for them means something.
#[track_caller]
pub fn assert_has_secrets(text: &str, names: &str) {
    let found = secrets_in(text);
    assert!(names.split(' ').all(|name| found.contains(name)), "only {found:?} of {names}");
}

/// All the data that is packed into an exported page, as one text.
pub fn unpack_export(page: &str) -> String {
    let mut text = String::new();
    for element in page.split(r#"<script type="text/plain""#).skip(1) {
        let encoded = element.split(['>', '<']).nth(1).unwrap();
        let packed = BASE64_STANDARD.decode(encoded).unwrap();
        text += &io::read_to_string(GzDecoder::new(packed.as_slice())).unwrap();
    }
    assert!(!text.is_empty(), "the page holds no data");
    text
}
