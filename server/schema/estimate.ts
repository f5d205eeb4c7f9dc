import * as z from "zod";
import { seatSchema } from "./event.ts";
import { coverageEntrySchema, targetSummarySchema } from "./target.ts";

const firstRequestShape = {
  inputTokens: z.int(),
  /** US dollars for that input, uncached. Absent for a model that has no price. */
  inputCostUsd: z.number().optional(),
};

/** What a review would send in each reviewer's first request. It is no result. */
export const estimateSchema = z.object({
  dryRun: z.literal(true),
  mode: z.string(),
  target: targetSummarySchema,
  coverage: z.array(coverageEntrySchema),
  reviewers: z.array(seatSchema.extend(firstRequestShape)),
  adjudicationModel: z.string().optional(),
  verifierModel: z.string().optional(),
  /** How many parts the target would be reviewed in. The figures add up all of them. */
  parts: z.int().optional(),
  ...firstRequestShape,
});

export type Estimate = z.infer<typeof estimateSchema>;
