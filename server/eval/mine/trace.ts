// Traces lines back to the commits that wrote them.

import { findEarlierLines } from "./earlier-lines.ts";
import type { Edit } from "./edits.ts";
import type { Commit } from "./log.ts";
import type { Line } from "./patches.ts";
import type { MinedRepository } from "./repository.ts";

/** A line that a fix changes, and how, if the fix has a new version of it. */
export interface FaultyLine extends Pick<Line, "path" | "number"> {
  fix?: Edit;
}

/** Where such a line stood when it was written. */
export interface Origin extends FaultyLine {
  commit: Commit;
}

/** Blame takes longer the further it goes, and what it finds there is less often right. */
const FURTHEST_COMMITS = 5000;
const MOST_STEPS = 8;

const ENTRY = /^([\da-f]{40,}) (\d+) (\d+).*\n((?:[^\t].*\n)+)\t/gm;

/**
 * The origins of these lines of a commit's parent. Undefined stands for a line that is too old, or
 * that cannot be followed past an ignored commit.
 */
export async function traceLines(
  lines: FaultyLine[],
  child: Commit,
  repository: MinedRepository,
  steps = 0,
): Promise<(Origin | undefined)[]> {
  const origins: (Origin | undefined)[] = [];
  const older = new Map<Commit, FaultyLine[]>();

  for (const [path, ofFile] of Map.groupBy(lines, (line) => line.path)) {
    for (const origin of await blame(path, ofFile, child, repository)) {
      if (!origin || steps > MOST_STEPS) {
        origins.push(undefined);
        continue;
      }

      const { commit, fix } = origin;
      const earlier = findEarlierLines(await repository.readPatch(commit), origin, fix);
      if (earlier.length === 0) origins.push(repository.ignored.has(commit) ? undefined : origin);
      else
        older.set(commit, [
          ...(older.get(commit) ?? []),
          ...earlier.map((one) => ({ ...one, fix })),
        ]);
    }
  }

  for (const [commit, earlier] of older) {
    origins.push(...(await traceLines(earlier, commit, repository, steps + 1)));
  }
  return origins;
}

async function blame(
  path: string,
  lines: FaultyLine[],
  child: Commit,
  { git, log, commits, ignoreFile }: MinedRepository,
): Promise<(Origin | undefined)[]> {
  const oldest = log[child.age + FURTHEST_COMMITS];
  const output = await git.text([
    ...["blame", "--line-porcelain", "-w", "--root", "--ignore-revs-file", ignoreFile],
    ...(oldest ? [`--since=${new Date(oldest.committedAt).toISOString()}`] : []),
    ...lines.map(({ number }) => `-L${number},${number}`),
    ...[`${child.parents[0]}`, "--", path],
  ]);

  // A dot matches none of these, and a commit's subject may hold one.
  const entries = output.replace(/[\r\u2028\u2029]/g, " ").matchAll(ENTRY);
  return [...entries].map(([, oid = "", number, asked, headers = ""]) => {
    const commit = commits.get(oid);
    const name = /^filename (.*)$/m.exec(headers)?.[1] ?? "";
    if (!commit || /^boundary$/m.test(headers)) return undefined;

    const fix = lines.find((line) => line.number === Number(asked))?.fix;
    // Git quotes a name with a tab or a quote in it. Such a file is not followed through a rename.
    return { commit, path: name.startsWith('"') ? path : name, number: Number(number), fix };
  });
}
