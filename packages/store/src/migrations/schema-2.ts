import type { Engine } from "../engine.js";

// Subscriptions, lanes, holders and the outbox get tables of their own. What `deliveries` kept for the
// loop guard and for read marks moves there.

const tables = ({ int, serial }: Engine["types"]): string => `
    alter table meta add column changes ${int} not null default 0;
    alter table meta add column subscriptions_id text not null default '';

    create table subscriptions (consumer text primary key, rules text not null);
    create table routes (id ${int} primary key, rules text not null);
    alter table cursors add column paused_seq ${int};
    create table addressed_records (seq ${int} primary key, source text not null, consumer text not null);

    create table holders (
      id text primary key, process text not null, consumers text not null, beat_at ${int} not null,
      misses ${int} not null default 0, checked_at ${int} not null default 0);

    create table lanes (
      consumer text not null, key text not null, source text, issue text, open_wake text,
      waiting_since ${int}, retry_at ${int}, refused_until ${int}, refusals ${int} not null default 0,
      rank ${int} not null default 0, queue_seq ${int} not null default 0, queue_wake ${int} not null default 0,
      turn ${int} not null default 0, session text, dir text, previous text, used_at ${int} not null,
      newest_seq ${int} not null default 0, closed_at ${int},
      primary key (consumer, key));
    create index lanes_queued on lanes (consumer, rank, queue_seq, queue_wake)
      where open_wake is null and (waiting_since is not null or retry_at is not null);
    create index lanes_open on lanes (consumer, open_wake) where open_wake is not null;

    create index lanes_closed on lanes (closed_at) where closed_at is not null;

    alter table wakes add column lane text not null default 'consumer';
    alter table wakes add column issue text;
    alter table wakes add column turn ${int};
    alter table wakes add column holder text;
    alter table wakes add column tell_at ${int};
    create index wakes_untold on wakes (consumer, tell_at) where tell_at is not null;
    create index wakes_retrying on wakes (consumer, lane, state, settled_at)
      where state = 'uncertain' and attempt < max_attempts;

    create table attempts (
      wake text not null, attempt ${int} not null, offered_at ${int} not null, ended_at ${int} not null,
      state text not null, error text, output text, primary key (wake, attempt));
    create index attempts_by_age on attempts (ended_at);

    alter table deliveries add column lane text not null default 'consumer';
    alter table deliveries add column can_move ${int} not null default 0;
    alter table deliveries add column created_at ${int};
    alter table deliveries add column reason text;
    create index deliveries_by_lane on deliveries (consumer, lane, state, seq) where state = 'pending';
    create index deliveries_movable on deliveries (consumer, state, can_move, since)
      where state = 'pending' and can_move = 1;

    create table issue_wakes (
      consumer text not null, issue_id text not null, wake text not null, offered_at ${int} not null,
      primary key (consumer, issue_id, offered_at, wake));
    create table loop_notices (
      consumer text not null, issue_id text not null, held_at ${int} not null, primary key (consumer, issue_id));

    create table stops (
      consumer text not null, source text not null, key text not null, issue_id text not null, kind text not null,
      created_at ${int} not null, seq ${int} not null, stored_at ${int} not null, primary key (key, source, consumer));
    create index stops_by_issue on stops (issue_id, consumer, source, created_at);
    create index stops_by_age on stops (stored_at);

    alter table consumers add column quick_failures ${int} not null default 0;
    alter table consumers add column pause text;

    create table outbox (
      id ${serial}, key text not null unique, kind text not null, source text not null, seq ${int} not null,
      consumer text, wake text, queue text not null, payload text, state text not null,
      revision ${int} not null default 0, tries ${int} not null default 0, retry_at ${int},
      sending_until ${int}, created_at ${int} not null, done_at ${int}, error text);
    create index outbox_by_state on outbox (state, source, id);
    create index outbox_by_seq on outbox (seq);
    create index outbox_by_queue on outbox (queue, state, id) where state = 'due'`;

const loopGuard = `
    insert into issue_wakes (consumer, issue_id, wake, offered_at)
      select consumer, issue_id, wake, max(counted_at) from deliveries
      where counted_at is not null and issue_id is not null and wake is not null
      group by consumer, issue_id, wake;
    insert into loop_notices (consumer, issue_id, held_at)
      select consumer, issue_id, max(held_at) from deliveries
      where held_at is not null and issue_id is not null group by consumer, issue_id;
    delete from deliveries where state = 'removed'`;

const readMarks = `
    insert into outbox (key, kind, source, seq, consumer, queue, state, created_at, done_at)
      select 'read/' || consumer || '/' || seq, 'read', source, seq, consumer, 'read/' || seq,
        case when mark = 'done' then 'sent' else 'due' end, coalesce(done_at, since),
        case when mark = 'done' then marked_at end
      from deliveries where state = 'done' and mark is not null order by seq`;

// Schema 1 had leases, and no holders. A holder that has missed its heartbeats loses a wake five seconds
// past the deadline, so such a wake ends when its lease would have.
const lanes = `
    insert into lanes (consumer, key, used_at, turn, open_wake, waiting_since, retry_at)
      select name, 'consumer', seen_at,
        (select count(*) from wakes where consumer = name and state != 'unavailable'),
        (select id from wakes where consumer = name and (state in ('offered', 'delivered') or lease_until is not null)
          order by case when state in ('offered', 'delivered') then 0 else 1 end, lease_until desc limit 1),
        (select min(since) from deliveries where consumer = name and state = 'pending'),
        (select min(settled_at) from wakes where consumer = name and state = 'uncertain' and attempt < max_attempts)
      from consumers
      where name in (select consumer from deliveries) or name in (select consumer from wakes);
    update wakes set holder = 'schema-1', deadline = lease_until - 5000
      where lease_until is not null and id in (select open_wake from lanes);
    insert into holders (id, process, consumers, beat_at, misses)
      select distinct holder, '(of an earlier version)', '[]', 0, 3 from wakes where holder is not null`;

const leftovers = `
    drop index deliveries_by_issue;
    drop index deliveries_by_mark;
    drop index wakes_by_lease;
    alter table deliveries drop column counted_at;
    alter table deliveries drop column held_at;
    alter table deliveries drop column mark;
    alter table deliveries drop column marked_at;
    alter table wakes drop column lease_until;
    alter table consumers drop column attached_until`;

export const schema2 = (types: Engine["types"], engine: Engine): string =>
  [tables(types), loopGuard, readMarks, lanes, leftovers, ...engine.keepRowsPlain("records")].join(";");
