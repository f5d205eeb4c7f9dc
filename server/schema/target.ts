import * as z from "zod";

/** A version of a file that is not the reviewed one. With `work_tree`, the staged one was reviewed. */
export const differenceSchema = z.enum([
  "committed",
  "staged",
  "work_tree",
  "changed_during_review",
]);

export const coverageEntrySchema = z.object({
  path: z.string(),
  state: z.enum(["reviewed", "skipped", "unseen"]),
  reason: z.string().optional(),
  /** The parts of a split target that hold the file, counted from 1. */
  parts: z.array(z.int()).optional(),
  differs: z.array(differenceSchema).optional(),
  /** If the review builds on another: the ids of those that were shown the file's present lines. */
  seenIn: z.array(z.string()).optional(),
});

export const pullRequestSchema = z.object({
  /** `owner/name`, or on GitLab the project with all its groups. */
  repository: z.string(),
  number: z.int().positive(),
  url: z.url({ protocol: /^https?$/ }),
});

/** What was reviewed, in few enough words for a list. */
export const targetSummarySchema = z.object({
  kind: z.enum(["uncommitted", "staged", "base", "commit", "files", "text"]),
  /** One line for people, such as `changes against main`. */
  label: z.string(),
  /** The real path that findings' paths are relative to: the checkout, else the directory. */
  root: z.string(),
  repository: z
    .object({
      /** The same for all worktrees of one repository. */
      id: z.string(),
      name: z.string(),
      /** Absent on a detached HEAD. */
      branch: z.string().optional(),
    })
    .optional(),
  /** The commit on the old side of a git change. Absent for the empty tree. */
  baseCommit: z.string().optional(),
  /** The reviewed commit, or HEAD when the work tree was reviewed. */
  headCommit: z.string().optional(),
  pullRequest: pullRequestSchema.optional(),
  /** The commit from which the team's policy or shared dismissals were read, if it has either. */
  trustedCommit: z.string().optional(),
  /** Equal for two reviews of the same content, whatever their instructions. */
  fingerprint: z.string().optional(),
  /** Present under `--incremental`. */
  incremental: z
    .object({
      /** The id of the review that this one builds on. Absent if the whole target was reviewed. */
      buildsOn: z.string().optional(),
      /** No reviewer ran: the reports are that review's. */
      unchanged: z.literal(true).optional(),
      /** What was reviewed and why, for people. */
      note: z.string(),
    })
    .optional(),
});

export const hunkSchema = z.object({
  oldStart: z.int(),
  newStart: z.int(),
  /** The enclosing function, as git guesses it; may be empty. */
  heading: z.string(),
  /** As in a unified diff, each begins with a space, `+`, `-` or `\`, and has no line ending. */
  lines: z.array(z.string()),
});

export const fileChangeSchema = z.object({
  path: z.string(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  previousPath: z.string().optional(),
  /** What the hunks cannot show, such as a change of mode. */
  note: z.string().optional(),
  hunks: z.array(hunkSchema),
});

/** The text that reviewers were given. It is stored, so a review outlives its repository. */
export const materialSchema = z.object({
  changes: z.array(fileChangeSchema),
  /** Named files, whole. */
  documents: z.array(z.object({ path: z.string(), text: z.string() })),
  piped: z.string().optional(),
});

/** A changed or cited file as it was reviewed, with its secrets masked. */
export const wholeFileSchema = z.object({
  path: z.string(),
  text: z.string(),
  lines: z.int().min(0),
});

export type Difference = z.infer<typeof differenceSchema>;
export type CoverageEntry = z.infer<typeof coverageEntrySchema>;
export type PullRequest = z.infer<typeof pullRequestSchema>;
export type TargetSummary = z.infer<typeof targetSummarySchema>;
export type Hunk = z.infer<typeof hunkSchema>;
export type FileChange = z.infer<typeof fileChangeSchema>;
export type Material = z.infer<typeof materialSchema>;
export type WholeFile = z.infer<typeof wholeFileSchema>;
