-- Renews leases, and answers for each whether its holder should go on (1) or stop (0).
-- KEYS: the index of leases, then for each lease its key, the host's record and the host's cancel flag.
-- ARGV: the lease's length in seconds, then for each lease the job's id, the token and the progress.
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
for i = 2, #KEYS, 3 do
  local held = redis.call('HGET', KEYS[i], 'token') == ARGV[i + 1]
  if held then
    redis.call('ZADD', KEYS[1], 'XX', expiry, ARGV[i])
    redis.call('HSET', KEYS[i], 'progress', ARGV[i + 2])
  end
  answers[#answers + 1] = held and not cancelled_by_host(KEYS[i + 1], KEYS[i + 2]) and 1 or 0
end
return answers
