// Finds, for each commit with a bug, one of like size and age that no fix touched.

import { posix } from "node:path";
import { canBeCase, faultyLines } from "./bugs.ts";
import { type Commit, type Fix, isMergeOfFix } from "./log.ts";
import { changesCode, type Hunk, type Line, type Patch } from "./patches.ts";
import type { MinedRepository } from "./repository.ts";
import { isCode } from "./source.ts";

/** How many commits before and after a bug are looked at, nearest first, and how many at a time. */
const WINDOW = 200;
const STEP = 8;
const SIZE_FACTOR = 2;
const SIZE_SLACK = 10;
/** A shorter line counts as fixed only in a file of the same name. */
const DISTINCT_LENGTH = 25;
const FIXES_AT_ONCE = 200;
/** Every model passes these. */
const RELEASE = /^(\w+\W+)?(bump|release|version)|^v?\d+\.\d+/i;

interface Search {
  fixes: Fix[];
  /** False for a commit that a fix points to, or that lies outside the user's paths. */
  isEligible(commit: Commit): boolean;
  repository: MinedRepository;
}

/** A commit for which none is found has no entry. */
export async function findControls(buggy: Commit[], search: Search): Promise<Map<Commit, Commit>> {
  const { log, readPatch, ignored } = search.repository;
  const oldest = Math.max(...buggy.map(({ age }) => age)) + WINDOW;
  const wasFixed = await indexFixedLines(search, oldest);

  const taken = new Set([...search.fixes.map(({ commit }) => commit), ...ignored]);
  const isFree = (commit: Commit): boolean =>
    commit.parents.length === 1 &&
    !taken.has(commit) &&
    !RELEASE.test(commit.subject) &&
    search.isEligible(commit);

  const controls = new Map<Commit, Commit>();
  const sizes = await Promise.all(buggy.map(async (one) => (await readPatch(one)).sourceLines));

  for (let from = 1; from <= WINDOW && controls.size < buggy.length; from += STEP) {
    const offsets = Array.from({ length: STEP }, (_, step) => [from + step, -from - step]).flat();
    const near = (commit: Commit): Commit[] =>
      controls.has(commit)
        ? []
        : offsets.flatMap((by) => log[commit.age + by] ?? []).filter(isFree);

    const usable = new Map<Commit, number>();
    await Promise.all(
      [...new Set(buggy.flatMap(near))].map(async (commit) => {
        const patch = await readPatch(commit);
        if (canBeCase(patch) && !wasFixed(commit, patch)) usable.set(commit, patch.sourceLines);
      }),
    );

    for (const [index, commit] of buggy.entries()) {
      const control = near(commit).find((one) => isLikeSize(usable.get(one), sizes[index]));
      if (!control) continue;

      controls.set(commit, control);
      taken.add(control);
    }
  }
  return controls;
}

function isLikeSize(one = Number.NaN, other = Number.NaN): boolean {
  return Math.max(one, other) <= Math.min(one, other) * SIZE_FACTOR + SIZE_SLACK;
}

/**
 * Goes by the text of the lines, since most fixes are never traced: they are too large, or lie
 * outside `--since` or `--limit`. It errs towards "fixed", which costs only a candidate.
 */
async function indexFixedLines(
  { fixes, repository }: Search,
  oldest: number,
): Promise<(commit: Commit, patch: Patch) => boolean> {
  const all = [...fixes.map(({ commit }) => commit), ...repository.log.filter(isMergeOfFix)];
  const later = all.filter(({ age }) => age < oldest);
  const newestFix = new Map<string, number>();

  for (let start = 0; start < later.length; start += FIXES_AT_ONCE) {
    await Promise.all(
      later.slice(start, start + FIXES_AT_ONCE).map(async (fix) => {
        const { hunks } = await repository.readPatch(fix);
        for (const key of hunks.flatMap(fixedLines).map(keyOf)) {
          newestFix.set(key, Math.min(fix.age, newestFix.get(key) ?? Infinity));
        }
      }),
    );
  }

  return ({ age }, { hunks }) =>
    hunks.some(({ after }) =>
      after.some((line) => line.isChanged && (newestFix.get(keyOf(line)) ?? Infinity) < age),
    );
}

/** In Python, indentation alone can be the fix. */
function fixedLines(hunk: Hunk): Line[] {
  return changesCode(hunk)
    ? faultyLines([hunk])
    : hunk.before.filter((line) => line.isChanged && isCode(line));
}

function keyOf({ essence, path }: Line): string {
  return essence.length >= DISTINCT_LENGTH ? essence : `${posix.basename(path)} ${essence}`;
}
