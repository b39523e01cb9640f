-- Renews leases, and answers for each whether its holder should go on (1) or stop (0).
-- KEYS: the index of leases, then for each lease its key, the host's record and the host's cancel flag.
-- ARGV: the lease's length in seconds, then for each lease the job's id and kind, the token and the progress.
local function cancelled_by_host(record_key, flag_key)
  local record, flag = unpack(redis.call('MGET', record_key, flag_key))
  if flag or not record then
    return flag
  end
  local readable, fields = pcall(cjson.decode, record)
  return readable and type(fields) == 'table' and fields.status == 'cancelled'
end

local time = redis.call('TIME')
local expiry = tostring(time[1] + time[2] / 1e6 + ARGV[1])
local answers = {}
for n = 1, (#KEYS - 1) / 3 do
  local lease_key, record_key, flag_key = unpack(KEYS, 3 * n - 1, 3 * n + 1)
  local id, kind, token, progress = unpack(ARGV, 4 * n - 2, 4 * n + 1)
  local held = redis.call('HGET', lease_key, 'token') == token
  if held then
    redis.call('ZADD', KEYS[1], 'XX', expiry, id)
    redis.call('HSET', lease_key, 'progress', progress)
  end
  answers[n] = held and not (kind == 'review' and cancelled_by_host(record_key, flag_key)) and 1 or 0
end
return answers
