// The thread that a record's first reply started, so that later replies join it.

export const schema3 = (): string =>
  "create table threads (source text not null, key text not null, root text not null, primary key (key, source))";
