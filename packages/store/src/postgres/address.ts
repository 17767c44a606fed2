import { InboxError } from "@linear-inbox/core";

export interface Address {
  /** For the driver. It may hold the password. */
  connectionString: string;
  /** The database's name, which is the same by whatever way the server is reached. */
  name: string;
  schema: string;
  /** For people. */
  label: string;
}

const DEFAULT_SCHEMA = "linear_inbox";

/** Takes our one parameter, `schema`, out of the URL. No error shows the URL. */
export function readAddress(database: string): Address {
  const refuse = (problem: string, fix: string): InboxError =>
    new InboxError("config", `database: ${problem}`, { fix });
  // An unescaped / # or ? ends the password early, and would put the rest of it where it is shown.
  if (!URL.canParse(database) || /^\w+:\/\/[^/#?]*[/#?].*@/s.test(database)) {
    throw refuse(
      "is not a valid URL",
      "Write postgres://user:password@host:5432/name, with @ / # ? % in the password or a parameter escaped, as %40.",
    );
  }
  const url = new URL(database);
  const schema = url.searchParams.get("schema") ?? DEFAULT_SCHEMA;
  if (!/^[a-z_][a-z0-9_]{0,62}$/.test(schema)) {
    throw refuse(
      "its schema is not a plain name",
      "Use up to 63 lower-case letters, digits and underscores.",
    );
  }
  url.searchParams.delete("schema");
  const user = url.username && `${url.username}@`;
  const label = `postgres://${user}${url.host}${url.pathname}?schema=${schema}`;
  return { connectionString: url.href, name: url.pathname, schema, label };
}
