import type { Engine } from "../engine.js";

export const schema1 = ({ int, serial }: Engine["types"]): string => `
    create table meta (version ${int} not null, last_seq ${int} not null);
    insert into meta values (0, 0);

    create table sources (
      name text primary key, cursor text, failures ${int} not null default 0,
      last_run_at ${int}, last_success_at ${int}, last_error text, retry_at ${int},
      credential text, quota text, active_at ${int}, live text, spending text, started_at ${int},
      lease_run ${int}, lease_until ${int});

    create table records (
      seq ${int} primary key, source text not null, key text not null, event text not null,
      team text, issue text, issue_id text, stored_at ${int} not null, origin text not null,
      route text, routed_from text, supersedes ${int}, body text not null);
    create unique index records_by_key on records (key, source);
    create index records_by_source on records (source, seq);
    create index records_by_event on records (event, seq);
    create index records_by_team on records (team, seq);
    create index records_by_issue on records (issue, seq);
    create index records_by_issue_id on records (issue_id, seq);
    create index records_by_age on records (stored_at, seq);

    create table superseded (
      seq ${int} primary key, source text not null, key text not null,
      stored_at ${int} not null, origin text not null);
    create index superseded_by_key on superseded (key, source);

    create table retired_keys (
      source text not null, key text not null, reason text not null, issue text, retired_at ${int} not null,
      primary key (key, source));
    create index retired_keys_by_issue on retired_keys (issue);
    create index retired_keys_by_age on retired_keys (retired_at);

    create table consumers (
      name text primary key, seen_at ${int} not null, configured_at ${int} not null default 0,
      missed ${int} not null default 0, lease_owner text, lease_until ${int}, attached_until ${int},
      consumed_at ${int}, unavailable_since ${int}, refusals ${int} not null default 0, retry_at ${int});

    create table cursors (
      consumer text not null, source text not null, seq ${int} not null, unread ${int} not null,
      primary key (consumer, source));

    create table deliveries (
      consumer text not null, seq ${int} not null, source text not null, state text not null,
      issue_id text, since ${int} not null, wake text, counted_at ${int}, held_at ${int}, done_at ${int},
      unseen ${int} not null default 0, shown ${int} not null default 0, mark text, marked_at ${int},
      primary key (seq, consumer));
    create index deliveries_by_state on deliveries (consumer, state, seq);
    create index deliveries_by_wake on deliveries (wake) where wake is not null;
    create index deliveries_by_issue on deliveries (consumer, issue_id, counted_at);
    create index deliveries_by_mark on deliveries (mark, state, consumer, seq) where mark is not null;

    create table wakes (
      n ${serial}, id text not null unique, consumer text not null, state text not null,
      attempt ${int} not null, max_attempts ${int} not null, seqs text not null, offered_at ${int} not null,
      settled_at ${int}, lease_until ${int}, deadline ${int} not null, error text);
    create index wakes_by_state on wakes (consumer, state, n);
    create index wakes_by_lease on wakes (consumer, lease_until) where lease_until is not null;

    create table runs (
      id ${serial}, source text not null, outcome text not null, started_at ${int} not null,
      finished_at ${int}, fetched ${int} not null default 0, stored ${int} not null default 0,
      dropped ${int} not null default 0, idle ${int} not null default 0, error text);
    create index runs_by_source on runs (source, idle, id);

    create table decisions (
      id ${serial}, source text not null, key text not null, issue text,
      decided_at ${int} not null, body text not null);
    create index decisions_by_key on decisions (key);
    create index decisions_by_issue on decisions (issue)`;
