-- Follows totals.lua. Runs commands as one transaction, if no key in KEYS has changed since it was read.
-- ARGV: what was read for each key ("" if absent, else "=" and its value), the job's id, then each
-- command as its length followed by its words. A negative length marks a command on a host's key.
-- Answers nil if a key has changed, and otherwise the host's keys that could not be written.
local current = redis.call('MGET', unpack(KEYS))
for i = 1, #KEYS do
  if (current[i] and '=' .. current[i] or '') ~= ARGV[i] then
    return false
  end
end

-- Redis undoes nothing after an error, so a host's key of an unexpected type is passed over.
local function write_for_host(name, key, ...)
  if name == 'SET' then
    local kind = redis.pcall('TYPE', key).ok
    if kind and kind ~= 'string' and kind ~= 'none' then
      return false
    end
  end
  local answer = redis.pcall(name, key, ...)
  return not (type(answer) == 'table' and answer.err)
end

local unwritten = {}
local at = #KEYS + 2
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  local last = at + math.abs(length)
  if length > 0 then
    redis.call(unpack(ARGV, at + 1, last))
  elseif not write_for_host(unpack(ARGV, at + 1, last)) then
    table.insert(unwritten, ARGV[at + 2])
  end
  at = last + 1
end
-- The totals are only for display, and this transaction may hold a reply that was paid for.
pcall(recount, ARGV[#KEYS + 1])
return unwritten
