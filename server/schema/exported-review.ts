import * as z from "zod";
import { answerSchema } from "./answer.ts";
import { evaluationSchema } from "./evaluation.ts";
import { reviewEventSchema } from "./event.ts";
import { postSchema, reviewOpeningSchema } from "./history.ts";
import { retrySchema } from "./job.ts";
import { storedDismissalSchema } from "./memory.ts";
import { reviewRecordSchema } from "./record.ts";
import { reviewRequestSchema } from "./request.ts";
import { materialSchema, wholeFileSchema } from "./target.ts";
import { triageSchema } from "./triage.ts";

const idSchema = z.guid().lowercase();

/** One line of `pi-review export`: all that history holds of a review that has ended. */
export const exportedReviewSchema = z.object({
  exportVersion: z.literal(1),
  ...reviewOpeningSchema.shape,
  id: idSchema,
  request: reviewRequestSchema
    .omit({ options: true, policyError: true, job: true, output: true, session: true, loop: true })
    .extend({ invocation: z.object({ retry: retrySchema.optional() }).optional() }),
  loopId: idSchema,
  round: z.int().positive().max(1_000_000),
  models: z.array(z.string()),
  /** The same as the `meta` of the last event. */
  record: reviewRecordSchema,
  /** By the id of the finding. */
  triage: z.record(z.string(), triageSchema),
  answers: z.array(answerSchema).optional(),
  events: z.array(reviewEventSchema),
  material: materialSchema,
  files: z.array(wholeFileSchema).optional(),
  posted: postSchema.optional(),
});

/** A line of `pi-review export` for a dismissal whose review has been deleted. */
export const exportedDismissalSchema = z.object({
  exportVersion: z.literal(1),
  dismissed: storedDismissalSchema,
});

/** A line of `pi-review export` for an evaluation and its results. */
export const exportedEvaluationSchema = z.object({
  exportVersion: z.literal(1),
  evaluation: evaluationSchema,
});

export type ExportedEvaluation = z.infer<typeof exportedEvaluationSchema>;
export type ExportedReview = z.infer<typeof exportedReviewSchema>;
export type ExportedDismissal = z.infer<typeof exportedDismissalSchema>;
export type ExportedLine = ExportedReview | ExportedDismissal | ExportedEvaluation;
