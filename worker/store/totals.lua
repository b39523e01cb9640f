-- Keeps the totals of all stored jobs, so that reading them costs the same however many there are.
-- Each job's share is stored too. So counting a job again is harmless, and adds the jobs of 0.2,
-- which kept no totals. This is the first part of commit.lua and of read_totals.lua.
local TOTALS, SHARES = 'reviewchain:totals', 'reviewchain:shares'

local function share_of(id)
  local job = cjson.decode(redis.call('GET', 'reviewchain:job:' .. id))
  local input, output, microdollars = 0, 0, 0
  for _, call in ipairs(job.attempts) do
    input = input + call.input_tokens + call.cache_read_tokens + call.cache_write_tokens
    output = output + call.output_tokens
    microdollars = microdollars + math.floor((tonumber(call.cost_usd) or 0) * 1e6 + 0.5)
  end
  local mode = type(job.mode) == 'string' and job.mode or ''
  return cjson.encode({job.status, mode, input, output, microdollars, job.open_findings or 0})
end

local function add(totals, share, sign)
  local status, mode, input, output, microdollars, findings = unpack(cjson.decode(share))
  local amounts = {
    [status] = 1, ['jobs:' .. status .. ':' .. mode] = 1,
    input_tokens = input, output_tokens = output, microdollars = microdollars, open_findings = findings,
  }
  for name, amount in pairs(amounts) do
    totals[name] = (totals[name] or 0) + sign * amount
  end
end

local function stored_totals()
  return cjson.decode(redis.call('GET', TOTALS) or '{}')
end

local function recount(id)
  -- A job that is gone, or cannot be read, has no share.
  local readable, share = pcall(share_of, id)
  local old, new = redis.call('HGET', SHARES, id), readable and share
  if old == new then
    return
  end
  local totals = stored_totals()
  if old then
    add(totals, old, -1)
    redis.call('HDEL', SHARES, id)
  end
  if new then
    add(totals, new, 1)
    redis.call('HSET', SHARES, id, new)
  end
  redis.call('SET', TOTALS, cjson.encode(totals))
end
