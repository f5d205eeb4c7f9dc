// Reads a cases file, and checks each case against the repository before anything is paid for.

import { posix } from "node:path";
import pLimit from "p-limit";
import { parseUserJson, readUserText } from "#server/config/user-file.ts";
import { findCommit } from "#server/pipeline/target/git/refs.ts";
import type { Repository } from "#server/pipeline/target/git/repository.ts";
import { exclusionsOf } from "#server/pipeline/target/selection.ts";
import { countOf, shortId } from "#server/report/wording.ts";
import {
  type Case,
  type Defect,
  type DefectPlace,
  MAX_CASES,
  writtenCaseSchema,
} from "#server/schema/evaluation.ts";
import { UserError } from "#server/user-error.ts";
import { changeOf, placesOfDefect } from "./score.ts";

const MAX_FILE_KIB = 32 * 1024;
const GIT_CONCURRENCY = 4;

type Warn = (message: string) => void;

interface Line {
  /** Such as `line 3 of cases.jsonl`. */
  where: string;
  written: ReturnType<typeof writtenCaseSchema.parse>;
}

/** With `needsPlaces`, a defect that is given only in words is an error. */
export async function readCases(
  path: string,
  repository: Repository,
  { needsPlaces, warn }: { needsPlaces: boolean; warn: Warn },
): Promise<Case[]> {
  const lines = readLines(path);
  const results = await pLimit(GIT_CONCURRENCY).map(lines, (line) =>
    Promise.allSettled([resolveCase(line, repository, warn)]),
  );

  const seen = new Map<string, string>();
  return results.flat().map((result, index) => {
    if (result.status === "rejected") throw result.reason;

    const where = lines[index]?.where ?? "";
    const { id, defects } = result.value;
    for (const [what, key] of Object.entries({ change: changeOf(result.value), id })) {
      const first = seen.get(`${what} ${key}`);
      const fix = what === "id" ? 'Give each an "id" of its own.' : "Keep one of them.";
      if (first) throw new UserError(`${where} has the same ${what} as ${first}.`, fix);
      seen.set(`${what} ${key}`, where);
    }

    if (needsPlaces && defects.some((defect) => !defect.path)) {
      throw new UserError(
        `${where} has a defect with no "path", and --no-judge goes by place alone.`,
        "Give the defect a path and lines, or drop --no-judge.",
      );
    }
    return result.value;
  });
}

/** Leaves out each defect whose files no reviewer is shown, and a case that has no other. */
export function withoutExcluded(cases: Case[], globs: string[], warn: Warn): Case[] {
  const exclusions = exclusionsOf(globs);

  return cases.flatMap((one) => {
    const defects = one.defects.filter((defect) => {
      const paths = placesOfDefect(defect).map(({ path }) => path);
      const reason = paths.length > 0 && exclusions(...paths);
      if (reason) warn(`a defect of case ${one.id} is left out: ${paths[0]} is ${reason}`);
      return !reason;
    });
    return defects.length > 0 || one.defects.length === 0 ? { ...one, defects } : [];
  });
}

function readLines(path: string): Line[] {
  const lines = readUserText({ path, source: "the command's argument", maxKib: MAX_FILE_KIB })
    .split("\n")
    .map((text, index) => ({ text: text.trim(), where: `line ${index + 1} of ${path}` }))
    .filter(({ text }) => text);

  if (lines.length === 0) {
    throw new UserError(`${path} holds no case.`, "Write some with `pi-review eval mine`.");
  }
  if (lines.length > MAX_CASES) {
    throw new UserError(`${path} holds more than ${MAX_CASES} cases.`, "Split it.");
  }
  return lines.map(({ text, where }) => ({
    where,
    written: parseUserJson(where, text, writtenCaseSchema),
  }));
}

async function resolveCase(
  { where, written }: Line,
  repository: Repository,
  warn: Warn,
): Promise<Case> {
  const { git } = repository;
  const head = await requireCommit(written.head, where, repository);

  // At the edge of a shallow clone, only the raw commit object still names its parent.
  const parent = /^tree \w+\nparent (\w+)/.exec(await git.text(["cat-file", "commit", head]))?.[1];
  const named = written.base ?? parent;
  const tip = named && (await requireCommit(named, where, repository));

  // A base that has moved on holds commits that are later than the case.
  const base =
    tip === parent
      ? tip
      : (await git.attempt(["merge-base", `${tip}`, head])).stdout.toString().trim();
  if (base === "" || base === head) {
    throw new UserError(
      `${where} has no change: its head ${base ? "is already in" : "has no history in common with"} its base.`,
      "Give as its base a commit from before the change.",
    );
  }

  const defects = written.defects.map(toDefect);
  for (const defect of defects) {
    if (!defect.fix) continue;

    const fix = await findCommit(defect.fix, repository);
    if (fix) defect.fix = fix;
    else
      warn(
        `${where} names the fix ${JSON.stringify(defect.fix)}, which is missing, so the judge gets no diff`,
      );
  }
  for (const place of defects.flatMap(placesOfDefect)) {
    await checkPlace(place, { where, revisions: [head, ...(base ? [base] : [])] }, repository);
  }
  return { id: written.id ?? shortId(head), title: written.title, base, head, defects };
}

function toDefect(written: string | Defect): Defect {
  if (typeof written === "string") return { description: written };

  const normalize = (path: string): string => posix.normalize(path.replaceAll("\\", "/"));
  const { path, alsoAt } = written;
  return {
    ...written,
    ...(path && { path: normalize(path) }),
    ...(alsoAt && { alsoAt: alsoAt.map((place) => ({ ...place, path: normalize(place.path) })) }),
  };
}

async function requireCommit(name: string, where: string, repository: Repository): Promise<string> {
  const oid = await findCommit(name, repository);
  if (oid) return oid;

  const { shallow } = repository;
  throw new UserError(
    `${where} needs the commit ${JSON.stringify(name)}, which is missing from this ${shallow ? "shallow clone" : "repository"}.`,
    shallow
      ? "Run `git fetch --unshallow`, or check out with full history."
      : "Run this in the repository that the cases are from, fetch that commit, or remove the line.",
  );
}

/** A place that does not exist would be a miss for every candidate. */
async function checkPlace(
  { path, startLine = 1, endLine = startLine }: DefectPlace,
  { where, revisions }: { where: string; revisions: string[] },
  { git }: Repository,
): Promise<void> {
  const fix = "Give the path and the lines as they were in the case's head.";
  if (endLine < startLine)
    throw new UserError(`${where} has an "endLine" before its "startLine".`, fix);

  for (const revision of revisions) {
    const { exitCode, stdout } = await git.attempt(["cat-file", "blob", `${revision}:${path}`]);
    if (exitCode !== 0) continue;

    const lines = stdout.toString().replace(/\n$/, "").split("\n").length;
    if (endLine <= lines) return;
    throw new UserError(
      `${where} names line ${startLine > lines ? startLine : endLine} of ${path}, which had ${countOf(lines, "line")}.`,
      fix,
    );
  }
  throw new UserError(`${where} names ${JSON.stringify(path)}, which was no file then.`, fix);
}
