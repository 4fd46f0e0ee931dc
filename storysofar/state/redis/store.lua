-- Every operation on one story, each atomic and safe to run twice. ARGV[1] names the operation,
-- ARGV[2] is the mark for it to leave if it writes, and ARGV[3] is how many marks are kept.
-- The keys share the story's hash tag. See state/store_protocol.py for what each operation promises.

local HEAD,       -- string: the story's head, as JSON
  ARTICLES,       -- hash: id -> body
  ARTICLE_STAMPS, -- hash: id -> stamp of its last write
  EXCERPTS,       -- sorted set, in order of text: "period \n id \n body"
  DIRTY,          -- hash: day -> stamp
  MONTHS,         -- sorted set: month, by stamp
  DIGESTS,        -- hash: day -> body
  SUMMARISED,     -- hash: day -> stamp of the day when it was read
  DIGEST_STAMPS,  -- sorted set: day, by the stamp of storing its digest
  REVISIONS,      -- sorted set: body, by number
  DECISIONS,      -- list: editors' decisions, oldest first
  WAITS,          -- string: when each proposal began to wait
  MARKS,          -- string: the marks of the last writes, end to end, in a ring
  FILED,          -- sorted set: id as JSON, by the stamp of the last change to its excerpts
  ANSWERS,        -- sorted set: a language model's answer, by the stamp of its release, or -1
  ALERTS,         -- string: the log of alerts
  READINGS        -- string: what the built-in models have said of its lines
  = unpack(KEYS)

local mark, kept_marks, taken = ARGV[2], tonumber(ARGV[3]), 3
local function text() taken = taken + 1; return ARGV[taken] end
local function number() return tonumber(text()) end
local function more() return taken < #ARGV end

local stored_head = redis.call('GET', HEAD)
local head = stored_head and cjson.decode(stored_head)
  or {counter = 0, epoch = 0, generation = 0, dirty = 0, ranked = 0, revision = 0, writes = 0,
    mark = '', revision_floor = 0, decisions = 0}
local counter_before = head.counter

local function place_of(writes) return writes % kept_marks * #mark end

local function save()
  if head.counter ~= counter_before then
    head.writes, head.mark = head.writes + 1, mark
    redis.call('SETRANGE', MARKS, place_of(head.writes), mark)
  end
  head.dirty, head.decisions = redis.call('HLEN', DIRTY), redis.call('LLEN', DECISIONS)
  redis.call('SET', HEAD, cjson.encode(head))
end

local function next_stamp()
  head.counter = head.counter + 1
  return head.counter
end

local function stamp_in(hash, field)
  return tonumber(redis.call('HGET', hash, field) or 0)
end

-- Byte 255 is in no UTF-8 text, so it sorts after everything that starts with the prefix.
local function with_prefix(command, prefix)
  return redis.call(command, EXCERPTS, '[' .. prefix, '(' .. prefix .. '\255')
end

