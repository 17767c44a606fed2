// Why a delivery was withdrawn becomes a code. A reading loop shows that it is alive as a holder of wakes does.
export const schema7 = (): string => `
    update deliveries set reason = case reason
      when 'the issue was unassigned' then 'unassigned'
      when 'the issue was closed' then 'closed'
      when 'a comment said stop' then 'comment'
      when 'it is the comment that said stop' then 'stop-comment'
      when 'the issue was already closed' then 'already-closed'
      when 'the issue was no longer assigned to the agent' then 'already-unassigned'
      else 'hand' end
    where reason is not null;
    alter table consumers rename column lease_owner to reader;
    alter table consumers drop column lease_until`;
