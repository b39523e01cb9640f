-- Renews leases, and answers for each whether its holder still has it (1) or not (0).
-- KEYS: the index of leases, then each lease's key.
-- ARGV: the lease's length in seconds, then for each lease the job's id, the token and the progress.
local time = redis.call('TIME')
local expiry = tostring(time[1] + time[2] / 1e6 + ARGV[1])
local answers = {}
for n = 1, #KEYS - 1 do
  local id, token, progress = unpack(ARGV, 3 * n - 1, 3 * n + 1)
  local held = redis.call('HGET', KEYS[n + 1], 'token') == token
  if held then
    redis.call('ZADD', KEYS[1], 'XX', expiry, id)
    redis.call('HSET', KEYS[n + 1], 'progress', progress)
  end
  answers[n] = held and 1 or 0
end
return answers
