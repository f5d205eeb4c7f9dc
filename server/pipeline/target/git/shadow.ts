import { copyFile, mkdir, readdir, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { unlessMissing } from "#server/pipeline/target/fs-errors.ts";
import { credentialAttributes } from "#server/secrets/credential-files.ts";
import { isolatedEnvironment } from "./environment.ts";
import { Git } from "./git.ts";
import type { Repository } from "./repository.ts";

const TIMEOUT_MS = 120_000;

/**
 * A shadow repository: a temporary git directory that shares the user's objects and copies their
 * index and refs. It has none of their config, hooks or filters, so none of those can run or affect
 * a result, and git never writes to or locks the user's files.
 */
export interface Shadow {
  repository: Repository;
  scratch: string;
  /** Its work tree is an empty folder, and its index the copy of the user's. */
  git: Git;
  /** The same, with the user's checkout as its work tree. */
  checkout: Git;
  /** For writing objects. The user's are hidden from it, since git would update their mtimes. */
  store: Git;
  /** The git directory itself. */
  directory: string;
}

export interface ShadowContext {
  /** A private, empty directory that must last as long as the target is in use. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  /** Aborts git, both while freezing and in the workspace's later commands. */
  signal?: AbortSignal;
}

export async function createShadow(
  repository: Repository,
  context: ShadowContext,
  indexFile = join(repository.gitDirectory, "index"),
): Promise<Shadow> {
  const { scratch, env, signal } = context;
  const directory = join(scratch, "git");
  const objects = join(scratch, "objects");
  const empty = join(scratch, "empty");

  const folders = ["refs", "info", "objects/info"].map((name) => join(directory, name));
  await Promise.all([...folders, objects, empty].map((path) => mkdir(path, { recursive: true })));

  const files = {
    config: configOf(repository),
    HEAD: repository.branch ? `ref: refs/heads/${repository.branch}` : repository.head,
    "packed-refs": packedRefsOf(repository),
    "objects/info/alternates": `${objects}\n${join(repository.commonDirectory, "objects")}`,
    // info/attributes overrides every .gitattributes file in the change.
    "info/attributes": ["* !diff", ...credentialAttributes()].join("\n"),
  };
  await Promise.all([
    ...Object.entries(files).map(([name, text]) =>
      writeFile(join(directory, name), text ? `${text}\n` : ""),
    ),
    ...["shallow", "info/exclude"].map((name) =>
      unlessMissing(copyFile(join(repository.commonDirectory, name), join(directory, name))),
    ),
    copyIndex(indexFile, repository.gitDirectory, directory),
  ]);

  const git = new Git({
    cwd: empty,
    env: { ...isolatedEnvironment(env, empty), GIT_DIR: directory, GIT_WORK_TREE: empty },
    settings: [],
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  const checkout = git.with({
    cwd: repository.root,
    env: { GIT_WORK_TREE: repository.root },
    settings: [...repository.checkoutSettings, `core.excludesFile=${repository.globalIgnoreFile}`],
  });
  const store = git.with({ env: { GIT_OBJECT_DIRECTORY: objects } });

  return { repository, scratch, git, checkout, store, directory };
}

/** The shadow's git, with an index of its own under the given name. */
export function withIndex(shadow: Shadow, name: string): Git {
  return shadow.git.with({ env: { GIT_INDEX_FILE: indexPath(shadow, name) } });
}

/** As `withIndex`, starting from what the user has staged. */
export async function withIndexCopy(shadow: Shadow, name: string): Promise<Git> {
  await unlessMissing(copyFile(join(shadow.directory, "index"), indexPath(shadow, name)));
  return withIndex(shadow, name);
}

/** In one step: a git command that starts while HEAD is empty finds no repository. */
export async function detachHead({ directory }: Shadow, commit: string): Promise<void> {
  await writeFileAtomic(join(directory, "HEAD"), `${commit}\n`, { fsync: false });
}

function indexPath(shadow: Shadow, name: string): string {
  return join(shadow.directory, `index-${name}`);
}

function configOf({ objectFormat }: Repository): string {
  return [
    "[core]",
    "repositoryFormatVersion = 1",
    "quotePath = false",
    "splitIndex = false",
    "untrackedCache = false",
    `protectNTFS = ${process.platform === "win32"}`,
    "[extensions]",
    `objectFormat = ${objectFormat}`,
  ].join("\n");
}

function packedRefsOf({ refs, branch, head }: Repository): string {
  const oids = new Map([...refs].map(([name, { oid }]) => [name, oid]));
  // HEAD and the refs were read separately, and a commit may have been made in between.
  if (branch && head) oids.set(`refs/heads/${branch}`, head);
  return [...oids].map(([name, oid]) => `${oid} ${name}`).join("\n");
}

async function copyIndex(file: string, from: string, to: string): Promise<void> {
  const original = await unlessMissing(stat(file));
  if (!original) return;

  const shared = (await readdir(from)).filter((name) => name.startsWith("sharedindex."));
  await Promise.all([
    unlessMissing(copyFile(file, join(to, "index"))),
    ...shared.map((name) => unlessMissing(copyFile(join(from, name), join(to, name)))),
  ]);

  // Git rereads files that are as new as the index. Keep its mtime, or such edits would be missed.
  const seconds = Math.floor(original.mtimeMs / 1000);
  await utimes(join(to, "index"), seconds, seconds);
}
