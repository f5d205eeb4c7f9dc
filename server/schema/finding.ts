import * as z from "zod";
import { SEVERITIES } from "./vocabulary.ts";

export const prioritySchema = z.int().min(0).max(3);
export const confidenceSchema = z.number().min(0).max(1);

export const locationSchema = z.object({
  startLine: z.int().positive(),
  endLine: z.int().positive().optional(),
  /** Absent for the new side of a change. */
  side: z.literal("base").optional(),
});

export const verificationSchema = z.object({
  /** `failed`: the verifier gave no verdict. */
  verdict: z.enum(["confirmed", "refuted", "unsure", "failed"]),
  reason: z.string(),
  /** The verifier's `provider/id`. */
  model: z.string().optional(),
});

export const dismissalSchema = z.object({
  reason: z.string().optional(),
  /** Epoch milliseconds. */
  at: z.int().optional(),
  /** The account that dismissed it, by a comment on the pull request. */
  by: z.string().optional(),
  /** It comes from the team's file or such a comment, and not from this user's history. */
  shared: z.literal(true).optional(),
});

/** Hashes of the code around a finding's lines. They tell those lines from a copy of them. */
export const surroundingsSchema = z.object({
  /** The first line of each block that encloses them, innermost first. */
  blocks: z.array(z.string()),
  /** The lines just above them. */
  above: z.string(),
  /** How often the same lines stand in the same blocks. */
  copies: z.int(),
});

export const placeSchema = z.object({
  /** Relative to the target's root, with forward slashes. */
  path: z.string().optional(),
  location: locationSchema.optional(),
  /** The path or the lines, which are as the reviewer cited them, do not exist. */
  unlocated: z.literal(true).optional(),
  /** The place exists, and the reviewed change does not touch it. */
  outsideChange: z.literal(true).optional(),
  /** The cited code, verbatim. */
  quote: z.string().optional(),
  /** `<line count>:<hash>` of the cited code, by which a later review knows whether it changed. */
  anchor: z.string().optional(),
  surroundings: surroundingsSchema.optional(),
});

export const findingSchema = z.object({
  /** `F1`, `F2`, … in the order of submission. */
  id: z.string(),
  /** The finding's title. */
  summary: z.string(),
  severity: z.enum(SEVERITIES),
  priority: prioritySchema,
  confidence: confidenceSchema,
  actionable: z.boolean(),
  ...placeSchema.shape,
  /** The other places that have the same defect. */
  alsoAt: z.array(placeSchema).optional(),
  /** The defect is older than the reviewed change, so it does not fail the gate. */
  preExisting: z.literal(true).optional(),
  /** A reviewer called it pre-existing. This says why it is treated as any other finding. */
  preExistingRejected: z.enum(["no_change", "not_outside_change", "disputed", "open"]).optional(),
  evidence: z.string(),
  impact: z.string().optional(),
  /** Evidence and impact, labelled and joined by a blank line. */
  details: z.string(),
  recommendation: z.string().optional(),
  /** The code to put in place of exactly the lines of `location`, with no final line break. */
  suggestion: z.string().optional(),
  verification: verificationSchema.optional(),
  /** The same for one defect in all the reviews of a repository. */
  identity: z.string().optional(),
  /** A hash of its whole file, by which a later review knows that a fix in it was undone. */
  fileHash: z.string().optional(),
  /** Whether an earlier review reported it. Absent without memory. */
  standing: z.enum(["new", "still_open"]).optional(),
  /** An earlier review had it, a later one found it gone, and now it is here again. */
  cameBack: z.literal(true).optional(),
  /** The earlier review that left it open. It counts here without the votes of this one. */
  carriedFrom: z.string().optional(),
  /** It was open, and the code that it cited has changed since. */
  codeChanged: z.literal(true).optional(),
  /** The user dismissed it before this review, and the code that it cites is unchanged. */
  dismissal: dismissalSchema.optional(),
  /** Why it does not fail the gate, although it is actionable and, on a panel, confirmed. */
  excused: z.enum(["dismissed", "pre_existing", "below_fail_on"]).optional(),
});

/** Findings that describe one defect. Its words come from the first actionable one. */
export const clusterSchema = findingSchema.omit({ actionable: true }).extend({
  /** `C1`, `C2`, … over confirmed clusters and then advisories. */
  id: z.string(),
  confirmed: z.boolean(),
  supportCount: z.int(),
  actionableSupportCount: z.int(),
  supportingReviewerIds: z.array(z.string()),
  sourceFindingIds: z.array(z.string()),
});

export const sourceFindingSchema = z.object({
  /** `<reviewerId>#F<position>` */
  id: z.string(),
  reviewerId: z.string(),
  finding: findingSchema,
});

export type Location = z.infer<typeof locationSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Surroundings = z.infer<typeof surroundingsSchema>;
export type Verification = z.infer<typeof verificationSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Cluster = z.infer<typeof clusterSchema>;
export type SourceFinding = z.infer<typeof sourceFindingSchema>;
