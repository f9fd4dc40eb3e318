Handlers.add("Ask", function(msg)
  Send({ Target = "t", Step = "before" })
  local answer = Receive({ Action = "Answer" })
  Send({ Target = "t", Step = "between", Data = answer.Data })
  local second = Send({ Target = msg.From, Action = "Question" }).receive()
  Send({ Target = "t", Step = "after", Data = second.Data .. msg.Data })
  assert(second.Data ~= "bad")
end)
Handlers.add("Later", function(msg)
  ao.send({ Target = msg.From }).onReply(function(reply) Send({ Target = "t", Data = reply.Data }) end)
end)
Handlers.add("Other", function() Send({ Target = "t", Step = "other", Inbox = tostring(#Inbox) }) end)

--> {"Action": "Ask", "Data": "1"}
--> {"Action": "Other"}
--> {"Action": "Answer", "Data": "a"}
--> {"X-Reference": "3", "Data": "wrong reference"}
--> {"X-Reference": "4", "Data": "b"}
--> {"Action": "Later"}
--> {"X-Reference": "6", "Data": "c"}
--> {"Action": "Answer"}
--> {"Action": "Other"}
