const PREFIX = "label:";

/** A label is only a name here, and its id is made of that. */
export function labelNamed(name: string): { id: string; name: string } {
  return { id: PREFIX + name, name };
}

export function labelWithId(id: string): { id: string; name: string } {
  return labelNamed(id.slice(PREFIX.length));
}
