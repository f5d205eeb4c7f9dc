import * as z from "zod";
import { prioritySchema } from "./finding.ts";
import { jobSchema, loopSchema, outputSchema, sessionRequestSchema } from "./job.ts";
import { dismissedFindingSchema, openFindingSchema } from "./memory.ts";
import { modelManifestSchema } from "./model-manifest.ts";
import { reviewInputSchema } from "./options.ts";
import { pullRequestSchema } from "./target.ts";
import { userErrorSchema } from "./user-error.ts";
import {
  CONSENSUS_POLICIES,
  MAX_MERGED_RESULTS,
  THINKING_LEVELS,
  TOOL_NAMES,
} from "./vocabulary.ts";

export const thinkingSchema = z.enum(THINKING_LEVELS);

export const gitChangeSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("uncommitted") }),
  z.strictObject({ kind: z.literal("staged") }),
  z.strictObject({
    kind: z.literal("base"),
    ref: z.string(),
    /** Whether untracked files that git does not ignore are part of the change. */
    untracked: z.boolean(),
    /** The revision on the new side, in place of the work tree. */
    head: z.string().optional(),
    /** `ref` and `head` are then its commits. Its words are untrusted. */
    pullRequest: pullRequestSchema
      .extend({
        title: z.string(),
        body: z.string(),
        baseBranch: z.string(),
        branch: z.string(),
        discussion: z.string().optional(),
      })
      .optional(),
  }),
  z.strictObject({
    kind: z.literal("commit"),
    rev: z.string(),
    /** Stands in for the commit's subject. */
    title: z.string().optional(),
  }),
]);

export const targetRequestSchema = z.strictObject({
  change: gitChangeSchema.optional(),
  /** The `@paths` as typed, without the `@`. Beside a git change, they narrow it. */
  paths: z.array(z.string()),
  /** The user's own words; empty if there were none. */
  instructions: z.string(),
  /** Globs of files to skip. */
  exclude: z.array(z.string()).optional(),
  /** The team's globs. They do not skip a file that the user names. */
  policyExclude: z.array(z.string()).optional(),
  /** An empty change is no error. */
  allowEmpty: z.boolean().optional(),
  /** The commit whose policy or shared dismissals this request holds. */
  trustedCommit: z.string().optional(),
});

export const reviewerRequestSchema = z.strictObject({
  id: z.string().regex(/^[A-Za-z0-9_.-]+$/),
  /** What this reviewer looks at hardest. It closes the prompt, and labels the reviewer. */
  role: z.string(),
  /** A model's name with no thinking suffix. Without one, Pi's default is used. */
  model: z.string().optional(),
  thinking: thinkingSchema.optional(),
  /** The models that take over, in turn, if its provider fails. A name may end in a thinking level. */
  fallback: z.array(z.string()).optional(),
});

const millisecondsSchema = z.int().positive();

export const budgetSchema = z.strictObject({
  timeMs: millisecondsSchema,
  /** The reviewer is warned when this much time is left. */
  warningsMs: z.array(millisecondsSchema),
  softGraceMs: millisecondsSchema,
  hardGraceMs: millisecondsSchema,
  maxModelRequests: z.int().positive().optional(),
  /** For the whole panel, in US dollars. */
  maxCostUsd: z.number().positive().optional(),
  /** The limit that the user set, and not a policy. A larger review than usual needs it. */
  ownMaxCostUsd: z.number().positive().optional(),
  /** The user saw the estimate, and chose to go on. */
  costConfirmed: z.literal(true).optional(),
});

/** Everything that decides a review, with flags, settings and presets already applied. */
export const reviewRequestSchema = z.strictObject({
  /** The absolute path of the directory in which the review was asked for. */
  cwd: z.string(),
  target: targetRequestSchema,
  mode: z.strictObject({ name: z.string(), instructions: z.string() }),
  /** The user's addition to the system prompt, with the text of any skills. */
  systemPrompt: z.string().optional(),
  tools: z.array(z.enum(TOOL_NAMES)),
  /** The shared model, as the user wrote it. */
  model: z.string().optional(),
  /** Where the choice of models came from, for people. */
  modelSource: z.string().optional(),
  modelManifest: modelManifestSchema.optional(),
  reviewers: z.array(reviewerRequestSchema).min(1).max(MAX_MERGED_RESULTS),
  panelPreset: z.string().optional(),
  consensus: z.strictObject({
    policy: z.enum(CONSENSUS_POLICIES),
    /** How many reviewers must find a defect actionable for it to be confirmed. */
    threshold: z.int().positive(),
    model: z.string().optional(),
    thinking: thinkingSchema.optional(),
    /** Doubtful pairs of findings stay apart. */
    adjudicator: z.literal(false).optional(),
  }),
  /** Absent under `--no-verify`. */
  verify: z
    .strictObject({
      /** Without one, a reviewer's model verifies. */
      model: z.string().optional(),
      thinking: thinkingSchema.optional(),
      /** `--verify`: a single review's own findings are verified too. */
      ownFindings: z.literal(true).optional(),
    })
    .optional(),
  /** The branch's open findings count only if a reviewer reports them again. */
  carryOver: z.literal(false).optional(),
  /** The lowest priority that fails the gate. Without it, all do. */
  failOn: prioritySchema.optional(),
  /** Reviewers are shown only what changed since the branch's last review. */
  incremental: z.literal(true).optional(),
  /** Earlier reviews and dismissals are ignored. */
  memory: z.literal(false).optional(),
  /** The team's, from the base revision or `--dismissals`, and from the pull request's comments. */
  sharedDismissals: z.array(dismissedFindingSchema).optional(),
  /** Those that the summary on the pull request lists as open. */
  postedFindings: z.array(openFindingSchema).optional(),
  /** More were open than the summary could hold. */
  postedFindingsPartial: z.literal(true).optional(),
  /** What planning found that the user should know. The review prints them as it starts. */
  warnings: z.array(z.string()).optional(),
  concurrency: z.int().positive(),
  budget: budgetSchema,
  /** Whether the review is stored. */
  history: z.boolean(),
  /** The absolute paths of the folders of skills, which reviewers may read. */
  skills: z.array(z.string()).optional(),
  /** What the user gave, so that the review can be planned again under a newer policy. */
  options: reviewInputSchema.optional(),
  /** Why the team's files could not be read. The review ends with it, before any model call. */
  policyError: userErrorSchema.optional(),
  job: jobSchema,
  output: outputSchema,
  session: sessionRequestSchema.optional(),
  loop: loopSchema.optional(),
  /** The id of the evaluation that runs it, on a temporary copy of a past commit. */
  evaluation: z.string().optional(),
  /** Review the bundled sample with scripted replies. */
  demo: z.literal(true).optional(),
});

export type GitChange = z.infer<typeof gitChangeSchema>;
export type BranchChange = Extract<GitChange, { kind: "base" }>;
export type TargetRequest = z.infer<typeof targetRequestSchema>;
export type ReviewerRequest = z.infer<typeof reviewerRequestSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type ReviewRequest = z.infer<typeof reviewRequestSchema>;
