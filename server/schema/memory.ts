import * as z from "zod";
import { dismissalSchema, type Finding, findingSchema } from "./finding.ts";

/** Enough of a finding to know it again. */
export const rememberedSchema = findingSchema
  .pick({
    summary: true,
    evidence: true,
    impact: true,
    recommendation: true,
    path: true,
    location: true,
    anchor: true,
  })
  .extend({ identity: z.string(), dismissal: dismissalSchema.optional() });

/** The last round of a loop that gave a result. */
export const lastRoundSchema = z.object({
  id: z.string(),
  /** Those that failed its gate. */
  open: z.array(findingSchema),
  advisories: z.array(findingSchema),
});

export type Remembered = z.infer<typeof rememberedSchema>;
export type LastRound = z.infer<typeof lastRoundSchema>;

/** What earlier reviews of a repository found. Reviewers never see it. */
export interface Memory {
  /** Newest first. One defect may be here in several wordings. */
  findings: Remembered[];
  lastRound?: LastRound;
  /** The team's dismissals. */
  shared?: Remembered[];
}

/** What a review learns about a finding after its reviewers have ended. */
export type Remarks = Pick<
  Finding,
  "identity" | "anchor" | "standing" | "dismissal" | "verification" | "carriedFrom"
>;
