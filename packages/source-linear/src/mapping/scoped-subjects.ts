/** What an app may select only with a scope of its own. Each is also the prefix of its notification types. */
const SCOPED_SUBJECTS = ["initiative", "customer"] as const;
export type ScopedSubject = (typeof SCOPED_SUBJECTS)[number];

export function scopedSubjectsOf(types: readonly string[]): ScopedSubject[] {
  return SCOPED_SUBJECTS.filter((subject) => types.some((type) => type.startsWith(subject)));
}

export const readScopeOf = (subject: ScopedSubject): string => `${subject}:read`;
