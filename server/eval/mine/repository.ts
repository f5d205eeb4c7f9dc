// Opens a repository's history for mining, without writing to it or running its configuration.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readUserText } from "#server/config/user-file.ts";
import type { Git } from "#server/pipeline/target/git/git.ts";
import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import { createShadow, type ShadowContext } from "#server/pipeline/target/git/shadow.ts";
import { UserError } from "#server/user-error.ts";
import { type Commit, readLog } from "./log.ts";
import { createPatchReader, type ReadPatch } from "./patches.ts";

export interface MinedRepository {
  git: Git;
  root: string;
  /** Newest first. */
  log: Commit[];
  commits: Map<string, Commit>;
  readPatch: ReadPatch;
  /** The commits of `.git-blame-ignore-revs`, and a copy of that file which git is sure to accept. */
  ignored: Set<Commit>;
  ignoreFile: string;
}

const IGNORE_FILE = ".git-blame-ignore-revs";

export async function openForMining(cwd: string, context: ShadowContext): Promise<MinedRepository> {
  const repository = await findRepository(cwd, context.env, context.signal);
  const head = requireWholeHistory(repository);
  const { git } = await createShadow(repository, context);

  const log = await readLog(git, head);
  const ignored = readIgnored(join(repository.root, IGNORE_FILE), log);
  const ignoreFile = join(context.scratch, "ignored");
  await writeFile(ignoreFile, ignored.map(({ oid }) => `${oid}\n`).join(""));

  return {
    git,
    root: repository.root,
    log,
    commits: new Map(log.map((commit) => [commit.oid, commit])),
    readPatch: createPatchReader(git),
    ignored: new Set(ignored),
    ignoreFile,
  };
}

/** Returns HEAD. */
function requireWholeHistory({ head, shallow, partial }: Repository): string {
  if (!head) throw new UserError("this repository has no commit yet.", "Mine one with a history.");
  if (shallow) {
    throw new UserError(
      "cannot trace bugs to their commits: this clone is shallow.",
      "Run `git fetch --unshallow`, or check out with full history.",
    );
  }
  if (partial) {
    throw new UserError(
      "cannot trace bugs to their commits: this is a partial clone, which lacks old files.",
      "Clone again without --filter.",
    );
  }
  return head;
}

function readIgnored(path: string, log: Commit[]): Commit[] {
  if (!existsSync(path)) return [];

  const text = readUserText({ path, source: IGNORE_FILE }).toLowerCase();
  const names = [...text.matchAll(/^\s*([\da-f]{7,64})\b/gm)].map(([, name = ""]) => name);
  return log.filter(({ oid }) => names.some((name) => oid.startsWith(name)));
}
