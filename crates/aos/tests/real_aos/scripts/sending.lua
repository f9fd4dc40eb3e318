Send({ Target = ao.id, Action = "Fields", AttackEnergy = "5", Anchor = "no tag", From = "no tag" })
ao.send({ Target = "t", Tags = { A = "1", B = "2" }, Data = "text" })
ao.send({ Target = "t", C = "field", Tags = { { name = "C", value = "tag" }, { name = "D", value = "4" } } })
ao.send({ Target = "t", Data = { 1, 2, "three" } })

Handlers.add("Echo", function(msg)
  local fields = { msg.Id, msg.From, msg.Owner, msg.Target, msg.Timestamp, msg["Block-Height"], msg.Cron, msg.Data }
  local tags = { msg.lowerCase, msg.Tags.lowerCase, msg.Tags.Owner, #msg.TagArray, msg.TagArray[1].name, os.time() }
  msg.reply({ Data = require("json").encode({ fields, tags }) })
end)
Handlers.add("Forward", function(msg) msg.forward("next", { Extra = "x" }) end)
Handlers.add("Fail", function()
  Send({ Target = "t", Action = "Dropped" })
  error("on purpose")
end)
Handlers.add("Last", function() Send({ Target = "t", Data = Inbox[#Inbox].Action .. #Inbox }) end)

--> {"Action": "Echo", "lowerCase": "kept", "Owner": "not the field", "Reference": "9"}
--> {"Action": "Echo", "lowerCase": "", "Owner": "", "Reply-To": "elsewhere", "X-Reference": "3", "Data": [1, [2]]}
--> {"Action": "Fail"}
--> {"Action": "Unhandled"}
--> {"Action": "Last"}
