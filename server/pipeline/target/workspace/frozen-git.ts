import { mkdir } from "node:fs/promises";
import { isAbsolute, join, posix } from "node:path";
import onetime from "onetime";
import { decodeLosslessly } from "#server/pipeline/target/content.ts";
import type { Git } from "#server/pipeline/target/git/git.ts";
import { detachHead, withIndexCopy } from "#server/pipeline/target/git/shadow.ts";
import { readIndexTree, type TreeEntry } from "#server/pipeline/target/git/tree.ts";
import { maskExcerpt } from "#server/pipeline/target/masking.ts";
import { isInGitDirectory, pathWithin } from "#server/pipeline/target/paths.ts";
import type { GitOutput, WorkspaceGit } from "#server/pipeline/target/workspace.ts";
import { isCredentialPath } from "#server/secrets/credential-files.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import type { FrozenCheckout } from "./frozen-checkout.ts";

const MAX_KEY_LENGTH = 4096;

/** Runs git against the frozen files, as if they were the work tree. */
export function createFrozenGit(checkout: FrozenCheckout, named: Set<string>): WorkspaceGit {
  const { shadow } = checkout;
  const { root } = shadow.repository;
  const prepared = onetime(() => prepare(checkout));

  function checkInCheckout(path: string): string {
    const inside = pathWithin(root, path);
    // Given a path outside its work tree, `git diff` compares files on disk instead.
    if (!inside || isAbsolute(path) || path.split(/[/\\]/).includes("..")) {
      throw new Error(`${path} is not a path from the root of the checkout.`);
    }
    if (isInGitDirectory(inside)) throw new Error(`${path} is off limits: it is inside .git.`);
    return inside;
  }

  async function checkPath(path: string): Promise<void> {
    const inside = checkInCheckout(path);
    const tree = await checkout.tree();
    const allowed = named.has(inside) || tree.entries.has(inside) || tree.namesIn(inside);
    if (isCredentialPath(inside) && !allowed) {
      throw new Error(`${path} is off limits: it may hold credentials.`);
    }
  }

  /** Refuses blob ids, since a credential file can be recognised only by its path. */
  async function refuseBlobIds(operands: string[]): Promise<void> {
    const names = operands
      .flatMap((operand) => operand.split(/\.{2,3}/))
      .map((name) => name.replace(/^\^|\^[!@]$|\^-\d*$/g, ""))
      .filter((name) => name !== "" && !withoutBraces(name).includes(":"));
    if (names.length === 0) return;

    const git = (await prepared()).with({ input: `${names.join("\n")}\n` });
    const { stdout } = await git.attempt(["cat-file", "--batch-check=%(objecttype)"]);
    if (stdout.toString().split("\n").includes("blob")) {
      throw new Error("A file cannot be asked for by its object id. Write revision:path.");
    }
  }

  return {
    async checkOperands(operands): Promise<void> {
      for (const operand of operands) {
        checkInCheckout(operand);
        const paths = pathsAfterColons(operand);
        for (const path of paths.length > 0 ? paths : [operand]) await checkPath(path);
      }
      await refuseBlobIds(operands);
    },

    async run({ args, operands }, limits): Promise<GitOutput> {
      const [git, { directory }] = await Promise.all([prepared(), checkout.mirror()]);
      await addOperands(checkout, operands);
      const result = await git.with(limits).attempt(args);
      const hideScratchPaths = (text: string): string =>
        text
          .replaceAll(directory, () => root)
          .replaceAll(shadow.directory, ".git")
          .replaceAll(shadow.scratch, ".git");

      const output = hideScratchPaths(decodeLosslessly(result.stdout));
      const stdout = maskExcerpt(
        result.cut ? withoutLastWord(output) : output,
        pathsWithoutHeader(args, operands),
      );
      return { ...result, stdout, stderr: maskSecrets(hideScratchPaths(result.stderr)) };
    },
  };
}

/** Writes only the files that differ from the index, and tells git not to look for the others. */
async function prepare(checkout: FrozenCheckout): Promise<Git> {
  const { shadow, commit, tree, mirror } = checkout;
  const [{ asWorkTree, add }, frozen] = await Promise.all([mirror(), tree()]);
  const git = (await withIndexCopy(shadow, "staged")).with(asWorkTree);
  if (commit) await detachHead(shadow, commit);

  const reviewed = commit ?? checkout.staged;
  if (reviewed) await git.bytes(["read-tree", reviewed]);

  const { entries: staged } = await readIndexTree(git);
  const conflicts = await git.records(["ls-files", "-z", "--unmerged"]);
  const unmerged = new Set(conflicts.map((record) => record.slice(record.indexOf("\t") + 1)));
  const isAsStaged = ({ path, rawPath, oid, mode }: TreeEntry): boolean =>
    staged.get(path)?.oid === oid && staged.get(path)?.mode === mode && !unmerged.has(rawPath);

  const all = [...frozen.entries.values()];
  const emptied = await add(all.filter((entry) => !isAsStaged(entry) || entry.path === ".mailmap"));

  const hidden = [...all.filter(isAsStaged), ...emptied]
    .filter(({ path, rawPath }) => staged.has(path) && !unmerged.has(rawPath))
    .map(({ rawPath }) => rawPath);
  await git.withRecords(hidden).bytes(["update-index", "--skip-worktree", "-z", "--stdin"]);
  return git;
}

/** Git takes an operand for a path only if it is on disk, and `blame` reads it from there. */
async function addOperands({ tree, mirror }: FrozenCheckout, operands: string[]): Promise<void> {
  const [frozen, { directory, add }] = await Promise.all([tree(), mirror()]);
  const paths = operands.map((operand) => posix.normalize(operand).replace(/\/$/, ""));

  for (const folder of paths.filter((path) => frozen.namesIn(path))) {
    await mkdir(join(directory, folder), { recursive: true });
  }
  await add(paths.flatMap((path) => frozen.entries.get(path) ?? []));
}

/** The paths in `HEAD:a`, `:2:a` or `10,20:a`. */
function pathsAfterColons(operand: string): string[] {
  return [...operand.matchAll(/:\/*(?=(.+))/gs)]
    .map(([, path = ""]) => path)
    .filter((path) => !path.startsWith("/"));
}

/** The files that git prints without a diff header: under `blame`, or as `revision:path`. */
function pathsWithoutHeader([subcommand]: string[], operands: string[]): string[] {
  return subcommand === "blame" ? operands : operands.flatMap(pathsAfterColons);
}

/** Truncation may cut a key so that it is no longer recognised. Drop the last word. */
function withoutLastWord(output: string): string {
  const end = Math.max(output.lastIndexOf(" "), output.lastIndexOf("\n")) + 1;
  return output.length - end <= MAX_KEY_LENGTH ? output.slice(0, end) : output;
}

function withoutBraces(name: string): string {
  return name.replace(/\{.*\}/gs, "");
}