-- The counter of a head that a reader saw, if the story has come here by way of that head.
local function counter_seen()
  local epoch, counter, place, seen = number(), number(), place_of(number()), text()
  local known = counter == 0 or seen == head.mark
    or (seen ~= '' and seen == redis.call('GETRANGE', MARKS, place, place + #mark - 1))
  return known and head.epoch == epoch and head.counter >= counter and counter, seen
end

-- The articles that have changed since a reader's head, or false if there may be over `most`.
local function changed_articles(most, counter, seen_mark)
  local is_listed = counter and seen_mark ~= ''
  return is_listed and redis.call('ZCOUNT', FILED, counter + 1, '+inf') <= most
    and redis.call('ZRANGEBYSCORE', FILED, counter + 1, '+inf')
end

local function excerpts_of(period, articles)
  if not articles then return with_prefix('ZRANGEBYLEX', period .. '\n') end
  local members = {}
  for _, quoted_id in ipairs(articles) do
    members[#members + 1] = with_prefix('ZRANGEBYLEX', period .. '\n' .. quoted_id .. '\n')[1]
  end
  return members
end

local function digests_from(first)
  local bodies = {}
  for i, day in ipairs(redis.call('ZRANGEBYSCORE', DIGEST_STAMPS, first, '+inf')) do
    bodies[i] = redis.call('HGET', DIGESTS, day)
  end
  return bodies
end

local function trim_revisions(kept)
  local expired = head.revision - (head.config and kept or 1)
  redis.call('ZREMRANGEBYSCORE', REVISIONS, 0, math.min(expired, head.delivered or expired))
end

local function set_alerts(log, highest)
  if log == '' then return end
  head.alerts = highest
  redis.call('SET', ALERTS, log)
end

local function set_waits()
  if more() then
    head.pending, head.pending_since = number(), number()
    redis.call('SET', WAITS, text())
  elseif head.pending then
    head.pending, head.pending_since = nil, nil
    redis.call('DEL', WAITS)
  end
end

-- A full Redis refuses a script's first write, unless that is a deletion, and then allows the rest.
local function despite_full_memory()
  redis.call('DEL', WAITS)
end

local operations = {}

function operations.configure()
  if head.generation ~= number() then return 0 end
  head.config, head.generation = text(), number()
  local restamp, stamp = number(), next_stamp()
  while more() do redis.call('RPUSH', DECISIONS, text()) end
  if restamp == 1 then
    for _, hash in ipairs({DIRTY, DIGESTS}) do
      for _, day in ipairs(redis.call('HKEYS', hash)) do redis.call('HSET', DIRTY, day, stamp) end
    end
  end
  save()
  return 1
end

function operations.delete()
  if not stored_head then return end
  redis.call('UNLINK', ARTICLES, ARTICLE_STAMPS, EXCERPTS, DIRTY, MONTHS, DIGESTS, SUMMARISED,
    DIGEST_STAMPS, DECISIONS, WAITS, MARKS, FILED, ANSWERS, ALERTS, READINGS)
  head.pending, head.pending_since, head.news_at = nil, nil, nil
  head.config, head.epoch, head.generation = nil, head.epoch + 1, head.generation + 1
  next_stamp()
  trim_revisions()
  save()
end

function operations.rewrite()
  if head.generation ~= number() or head.revision ~= number() then return 0 end
  redis.call('UNLINK', DECISIONS, REVISIONS, MARKS, READINGS)
  head.config, head.generation, head.revision = text(), number(), number()
  local delivered, floor_read, floor, closed = number(), number(), number(), number()
  if delivered then head.delivered = math.max(head.delivered or 0, delivered) end
  if head.revision_floor == floor_read then head.revision_floor = floor end
  if closed == 1 then
    for _, hash in ipairs({DIRTY, DIGESTS}) do
      for _, day in ipairs(redis.call('HKEYS', hash)) do
        with_prefix('ZREMRANGEBYLEX', day .. '\n')
      end
    end
    redis.call('DEL', DIRTY)
  end
  next_stamp()
  for _ = 1, number() do redis.call('RPUSH', DECISIONS, text()) end
  for _ = 1, number() do redis.call('ZADD', REVISIONS, text(), text()) end
  set_alerts(text(), number())
  set_waits()
  save()
  return 1
end

function operations.raise_revision_floor()
  local revision, ranked, floor = number(), number(), number()
  if head.revision ~= revision or head.ranked ~= ranked then return end
  if head.revision_floor >= floor then return end
  head.revision_floor = floor
  if number() == 1 and head.config then next_stamp() end
  save()
end

function operations.articles()
  local found = {}
  while more() do
    local id = text()
    found[#found + 1] = {redis.call('HGET', ARTICLES, id), stamp_in(ARTICLE_STAMPS, id)}
  end
  return found
end

function operations.file()
  local current, arrived, applied = head.generation == number(), number(), {}
  while more() do
    local id, quoted_id, read_stamp, body = text(), text(), number(), text()
    local news, periods = number(), number()
    local stamp = current and stamp_in(ARTICLE_STAMPS, id) == read_stamp and next_stamp()
    applied[#applied + 1] = stamp and 1 or 0
    if stamp then
      redis.call('HSET', ARTICLES, id, body)
      redis.call('HSET', ARTICLE_STAMPS, id, stamp)
      if periods > 0 then redis.call('ZADD', FILED, stamp, quoted_id) end
      head.waiting_since = math.min(head.waiting_since or arrived, arrived)
      if news == 1 then head.news_at = math.max(head.news_at or 0, arrived) end
    end
    for _ = 1, periods do
      local period, excerpt = text(), text()
      if stamp then
        local prefix = period .. '\n' .. quoted_id .. '\n'
        with_prefix('ZREMRANGEBYLEX', prefix)
        if excerpt ~= '' then redis.call('ZADD', EXCERPTS, 0, prefix .. excerpt) end
        if #period == #'YYYY-MM-DD' then
          redis.call('HSET', DIRTY, period, stamp)
        else
          redis.call('ZADD', MONTHS, stamp, period)
        end
      end
    end
  end
  if current then save() end
  return applied
end

function operations.read_day()
  local day, most, counter, seen_mark = text(), number(), counter_seen()
  local stamp = stamp_in(DIRTY, day)
  if stamp == 0 then return false end
  local changed = changed_articles(most, counter, seen_mark)
  return {stored_head, stamp, excerpts_of(day, changed), changed}
end

function operations.store_digests()
  if not stored_head or head.epoch ~= number() then return end
  while more() do
    local day, stamp, body = text(), number(), text()
    if stamp > stamp_in(SUMMARISED, day) then
      redis.call('HSET', DIGESTS, day, body)
      redis.call('HSET', SUMMARISED, day, stamp)
      redis.call('ZADD', DIGEST_STAMPS, next_stamp(), day)
    end
    if stamp == stamp_in(DIRTY, day) then redis.call('HDEL', DIRTY, day) end
  end
  save()
end

function operations.snapshot()
  local counter, seen_mark = counter_seen()
  local decisions_read, changed = number(), changed_articles(number(), counter, seen_mark)
  local first, months = counter and counter + 1 or 0, {}
  for i, month in ipairs(redis.call('ZRANGEBYSCORE', MONTHS, first, '+inf')) do
    months[i] = {month, excerpts_of(month, changed)}
  end
  return {stored_head, counter and 0 or 1,
    digests_from(first), months, redis.call('HKEYS', DIRTY),
    redis.call('LRANGE', DECISIONS, counter and decisions_read or 0, -1),
    redis.call('ZRANGEBYSCORE', ANSWERS, first, '+inf'), changed}
end

function operations.hold_answers()
  if head.generation ~= number() then return 0 end
  while more() do redis.call('ZADD', ANSWERS, 'NX', -1, text()) end
  return 1
end

function operations.release_answers()
  local held = redis.call('ZRANGEBYSCORE', ANSWERS, -1, -1)
  if #held == 0 then return 0 end
  local stamp = next_stamp()
  for _, body in ipairs(held) do redis.call('ZADD', ANSWERS, stamp, body) end
  save()
  return 1
end

function operations.record_ranking()
  local epoch, revision, floor, alerts = number(), number(), number(), number()
  local stamp, at, alert_log, next_alerts = number(), number(), text(), number()
  local generation, readings = number(), text()
  local body, next_revision, kept = text(), number(), number()
  local overtaken = not stored_head or head.epoch ~= epoch or head.revision ~= revision
  if overtaken or head.revision_floor ~= floor or (head.alerts or 0) ~= alerts then return 0 end
  if head.ranked >= stamp or head.counter < stamp then return 0 end
  if not head.config then despite_full_memory() end
  head.ranked, head.ranked_at, head.waiting_since = stamp, at, head.counter > stamp and at or nil
  if body ~= '' then
    head.revision = next_revision
    redis.call('ZADD', REVISIONS, head.revision, body)
    trim_revisions(kept)
  end
  if readings ~= '' and head.generation == generation then redis.call('SET', READINGS, readings) end
  set_alerts(alert_log, next_alerts)
  set_waits()
  save()
  return 1
end

function operations.mark_delivered()
  if not stored_head then return end
  if not head.config then despite_full_memory() end
  head.delivered = math.max(head.delivered or 0, number())
  trim_revisions(number())
  save()
end

return operations[ARGV[1]]()
