import * as z from "zod";
import { reviewEventSchema } from "./event.ts";
import { reviewOpeningSchema } from "./history.ts";
import { reviewRecordSchema } from "./record.ts";
import { materialSchema } from "./target.ts";
import { triageSchema } from "./triage.ts";

const idSchema = z.guid().lowercase();

/** One line of `pi-review export`: all that history holds of a review that has ended. */
export const exportedReviewSchema = z.object({
  exportVersion: z.literal(1),
  ...reviewOpeningSchema.shape,
  id: idSchema,
  loopId: idSchema,
  round: z.int().positive().max(1_000_000),
  models: z.array(z.string()),
  /** The same as the `meta` of the last event. */
  record: reviewRecordSchema,
  /** By the id of the finding. */
  triage: z.record(z.string(), triageSchema),
  events: z.array(reviewEventSchema),
  material: materialSchema,
});

export type ExportedReview = z.infer<typeof exportedReviewSchema>;
