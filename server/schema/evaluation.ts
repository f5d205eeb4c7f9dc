import * as z from "zod";
import { findingSchema } from "./finding.ts";
import { statusSchema } from "./record.ts";

export const MAX_CASES = 10_000;
export const MAX_CANDIDATES = 8;

const wordsSchema = z.string().trim().min(1, "must not be blank");

const defectPlaceSchema = z.strictObject({
  /** From the repository's root, as the file was named in the case's head. */
  path: wordsSchema,
  startLine: z.int().positive().optional(),
  endLine: z.int().positive().optional(),
  /** Those lines, for people and for the judge. */
  code: z.string().optional(),
});

const defectSchema = z.strictObject({
  description: wordsSchema,
  /** The commit that fixed it. The judge is shown its diff. */
  fix: wordsSchema.optional(),
  tracedBy: z.enum(["blame", "message", "revert"]).optional(),
  ...defectPlaceSchema.partial().shape,
  alsoAt: z.array(defectPlaceSchema).optional(),
});

/** A change whose defects are known. One with none is a control. */
export const caseSchema = z.strictObject({
  id: wordsSchema,
  title: z.string().optional(),
  /** Without one, the head's first parent. */
  base: wordsSchema.optional(),
  head: wordsSchema,
  defects: z.array(defectSchema),
});

/** A line of a cases file. */
export const writtenCaseSchema = caseSchema.extend({
  id: wordsSchema.optional(),
  defects: z.array(z.union([wordsSchema, defectSchema])),
});

export const candidateSchema = z.object({
  /** As it was typed. */
  name: z.string(),
  /** A hash of all that decides its reviews. A result holds only for that. */
  key: z.string(),
  kind: z.enum(["model", "panel"]),
  /** Each reviewer's `provider/id:thinking`. */
  models: z.array(z.string()).min(1),
});

/** Which of a review's findings is a known defect. Null for none. */
export const matchSchema = z.object({
  findingId: z.string().nullable(),
  reason: z.string().optional(),
});

/** What one candidate made of one case. It outlives its review. */
export const caseResultSchema = z.object({
  /** The case's `base..head`. */
  change: z.string(),
  candidate: z.string(),
  /** When it last changed, in epoch milliseconds. */
  at: z.int(),
  reviewId: z.guid().optional(),
  status: statusSchema,
  reason: z.string(),
  durationMs: z.int().min(0),
  /** Absent if one of the models has no price. */
  costUsd: z.number().min(0).optional(),
  /** Those that failed the gate. */
  findings: z.array(findingSchema),
  /** The matches of both go by a hash of the defect, so an edited defect is judged again. */
  judged: z
    .object({ model: z.string(), costUsd: z.number(), matches: z.record(z.string(), matchSchema) })
    .optional(),
  overruled: z.record(z.string(), matchSchema).optional(),
});

/** A cases file as it was last run, with every candidate that has been run on it. */
export const evaluationSchema = z.object({
  /** A hash of the next two, so that it is the same in every clone of that name. */
  id: z.string().regex(/^[\da-f]{8,64}$/),
  repository: z.string(),
  file: z.string(),
  at: z.int(),
  /** The judge's `provider/id`. Without one, findings are matched by place. */
  judge: z.string().optional(),
  /** With their revisions as full hashes. */
  cases: z.array(caseSchema).max(MAX_CASES),
  candidates: z.array(candidateSchema),
  results: z.array(caseResultSchema),
});

export const overruleSchema = z.object({
  reviewId: z.string(),
  /** Its place among the case's defects, from 1. A case with one needs none. */
  defect: z.int().positive().optional(),
  /** Null says that no finding is the defect. Without it, an earlier overruling is undone. */
  findingId: z.string().nullable().optional(),
});

export type DefectPlace = z.infer<typeof defectPlaceSchema>;
export type Defect = z.infer<typeof defectSchema>;
export type Case = z.infer<typeof caseSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Match = z.infer<typeof matchSchema>;
export type CaseResult = z.infer<typeof caseResultSchema>;
export type Evaluation = z.infer<typeof evaluationSchema>;
export type EvaluationSummary = Pick<Evaluation, "id" | "repository" | "file" | "at">;
export type Overrule = z.infer<typeof overruleSchema>;
