-- Runs a list of commands as one transaction, if no key in KEYS has changed since it was read.
-- ARGV: what was read for each key ("" if absent, else "=" and its value), then each command as its
-- length followed by its words.
local current = redis.call('MGET', unpack(KEYS))
for i = 1, #KEYS do
  if (current[i] and '=' .. current[i] or '') ~= ARGV[i] then
    return 0
  end
end

local at = #KEYS + 1
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return 1
