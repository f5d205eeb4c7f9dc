// From a fix to the bug that it fixed: the commit that introduced it, and its lines as they were.

import { clip } from "#server/report/wording.ts";
import type { Defect, DefectPlace } from "#server/schema/evaluation.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { findCounterpart } from "./edits.ts";
import type { Commit, Fix } from "./log.ts";
import { changesCode, type Hunk, type Line, type Patch } from "./patches.ts";
import type { MinedRepository } from "./repository.ts";
import { essenceOf, isCode, linesInBlockComments, withoutMessages } from "./source.ts";
import { type FaultyLine, type Origin, traceLines } from "./trace.ts";

export interface Bug {
  commit: Commit;
  defect: Defect;
}

export interface Attribution {
  bugs: Bug[];
  /** Every commit that the fix points to, with or without a bug. None of them can be a control. */
  suspects: Commit[];
}

/** A larger fix does more than mend one fault, so its lines do not say where the fault was. */
const LARGEST_FIX = { sourceFiles: 4, sourceLines: 40 };
const LARGEST_CASE = { sourceFiles: 25, sourceLines: 600, lines: 2500 };
/** The share of the fixed lines that one commit must have written. */
const LEAST_SHARE = 0.75;
/** How many lines on each side of an insertion stand for the code that lacked it. */
const NEIGHBOURS = 2;
const GAP_WITHIN_PLACE = 3;
const LONGEST = { description: 3000, code: 2000 };
const MOST_PLACES = 20;

export async function attribute(fix: Fix, repository: MinedRepository): Promise<Attribution> {
  const { readPatch } = repository;
  const patch = await readPatch(fix.commit);
  const hunks = patch.hunks.filter(changesBehaviour);
  if (hunks.length === 0) return { bugs: [], suspects: fix.blamed };

  const isTraceable = !fix.isRevert && fits(patch, LARGEST_FIX);
  const lines = isTraceable ? await linesToTrace(hunks, fix.commit, repository) : [];
  const origins = await traceLines(lines, fix.commit, repository);
  const byCommit = Map.groupBy(origins, (origin) => origin?.commit);

  const traced = [...byCommit].flatMap(([commit, { length }]) =>
    commit?.parents[1] === undefined && length >= origins.length * LEAST_SHARE
      ? (commit ?? [])
      : [],
  );

  const bugs: Bug[] = [];
  for (const commit of fix.blamed.length > 0 ? fix.blamed : traced) {
    const introduced = await readPatch(commit);
    if (!canBeCase(introduced)) continue;

    const own = (byCommit.get(commit) ?? []).flatMap((origin) => origin ?? []);
    const faulty = own.length > 0 ? linesAt(own, introduced) : linesChangedIn(hunks, introduced);
    if (faulty.length > 0 || fix.blamed.length > 0) {
      const places = faulty.length > 0 ? placesOf(faulty, introduced) : filesOf(introduced);
      bugs.push({ commit, defect: describe(fix, places) });
    }
  }

  return { bugs, suspects: [...fix.blamed, ...[...byCommit.keys()].flatMap((one) => one ?? [])] };
}

/** Whether a commit changes code, and is small enough for one review. */
export function canBeCase(patch: Patch): boolean {
  return fits(patch, LARGEST_CASE) && patch.hunks.some(changesCode);
}

function fits(patch: Patch, limits: Partial<typeof LARGEST_CASE>): boolean {
  return Object.entries(limits).every(([key, most]) => patch[key as keyof typeof limits] <= most);
}

/** False if it changes only layout, comments or the wording of a message. */
function changesBehaviour({ before, after }: Hunk): boolean {
  const [old, current] = [before, after].map((side) =>
    side.map(({ text, path }) => essenceOf(withoutMessages(text), path)).join(""),
  );
  return old !== current && changesCode({ before, after });
}

