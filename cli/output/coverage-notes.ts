import type { ReviewRecord } from "#server/schema/record.ts";
import { DISMISSALS_FILE, POLICY_FILE } from "#server/schema/vocabulary.ts";

const FILES_NAMED = 10;

/** The files of the target that nobody read, and why; and those that will change later gates. */
export function coverageNotes(record: ReviewRecord): string[] {
  return [...unreadNotes(record), ...teamFileNotes(record)];
}

function teamFileNotes({ coverage, target }: ReviewRecord): string[] {
  if (!target.baseCommit) return [];

  return coverage
    .filter(({ path }) => path === POLICY_FILE || path === DISMISSALS_FILE)
    .map(({ path }) => `this change edits ${path}, which takes effect once it is in the base`);
}

function unreadNotes({ coverage }: ReviewRecord): string[] {
  const unread = coverage.filter(({ state }) => state !== "reviewed");
  const notes = unread
    .slice(0, FILES_NAMED)
    .map(({ path, state, reason }) => `${state} ${path}: ${reason}`);

  const more = unread.length - notes.length;
  return more > 0 ? [...notes, `and ${more} more, in the coverage`] : notes;
}
