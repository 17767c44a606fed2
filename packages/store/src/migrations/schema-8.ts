import type { Engine } from "../engine.js";

// Wakes that are taken up again, lanes that wait for a blocker, and routes by team.
export const schema8 = ({ int }: Engine["types"]): string => `
    alter table wakes add column resumes_left ${int};
    alter table wakes add column cut text;
    alter table deliveries add column is_request ${int} not null default 0;
    alter table lanes add column blocked_by text;
    create index lanes_blocked on lanes (consumer, key) where blocked_by is not null;
    update routes set rules = substr(rules, 1, length(rules) - 1) || ',"teams":[]}'`;