async function linesToTrace(
  hunks: Hunk[],
  fix: Commit,
  { git }: MinedRepository,
): Promise<FaultyLine[]> {
  const lines: FaultyLine[] = [];

  for (const [path, ofFile] of Map.groupBy(faultyLines(hunks), (line) => line.path)) {
    const file = await git.text(["cat-file", "blob", `${fix.parents[0]}:${path}`]);
    const inComments = linesInBlockComments(file, path);

    for (const line of ofFile.filter(({ number }) => !inComments.has(number))) {
      const { after = [] } = hunks.find(({ before }) => before.includes(line)) ?? {};
      lines.push({ ...line, fix: line.isChanged ? findCounterpart(line, after) : undefined });
    }
  }
  return lines;
}

/** The code that a fix changes or removes. If it only adds code, the lines around the addition. */
export function faultyLines(hunks: Hunk[]): Line[] {
  const removed = hunks.flatMap(({ before, after }) => changedCode(before, after));
  return removed.length > 0 ? removed : hunks.flatMap(aroundInsertion);
}

/** The changed lines of code on one side of a hunk, without those that the other side has too. */
function changedCode(side: Line[], other: Line[]): Line[] {
  const kept = new Set(other.flatMap(({ isChanged, essence }) => (isChanged ? essence : [])));
  return side.filter((line) => line.isChanged && isCode(line) && !kept.has(line.essence));
}

function aroundInsertion({ before, after }: Hunk): Line[] {
  const at = after.findIndex(({ isChanged }) => isChanged);
  if (!after.some((line) => line.isChanged && isCode(line))) return [];

  return [
    ...before.slice(0, at).filter(isCode).slice(-NEIGHBOURS),
    ...before.slice(at).filter(isCode).slice(0, NEIGHBOURS),
  ];
}

function linesAt(origins: Origin[], introduced: Patch): Line[] {
  return introduced.hunks
    .flatMap(({ after }) => after)
    .filter((line) =>
      origins.some(({ path, number }) => line.path === path && line.number === number),
    );
}

/** For a commit that a message blames: what it changed in the files that the fix changes. */
function linesChangedIn(fixed: Hunk[], introduced: Patch): Line[] {
  const paths = new Set(fixed.flatMap(({ before, after }) => (before[0] ?? after[0])?.path));

  // Seen backwards, the commit is a fix, and its own lines are the faulty ones.
  return introduced.hunks
    .filter((hunk) => changesCode(hunk) && paths.has(hunk.after[0]?.path))
    .flatMap(({ before, after }) => faultyLines([{ before: after, after: before }]));
}

function filesOf({ hunks }: Patch): DefectPlace[] {
  const paths = hunks
    .filter(changesCode)
    .flatMap(({ before, after }) => (after[0] ?? before[0])?.path ?? []);
  return [...new Set(paths)].slice(0, MOST_PLACES).map((path) => ({ path }));
}

function placesOf(lines: Line[], introduced: Patch): DefectPlace[] {
  const ranges: { path: string; startLine: number; endLine: number }[] = [];
  for (const { path, number } of lines) {
    const last = ranges.at(-1);
    if (last?.path === path && number - last.endLine <= GAP_WITHIN_PLACE) last.endLine = number;
    else ranges.push({ path, startLine: number, endLine: number });
  }

  const all = introduced.hunks.flatMap(({ after }) => after);
  return ranges.slice(0, MOST_PLACES).map((range) => {
    const { path, startLine, endLine } = range;
    const texts = all
      .filter((line) => line.path === path && line.number >= startLine && line.number <= endLine)
      .map(({ text }) => text);

    return { ...range, code: clip(maskSecrets(texts.join("\n")), LONGEST.code) };
  });
}

function describe({ commit, blamed, isRevert }: Fix, [place, ...alsoAt]: DefectPlace[]): Defect {
  const named = isRevert ? "revert" : "message";

  return {
    description: clip(maskSecrets(commit.message), LONGEST.description),
    fix: commit.oid,
    tracedBy: blamed.length > 0 ? named : "blame",
    ...place,
    ...(alsoAt.length > 0 && { alsoAt }),
  };
}
