// The commits of a history, and what their messages say about bugs.

import type { Git } from "#server/pipeline/target/git/git.ts";

const MAX_COMMITS = 100_000;

export interface Commit {
  oid: string;
  parents: string[];
  /** Epoch milliseconds. */
  committedAt: number;
  /** Its place in the log. The newest has 0, and a parent always has more than its child. */
  age: number;
  subject: string;
  message: string;
}

/** A commit that says it fixes a bug. */
export interface Fix {
  commit: Commit;
  /** The commits that its message blames. */
  blamed: Commit[];
  isRevert: boolean;
}

const REVERT = /^This reverts commit ([\da-f]{7,64})\b/gim;
const TRAILER = /^\s*Fixes:\s+(?:commit\s+)?([\da-f]{7,64})\b/gim;
const BLAME =
  /(?:^\s*Fixes:?|\b(?:regression|regressed|introduced|broken|broke|caused) (?:by|in|from|since|with):?)\s+(?:commit\s+)?([\da-f]{7,64})\b/gim;

const FIX_WORDS =
  /\b((bug|hot)?fix(e[sd]|ing)?|bugs?|regression|crash(es)?|leaks?|overflow|underflow|deadlock|race|off.by.one|use.after.free|segfault|incorrect(ly)?|wrong(ly)?|broken|repair|correct)\b/i;

/** A conventional commit's type, or a first word, that names other work than a fix. */
const OTHER_WORK =
  /^((docs?|tests?|style|chore|ci|build|refactor|perf|feat|deps|examples?|release)(\(.*\))?!?:|(add|implement|introduce|bump|release|merge|refactor|rename|document|test)\b)/i;

/** Faults that are not in what the program does. */
const COSMETIC = [
  /\b(typos?|spelling|misspell\w*|grammar|wording|documentation|docstrings?|jsdoc)\b/i,
  /\b(whitespace|indentation|code ?style|(error|log|warning|help|debug) (messages?|text))\b/i,
  /\b(lint(er|ing)?|eslint|flake8|pep8|mypy|pyright|clippy|clang-tidy|type hints?|typings?)\b/i,
  /\b(compiler?|build) (warnings?|errors?)\b|-W[a-z-]{5,}|\b[EFW]\d{3}\b/i,
  /\bfix\w* (the |some |failing |broken )?(warnings|build(s|ing)?|(unit ?)?tests?|docs|CI)\b/i,
];

/** Newest first. */
export async function readLog(git: Git, head: string): Promise<Commit[]> {
  const format = ["-z", "--format=%H %ct %P%n%B", "--date-order", `--max-count=${MAX_COMMITS}`];
  const records = (await git.bytes(["log", ...format, head, "--"])).toString().split("\0");

  return records.filter(Boolean).map((record, age) => {
    const [header = "", ...lines] = record.split(/\r?\n/);
    const [oid = "", seconds, ...parents] = header.trim().split(" ");
    const message = lines.join("\n").trim();
    const subject = message.split("\n", 1)[0] ?? "";

    return { oid, parents, committedAt: Number(seconds) * 1000, age, subject, message };
  });
}

/** Newest first. A revert that was itself reverted is none, and neither is the second revert. */
export function findFixes(log: Commit[]): Fix[] {
  const byPrefix = Map.groupBy(log, ({ oid }) => oid.slice(0, 7));

  function named(commit: Commit, pattern: RegExp): Commit[] {
    return [...commit.message.matchAll(pattern)].flatMap(([, name = ""]) => {
      const prefix = name.toLowerCase();
      const found = byPrefix.get(prefix.slice(0, 7))?.filter(({ oid }) => oid.startsWith(prefix));
      return found?.length === 1 ? found.filter(({ age }) => age > commit.age) : [];
    });
  }

  const reverted = new Set(log.flatMap((commit) => named(commit, REVERT)));

  return log.flatMap((commit): Fix[] => {
    const { subject, parents } = commit;
    const isCosmetic = saysCosmetic(subject) && named(commit, TRAILER).length === 0;
    if (parents.length !== 1 || reverted.has(commit) || isCosmetic) return [];

    const undone = named(commit, REVERT);
    if (undone.length > 0) {
      const blamed = undone.filter((one) => named(one, REVERT).length === 0);
      return blamed.length > 0 ? [{ commit, blamed, isRevert: true }] : [];
    }

    const blamed = [...new Set(named(commit, BLAME))];
    const saysFix = FIX_WORDS.test(subject) && !OTHER_WORK.test(subject);
    return blamed.length > 0 || saysFix ? [{ commit, blamed, isRevert: false }] : [];
  });
}

/** A pull request's title may be all that calls its commits a fix. */
export function isMergeOfFix({ parents, message }: Commit): boolean {
  const title = message.split(/\n+/, 2).join(" ");
  return parents.length > 1 && FIX_WORDS.test(title) && !saysCosmetic(title);
}

function saysCosmetic(subject: string): boolean {
  return COSMETIC.some((pattern) => pattern.test(subject));
}
