import * as z from "zod";
import { candidateSchema, caseSchema, evaluationSchema, matchSchema } from "./evaluation.ts";
import { CONSENSUS_POLICIES } from "./vocabulary.ts";

/** The two ends of a 95% interval. */
const intervalSchema = z.tuple([z.number(), z.number()]);

// Either is null where there is nothing to work it out from. Costs are in US dollars.
const figure = z.number().nullable();
const interval = intervalSchema.nullable();

const scoreSchema = z.object({
  name: z.string(),
  /** `caught` over `defects`, from 0 to 1. Neither counts the defects of a failed review. */
  recall: figure,
  recallInterval: interval,
  caught: z.int(),
  defects: z.int(),
  controlPassRate: figure,
  controlPassInterval: interval,
  controlsPassed: z.int(),
  controls: z.int(),
  costPerReview: figure,
});

const candidateScoreSchema = scoreSchema.extend({
  ...candidateSchema.pick({ kind: true, models: true }).shape,
  /** The reviews that are scored. The next three are not. */
  reviews: z.int(),
  failed: z.int(),
  notJudged: z.int(),
  notRun: z.int(),
  /** Those that failed the gate. */
  findings: z.int(),
  findingsPerReview: figure,
  findingsPerReviewInterval: interval,
  /** Of all its reviews, with the failed ones and without the judge. */
  cost: figure,
  costPerReviewInterval: interval,
  msPerReview: figure,
  msPerReviewInterval: interval,
  costPerDefect: figure,
  costPerDefectInterval: interval,
});

/** A panel that was not run, as worked out from its members' single reviews. */
const panelScoreSchema = scoreSchema.extend({
  /** The candidates' names. */
  members: z.array(z.string()),
  consensus: z.enum(CONSENSUS_POLICIES),
  /** How many of them must report a defect. */
  votes: z.int(),
});

const cellSchema = z.object({
  outcome: z.enum([
    "caught",
    "partly_caught",
    "missed",
    "passed",
    "flagged",
    "failed",
    "not_judged",
    "not_run",
  ]),
  reviewId: z.string().optional(),
  /** Why the review's gate decided as it did. */
  reason: z.string().optional(),
  findings: z.array(z.object({ id: z.string(), summary: z.string() })),
  /** One for each of the case's defects, if the review is scored. */
  matches: z.array(matchSchema.extend({ by: z.enum(["judge", "place", "user"]) })),
});

export const evaluationReportSchema = z.object({
  ...evaluationSchema.pick({ id: true, repository: true, file: true, at: true }).shape,
  matchedBy: z.enum(["judge", "place"]),
  judge: z.string().nullable(),
  judgeCost: z.number(),
  /** How many matches the user decided. */
  overruled: z.int(),
  candidates: z.array(candidateScoreSchema),
  /** Null unless one candidate's interval lies above all the others'. */
  winner: z.string().nullable(),
  panels: z.array(panelScoreSchema),
  budget: figure,
  recommended: z.union([candidateScoreSchema, panelScoreSchema]).nullable(),
  caveats: z.array(z.string()),
  /** Each has one cell for each candidate, in their order. */
  cases: z.array(z.object({ ...caseSchema.shape, cells: z.array(cellSchema) })),
});

export type Interval = z.infer<typeof intervalSchema>;
export type Score = z.infer<typeof scoreSchema>;
export type CandidateScore = z.infer<typeof candidateScoreSchema>;
export type PanelScore = z.infer<typeof panelScoreSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type EvaluationReport = z.infer<typeof evaluationReportSchema>;
