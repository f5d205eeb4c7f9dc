import * as z from "zod";
import type { OpenFinding } from "./memory.ts";
import type { ReviewerReport, ReviewRecord } from "./record.ts";
import { reviewRecordSchema } from "./record.ts";
import { reviewRequestSchema } from "./request.ts";
import type { Material } from "./target.ts";
import { coverageEntrySchema, targetSummarySchema } from "./target.ts";
import { STATUSES } from "./vocabulary.ts";

/** Every stored review is a round of a loop, even if it is the only round. */
const roundShape = {
  /** The id of the loop's first review. */
  loopId: z.string(),
  /** From 1, across commands. A retry has the number of the round that it repeats. */
  round: z.int().positive(),
};

/** A review's row in a list. The result's figures are absent while it runs. */
export const historyEntrySchema = z.object({
  id: z.string(),
  status: z.enum([...STATUSES, "running"]),
  reason: z.string().optional(),
  /** Epoch milliseconds. */
  startedAt: z.int(),
  durationMs: z.int().optional(),
  mode: z.string(),
  target: targetSummarySchema,
  reviewerCount: z.int(),
  /** The reviewers' models, sorted, each once. */
  models: z.array(z.string()),
  actionableCount: z.int().optional(),
  advisoryCount: z.int().optional(),
  totalTokens: z.number().optional(),
  costTotal: z.number().optional(),
  demo: z.literal(true).optional(),
  /** It was run by `pi-review eval`. */
  evaluation: z.literal(true).optional(),
  /** It came from a file, through `pi-review import`. */
  imported: z.literal(true).optional(),
  ...roundShape,
});

/** What is known of a review once its target is frozen. */
export const reviewOpeningSchema = z.object({
  id: z.string(),
  startedAt: z.int(),
  request: reviewRequestSchema,
  target: targetSummarySchema,
  coverage: z.array(coverageEntrySchema),
});

/** Where a review was last posted, and when, in epoch milliseconds. */
export const postSchema = z.object({ url: z.url({ protocol: /^https?$/ }), at: z.int() });

export const storedReviewSchema = reviewOpeningSchema.extend({
  // A review that is not in history is in no loop.
  ...z.object(roundShape).partial().shape,
  /** An imported request is untrusted, and must never be run. */
  imported: z.literal(true).optional(),
  /** Absent while the review runs. */
  record: reviewRecordSchema.optional(),
  posted: postSchema.optional(),
});

/** The review that `--incremental` may build on. */
export interface EarlierReview {
  record: ReviewRecord;
  material: Material;
  reports: ReviewerReport[];
  /** The branch's open findings, from whichever review. */
  open: OpenFinding[];
  /** The id of a review that it builds on, and that has been deleted. */
  missing?: string;
}

export type HistoryEntry = z.infer<typeof historyEntrySchema>;
export type Post = z.infer<typeof postSchema>;
export type ReviewOpening = z.infer<typeof reviewOpeningSchema>;
export type StoredReview = z.infer<typeof storedReviewSchema>;
