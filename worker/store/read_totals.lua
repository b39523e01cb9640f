-- Follows totals.lua. Counts the jobs whose ids are in ARGV again. Answers the totals, and then the size
-- of each index in KEYS at the same moment.
for _, id in ipairs(ARGV) do
  recount(id)
end
local answer = {cjson.encode(stored_totals())}
for _, index in ipairs(KEYS) do
  table.insert(answer, redis.call('ZCARD', index))
end
return answer
