import * as z from "zod";

export const TRIAGE_STATES = ["accepted", "dismissed", "fixed"] as const;
export const MAX_REASON_LENGTH = 2000;

const decisionSchema = z.object({
  state: z.enum(TRIAGE_STATES),
  reason: z.string().trim().max(MAX_REASON_LENGTH).optional(),
});

/** What the user decided about a finding. It never changes the review's record. */
export const triageSchema = decisionSchema.extend({
  /** Epoch milliseconds. */
  at: z.int(),
});

export const triageChangeSchema = z.object({
  id: z.string(),
  /** A cluster's `C…` id, or in a single review the `F…` id. */
  findingId: z.string(),
  /** Null undoes the decision. */
  triage: decisionSchema.nullable(),
});

export type TriageState = (typeof TRIAGE_STATES)[number];
export type Triage = z.infer<typeof triageSchema>;
export type TriageChange = z.infer<typeof triageChangeSchema>;
