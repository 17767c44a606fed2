// A pause needs failures on more than one issue, however long each took.
export const schema6 = (): string => `
    alter table consumers rename column quick_failures to failures;
    alter table consumers add column failing_on text`;
