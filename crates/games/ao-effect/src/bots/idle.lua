-- Stands still. It takes the announcements only to keep them out of its inbox.

Handlers.add("Announcement", function() end)
