import * as z from "zod";
import { seatSchema } from "./event.ts";
import { historyEntrySchema } from "./history.ts";
import { usageSchema } from "./usage.ts";

const reviewerStatusSchema = seatSchema.extend({
  lifecycle: z.enum(["queued", "running", "completed", "failed", "cancelled"]),
  /** Absent until it has started. */
  elapsedMs: z.int().optional(),
  turn: z.int(),
  toolCallCount: z.int(),
  /** The tool that it is using now. */
  tool: z.string().optional(),
  usage: usageSchema.optional(),
  /** How many findings it submitted. */
  findingCount: z.int().optional(),
  /** Why it failed or was cancelled. */
  message: z.string().optional(),
});

/** What `status --json` prints of a review: its entry in history, and how far it has come. */
export const reviewStatusSchema = historyEntrySchema.extend({
  phase: z.enum(["reviewing", "aggregating", "completed"]),
  elapsedMs: z.int(),
  reviewers: z.array(reviewerStatusSchema),
});

export type ReviewStatus = z.infer<typeof reviewStatusSchema>;
