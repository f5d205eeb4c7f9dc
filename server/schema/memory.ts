import * as z from "zod";
import {
  dismissalSchema,
  type Finding,
  findingSchema,
  placeSchema,
  prioritySchema,
} from "./finding.ts";

export const pastPlaceSchema = placeSchema.pick({
  path: true,
  location: true,
  anchor: true,
  surroundings: true,
});

/** Enough of a finding to recognise it in a later review. */
export const pastFindingSchema = findingSchema
  .pick({
    summary: true,
    evidence: true,
    impact: true,
    recommendation: true,
    path: true,
    location: true,
    anchor: true,
    surroundings: true,
  })
  .extend({ identity: z.string(), alsoAt: z.array(pastPlaceSchema).optional() });

export const dismissedFindingSchema = pastFindingSchema.extend({
  /** The highest priority that the dismissal covers. A team's file may leave it out. */
  priority: prioritySchema.optional(),
  dismissal: dismissalSchema,
});

/** One of the user's own dismissals, as `pi-review dismissals --json` and `export` print it. */
export const storedDismissalSchema = dismissedFindingSchema.extend({
  dismissal: dismissalSchema.pick({ reason: true, at: true }).required({ at: true }),
  /** Where it holds: a repository's id, or a directory outside any repository. */
  scope: z.string(),
  /** The repository's name, and the checkout or directory that was reviewed. */
  repository: z.string().optional(),
  root: z.string(),
  /** The review in which it was dismissed, which may have been deleted since. */
  reviewId: z.string(),
});

/** A finding that a branch's later reviews have to account for, whether or not they report it. */
export const openFindingSchema = z.object({
  /** With the highest priority among its votes. */
  finding: findingSchema.required({ identity: true }),
  /** The review that last left it open, and the fingerprint of that review's target. */
  reviewId: z.string(),
  fingerprint: z.string().optional(),
  /** False for a P0 or P1 that lacked its quorum, and that the review could not settle. */
  failedGate: z.boolean(),
  /** Whether its file was among that target's files. */
  citesTarget: z.boolean(),
  /** If it was not, some of those files. A review of any of them accounts for it. */
  raisedBy: z.array(z.string()).optional(),
  /** The models that reported it. */
  models: z.array(z.string()),
  /**
   * A review of other content cleared it, after a change to its lines, to the rest of its file, or
   * elsewhere. It opens again if those lines, that file or the whole target come back.
   */
  closed: z.enum(["code_changed", "file_changed", "refuted"]).optional(),
});

export type PastFinding = z.infer<typeof pastFindingSchema>;
export type DismissedFinding = z.infer<typeof dismissedFindingSchema>;
export type StoredDismissal = z.infer<typeof storedDismissalSchema>;
export type OpenFinding = z.infer<typeof openFindingSchema>;

/** What earlier reviews of a repository found. Reviewers never see it. */
export interface Memory {
  /** Newest first. One defect may be here in several wordings. */
  findings: PastFinding[];
  dismissals: DismissedFinding[];
  /** Of the reviewed branch. */
  open: OpenFinding[];
  /** All the findings of the loop's last round that gave a result. */
  lastRound: Finding[];
}

export const NO_MEMORY: Memory = { findings: [], dismissals: [], open: [], lastRound: [] };
