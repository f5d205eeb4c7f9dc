// A copy of a repository as it was at a case's head. It has objects of its own and no alternates, so
// no later commit can be reached from it, even by its hash.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isolatedEnvironment } from "#server/pipeline/target/git/environment.ts";
import { Git } from "#server/pipeline/target/git/git.ts";
import type { Repository } from "#server/pipeline/target/git/repository.ts";
import type { ShadowContext } from "#server/pipeline/target/git/shadow.ts";
import type { Case } from "#server/schema/evaluation.ts";
import type { GitChange } from "#server/schema/request.ts";

/** A whole history would take minutes and gigabytes for each case of a large repository. */
const COMMITS_COPIED = 500;
const TIMEOUT_MS = 600_000;

export interface PastRepository {
  root: string;
  change: GitChange;
}

/** No file is checked out, since a review of a commit reads only git's objects. */
export async function createPastRepository(
  { base, head }: Case,
  source: Repository,
  { scratch, env, signal }: ShadowContext,
): Promise<PastRepository> {
  const root = join(scratch, source.name || "repository");
  await mkdir(root);
  const git = new Git({
    cwd: root,
    env: isolatedEnvironment(env, root),
    settings: [],
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  await git.bytes(["init", "--quiet", "--template=", `--object-format=${source.objectFormat}`]);

  const parentsOf = await listCommits({ base, head }, source);
  // A shallow source lists the commits at its own edge as having no parent.
  const edge = [...parentsOf].flatMap(([oid, parents]) => {
    const isCut = parents.length > 0 ? parents.some((one) => !parentsOf.has(one)) : source.shallow;
    return isCut ? oid : [];
  });
  if (edge.length > 0) await writeFile(join(root, ".git/shallow"), `${edge.join("\n")}\n`);

  // Only this one command sees the source's objects.
  const objects = JSON.stringify(join(source.commonDirectory, "objects"));
  await git
    .with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects }, input: `${head}\n` })
    .bytes(["pack-objects", "--quiet", "--revs", "--window=0", ".git/objects/pack/pack"]);
  await writeFile(join(root, ".git/HEAD"), `${head}\n`);

  const isOneCommit = base === parentsOf.get(head)?.[0];
  const change: GitChange =
    isOneCommit || !base
      ? { kind: "commit", rev: head }
      : { kind: "base", ref: base, head, untracked: false };
  return { root, change };
}

/** The parents of the head's latest ancestors, of every commit of the change, and of theirs. */
async function listCommits(
  { base, head }: Pick<Case, "base" | "head">,
  { git }: Repository,
): Promise<Map<string, string[]>> {
  const list = (...args: string[]): Promise<string> =>
    git.with({ timeoutMs: TIMEOUT_MS }).text(["rev-list", "--parents", ...args, "--"]);
  const lists = await Promise.all([
    list(`--max-count=${COMMITS_COPIED}`, head),
    base ? list("--boundary", `${base}..${head}`) : "",
  ]);

  const lines = lists.flatMap((text) => text.split("\n")).filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [oid = "", ...parents] = line.replace(/^-/, "").split(" ");
      return [oid, parents];
    }),
  );
}
