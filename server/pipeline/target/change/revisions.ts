import { gitFailure } from "#server/pipeline/target/git/git.ts";
import { resolveBase, resolveCommit } from "#server/pipeline/target/git/refs.ts";
import type { Shadow } from "#server/pipeline/target/git/shadow.ts";
import { describePullRequest, oneLine, shortId } from "#server/report/wording.ts";
import type { BranchChange, GitChange } from "#server/schema/request.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { UserError } from "#server/user-error.ts";

const MAX_COMMITS = 50;
const MAX_DESCRIPTION_LENGTH = 16_384;

/** The two sides of a change. */
export interface Revisions {
  label: string;
  /** Undefined for the empty tree. */
  base: string | undefined;
  /** The commit on the new side. Undefined when that side is the work tree or the index. */
  commit?: string;
  /** The tree of what is staged, if that is the new side. */
  staged?: string;
  description?: string;
  commitMessages?: string[];
}

export async function resolveRevisions(change: GitChange, shadow: Shadow): Promise<Revisions> {
  switch (change.kind) {
    case "uncommitted":
      return { label: "uncommitted changes", base: shadow.repository.head };
    case "staged":
      return {
        label: "staged changes",
        base: shadow.repository.head,
        staged: await writeTree(shadow),
      };
    case "base":
      return compareWithBase(change, shadow);
    case "commit":
      return compareWithParent(change, shadow);
  }
}

/** The index as a tree in the shadow's own objects, just as `git commit` would write it. */
async function writeTree({ git, store }: Shadow): Promise<string> {
  if (await git.text(["ls-files", "--unmerged"])) {
    throw new UserError(
      "the index has a merge conflict, so nothing can be committed yet.",
      "Resolve it and stage the files, or pass --uncommitted.",
    );
  }
  return store.text(["write-tree", "--missing-ok"]);
}

async function compareWithBase(change: BranchChange, shadow: Shadow): Promise<Revisions> {
  const { repository, git } = shadow;
  const { ref, pullRequest } = change;
  const commit = change.head && (await resolveCommit("--head", change.head, repository));
  const head = commit ?? repository.head;
  if (!head) {
    throw new UserError(
      `cannot compare with ${JSON.stringify(ref)}: this branch has no commit yet.`,
      "Pass --uncommitted.",
    );
  }

  const tip = await resolveBase(ref, repository);
  const range = ["--no-merges", `-${MAX_COMMITS}`, `${tip}..${head}`, "--"];
  const [mergeBase, subjects, log] = await Promise.all([
    git.attempt(["merge-base", tip, head]),
    git.text(["log", "--format=%s", ...range]),
    git.text(["log", "--format=%B", "-z", ...range]),
  ]);
  const label = labelOf(change);
  const text = pullRequest ? `${pullRequest.title}\n\n${pullRequest.body}`.trim() : subjects;
  const commitMessages = log
    .split("\0")
    .flatMap((message) => toDescription(message.trim()) ?? [])
    .filter((message) => pullRequest || message.includes("\n\n"));
  const described = { description: toDescription(text), commitMessages };

  if (mergeBase.exitCode === 0) {
    return { label, base: mergeBase.stdout.toString().trim(), commit, ...described };
  }
  if (mergeBase.exitCode !== 1 || mergeBase.stderr) throw gitFailure(mergeBase.stderr);
  if (repository.shallow) {
    const name = JSON.stringify(pullRequest?.baseBranch ?? ref);
    throw new UserError(
      `cannot find a merge base with ${name}: this clone is shallow.`,
      "Run `git fetch --unshallow`, or check out with full history.",
    );
  }
  return { label: `${label} (no common history)`, base: tip, commit: head, ...described };
}

function labelOf({ ref, head, pullRequest }: BranchChange): string {
  if (pullRequest) return `${describePullRequest(pullRequest)}: ${oneLine(pullRequest.title)}`;

  const brief = (name: string): string => (/^[\da-f]{40,}$/.test(name) ? shortId(name) : name);
  return `${brief(head ?? "changes")} against ${brief(ref)}`;
}

async function compareWithParent(
  { rev, title }: { rev: string; title?: string },
  { repository, git }: Shadow,
): Promise<Revisions> {
  const commit = await resolveCommit("--commit", rev, repository);

  // At the edge of a shallow clone, only the raw commit object still names its parent.
  const [object, message] = await Promise.all([
    git.text(["cat-file", "commit", commit]),
    git.text(["log", "-1", "--format=%s%n%n%b", commit, "--"]),
  ]);
  const parent = /^tree \w+\nparent (\w+)/.exec(object)?.[1];

  if (parent && repository.shallow) {
    const { exitCode } = await git.attempt(["cat-file", "-e", parent]);
    if (exitCode !== 0) {
      throw new UserError(
        `cannot find the parent of commit ${shortId(commit)}: this clone is shallow.`,
        "Run `git fetch --deepen=1`, or `git fetch --unshallow`.",
      );
    }
  }

  const [ownSubject = "", ...body] = message.split("\n");
  const subject = maskSecrets(title ?? ownSubject)
    .replace(/\s+/g, " ")
    .trim();
  return {
    label: [`commit ${shortId(commit)}`, subject].filter(Boolean).join(": "),
    base: parent,
    commit,
    description: toDescription([subject, ...body].join("\n").trim()),
  };
}

function toDescription(text: string): string | undefined {
  return maskSecrets(text).slice(0, MAX_DESCRIPTION_LENGTH) || undefined;
}
