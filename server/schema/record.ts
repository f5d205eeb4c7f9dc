import * as z from "zod";
import {
  clusterSchema,
  confidenceSchema,
  findingSchema,
  prioritySchema,
  sourceFindingSchema,
} from "./finding.ts";
import { coverageEntrySchema, targetSummarySchema } from "./target.ts";
import { usageSchema } from "./usage.ts";
import { CONSENSUS_POLICIES, FAILURE_KINDS, STATUSES, VERDICTS } from "./vocabulary.ts";

export const statusSchema = z.enum(STATUSES);

const judgementShape = {
  verdict: z.enum(VERDICTS),
  /** `parsed`: submitted. `fallback`: the model never submitted. `runtime_error`: it could not. */
  verdictSource: z.enum(["parsed", "fallback", "runtime_error"]),
  /** Why there is no usable verdict. */
  parseError: z.string().optional(),
  /** Present if a reviewer ran out of time, or its provider failed. */
  failure: z.enum(FAILURE_KINDS).optional(),
  status: statusSchema,
};

/** A reviewer's words about the target as a whole. Absent when it never submitted. */
const reportShape = {
  summary: z.string().optional(),
  confidence: confidenceSchema.optional(),
  risks: z.array(z.string()).optional(),
  questions: z.array(z.string()).optional(),
};

export const reviewerResultSchema = z.object({
  ...judgementShape,
  ...reportShape,
  /** A follow-up's answer in prose, which is no verdict. */
  answer: z.string().optional(),
  findings: z.array(findingSchema),
  actionableCount: z.int(),
});

const reviewerRunShape = {
  reviewerId: z.string(),
  role: z.string().optional(),
  /** `provider/id`; null if the review ended before a model was chosen. */
  model: z.string().nullable(),
  /** The seat's own model, if it failed and `model` is one of its fallbacks. */
  replacedModel: z.string().optional(),
  /** The model that the provider says answered. */
  responseModel: z.string().optional(),
  thinking: z.string().optional(),
  usage: usageSchema.optional(),
  durationMs: z.int(),
  /** How many parts of a split target it reviewed. They are taken in order. */
  partsReviewed: z.int().optional(),
  /** A merged result of a linter, and not of a model. */
  linter: z.literal(true).optional(),
  /** Present when the reviewer had to be asked (`soft`) or forced (`hard`) to submit. */
  finalization: z.enum(["soft", "hard"]).optional(),
};

/** All that one reviewer did and said. */
export const reviewerReportSchema = z.object({ ...reviewerRunShape, result: reviewerResultSchema });

/** A reviewer's row in the record. Its findings are in `sourceFindings`. */
export const outcomeSchema = z.object({
  ...reviewerRunShape,
  ...judgementShape,
  ...reportShape,
  /** Whether its findings count towards consensus. */
  contributed: z.boolean(),
  runtimeError: z.string().optional(),
});

/** Hashes of what decided a review beside its target. `--incremental` compares them. */
const setupSchema = z.object({
  models: z.string(),
  options: z.string(),
  /** The files and piped text that came with a git change. */
  attachments: z.string(),
  rules: z.array(z.object({ path: z.string(), hash: z.string() })),
});

const recordShape = {
  metaVersion: z.literal(1),
  id: z.string(),
  reviewMode: z.string(),
  ...judgementShape,
  /** Why the gate decided as it did, in a sentence. */
  reason: z.string(),
  /** What the user can do about a review that did not finish. */
  fix: z.string().optional(),
  /** A single review's findings, or a panel's confirmed clusters. */
  findings: z.array(findingSchema),
  /** How many of them fail the gate. */
  actionableCount: z.int(),
  /** The lowest priority that fails the gate, if `--fail-on` set one. */
  failOn: prioritySchema.optional(),
  /** Present if it ran, and under `--verify`. Its model may be `mixed`; its usage is in the total. */
  verifier: z.object({ model: z.string(), usage: usageSchema.optional() }).optional(),
  /** What the last round reported or an earlier review left open, and this one does not list. */
  noLongerReported: z.array(findingSchema).optional(),
  /** Findings of the reviews that this one builds on, in code not shown again. None fails the gate. */
  earlierFindings: z.array(findingSchema).optional(),
  setup: setupSchema.optional(),
  /** How many parts the target was reviewed in, if it was split. */
  parts: z.int().optional(),
  /** Epoch milliseconds. */
  startedAt: z.int(),
  durationMs: z.int(),
  /** Single: as requested. Panel: the reviewers' common model, or `mixed`. */
  model: z.string().nullable(),
  thinking: z.string().optional(),
  /** The reviewers, the adjudicator and the verifier together. */
  usage: usageSchema.optional(),
  target: targetSummarySchema,
  coverage: z.array(coverageEntrySchema),
  reviewers: z.array(outcomeSchema),
  /** A loop's round passed on the very content on which an earlier round had findings. */
  unchangedSinceFindings: z.literal(true).optional(),
  /** Piped input began after the review had, and was not reviewed. */
  missedInput: z.literal(true).optional(),
  /** The review whose finished reviewers this one kept. */
  retryOf: z.string().optional(),
  /** The id of the evaluation that ran it. */
  evaluation: z.string().optional(),
  /** The model's replies were scripted: this says nothing about any real model. */
  demo: z.literal(true).optional(),
};

export const singleRecordSchema = z.object({
  ...recordShape,
  ...reportShape,
  /** A follow-up's answer in prose, which is no verdict. */
  answer: z.string().optional(),
  /** The saved Pi session's `.jsonl` file. */
  sessionHandle: z.string().optional(),
});

export const panelRecordSchema = z.object({
  ...recordShape,
  strategy: z.literal("panel"),
  panelPreset: z.string().optional(),
  configuredReviewers: z.int(),
  successfulReviewers: z.int(),
  consensusPolicy: z.enum(CONSENSUS_POLICIES),
  consensusThreshold: z.int(),
  panelHealth: z.enum(["healthy", "needs_human", "blocked"]),
  confirmedClusters: z.array(clusterSchema),
  advisories: z.array(clusterSchema),
  sourceFindings: z.array(sourceFindingSchema),
  adjudicationUsed: z.boolean(),
  adjudicationErrors: z.array(z.string()).optional(),
  adjudicationModel: z.string().optional(),
  /** The adjudicator's share of `usage`. */
  adjudicationUsage: usageSchema.optional(),
});

export const reviewRecordSchema = z.union([panelRecordSchema, singleRecordSchema]);

export type Setup = z.infer<typeof setupSchema>;
export type ReviewerResult = z.infer<typeof reviewerResultSchema>;
export type ReviewerReport = z.infer<typeof reviewerReportSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type SingleRecord = z.infer<typeof singleRecordSchema>;
export type PanelRecord = z.infer<typeof panelRecordSchema>;
export type ReviewRecord = z.infer<typeof reviewRecordSchema>;
