// A team's policy. It comes from a repository, so no key of it may name an endpoint, a credential,
// a file or a program, and every unknown key is an error.

import * as z from "zod";
import {
  flagOf,
  type KeyIn,
  keysIn,
  OPTIONS,
  type Options,
  pickOptions,
} from "#server/request/options.ts";
import { optionsShape } from "#server/schema/options.ts";
import { CONSENSUS_POLICIES } from "#server/schema/vocabulary.ts";
import { isUserError } from "#server/user-error.ts";
import { parseDuration } from "./budget.ts";
import { BUILT_IN_PANELS } from "./panels.ts";
import {
  nameSchema,
  shortPanelsSchema,
  thinkingWordSchema,
  toPanelPresets,
} from "./preset-schemas.ts";

const PRIORITY = "must be P0, P1, P2 or P3";

const KEYS = keysIn("policy");

const shape = optionsShape(KEYS, {
  text: nameSchema,
  thinking: thinkingWordSchema,
  choice: z.string().trim().toLowerCase().pipe(z.enum(CONSENSUS_POLICIES)),
  priority: z.union([z.string().regex(/^[Pp][0-3]$/, PRIORITY), z.int().min(0).max(3)], PRIORITY),
  duration: z.string().refine(isDuration, "must be a duration from 1s to 24h, such as 90s or 10m"),
  dollars: z.number().min(0.0001).max(1e6),
});

const keysSchema = z.strictObject({
  $schema: z.string().optional(),
  ...Object.fromEntries(
    KEYS.map((key) => [key, shape[key]?.describe(`As ${flagOf(key)}. ${OPTIONS[key].help}`)]),
  ),
  panels: shortPanelsSchema.optional().describe("The team's own panels, by name."),
  authorMayDismiss: z
    .boolean()
    .optional()
    .describe("Whether a pull request's author may dismiss its findings by a reply."),
  exclude: z
    .array(z.string().trim().min(1, "must not be blank").max(1000))
    .max(1000)
    .optional()
    .describe("Globs of files to skip in a git change."),
});

export interface Policy extends Omit<Pick<Options, KeyIn<"policy">>, "failOn" | "maxCost"> {
  $schema?: string;
  authorMayDismiss?: boolean;
  panels?: z.infer<typeof shortPanelsSchema>;
  failOn?: string | number;
  maxCost?: number;
}

export const policySchema: z.ZodType<Policy> = keysSchema.superRefine(checkPolicy);

/** The policy's values in the form that the flags give them. */
export function policyOptions(policy: Policy): Pick<Options, KeyIn<"policy">> {
  const { failOn, maxCost } = policy;
  const priority = typeof failOn === "string" ? Number(failOn.slice(1)) : failOn;

  return pickOptions({ ...policy, failOn: priority, maxCost: maxCost?.toString() }, KEYS);
}

function checkPolicy(policy: Policy, context: z.RefinementCtx): void {
  const { panel, reviewers, consensus = "quorum", minAgree } = policy;
  const fault = (key: string, message: string): void =>
    context.addIssue({ code: "custom", path: key.split("."), message });

  const panels = { ...BUILT_IN_PANELS, ...toPanelPresets(policy.panels) };
  if (panel !== undefined && !Object.hasOwn(panels, panel)) {
    fault("panel", `is "${panel}", but the panels are ${Object.keys(panels).join(", ")}`);
    return;
  }
  if (panel && reviewers) fault("reviewers", 'cannot be used with "panel", which names its own');

  const size = panel ? panels[panel]?.reviewers.length : reviewers;
  if (minAgree && consensus !== "quorum") {
    fault("minAgree", `applies only to the quorum policy, not to ${consensus}`);
  }
  if (minAgree && size && minAgree > size) fault("minAgree", `is above the ${size} reviewers`);
}

function isDuration(text: string): boolean {
  try {
    return parseDuration(text, "timeBudget") > 0;
  } catch (error) {
    if (isUserError(error)) return false;
    throw error;
  }
}
