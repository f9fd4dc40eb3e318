std = "lua53c"
max_line_length = 120
read_globals = { "ao", "Colors", "Game", "Handlers", "Inbox", "Name", "Owner", "Receive", "Send", "Utils", "undefined" }

-- These define the API, and replace parts of the standard library.
files["crates/aos/src/lua"] = { ignore = { "11[12]", "12[12]", "14[23]" } }
files["crates/games/ao-effect/src/referee"] = {
  globals = {
    "_Arena", "announce", "Balances", "eliminatePlayer", "GameMode", "LastTick", "Now", "PaymentQty", "PaymentToken",
    "Players", "sendReward",
  },
  read_globals = { "onTick", "PlayerInitState", "playerInitState" },
}
