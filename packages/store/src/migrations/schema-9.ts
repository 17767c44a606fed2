import type { Engine } from "../engine.js";

// Word of a lane's end.
export const schema9 = ({ int }: Engine["types"]): string => `
    drop index lanes_closed;
    alter table lanes rename column closed_at to end_due_at;
    alter table lanes add column ending_until ${int};
    create index lanes_ending on lanes (consumer, end_due_at) where end_due_at is not null`;
