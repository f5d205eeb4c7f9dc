// What a team has said about its reviews: a policy, shared dismissals, and comments on a pull request.

import type { Configuration } from "#server/config/configuration.ts";
import { applyPolicy } from "#server/config/configuration.ts";
import { resolveUserPath } from "#server/config/paths.ts";
import { type Policy, policySchema } from "#server/config/policy.ts";
import { parseDismissals, readDismissalsText } from "#server/config/shared-dismissals.ts";
import { parseUserJson } from "#server/config/user-file.ts";
import { readTrustedFiles, type TrustedFiles } from "#server/pipeline/target/trusted-files.ts";
import { shortId } from "#server/report/wording.ts";
import type { DismissedFinding } from "#server/schema/memory.ts";
import type { GitChange, ReviewRequest } from "#server/schema/request.ts";
import type { UserErrorData } from "#server/schema/user-error.ts";
import { DISMISSALS_FILE, POLICY_FILE } from "#server/schema/vocabulary.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import type { ReviewInput } from "./options.ts";

type TeamOptions = Pick<ReviewInput, "policy" | "memory" | "dismissals" | "program">;

export interface TeamRules {
  policy?: Policy;
  dismissals?: DismissedFinding[];
  /** Set if either was read from this commit. */
  commit?: string;
  /**
   * Why git could not read them. The review then cannot run, since it would ignore the team's
   * rules.
   */
  error?: UserErrorData;
}

/** Throws a UserError that names a wrong file and its key. */
export async function readTeamRules(
  options: TeamOptions,
  place: { change?: GitChange; cwd: string },
): Promise<TeamRules> {
  if (options.program === "pi-reviewer") return {};

  const names = [
    ...(options.policy === false ? [] : [POLICY_FILE]),
    ...(options.memory === false || options.dismissals ? [] : [DISMISSALS_FILE]),
  ];
  const named = readNamedDismissals(options);
  if (names.length === 0) return named;

  let files: TrustedFiles | undefined;
  try {
    files = await readTrustedFiles(names, { ...place, env: process.env });
  } catch (error) {
    if (isUserError(error)) return { error: error.data };
    throw error;
  }
  if (!files?.texts.size) return named;

  return {
    commit: files.commit,
    policy: parseCommitted(POLICY_FILE, files, parsePolicy),
    dismissals: parseCommitted(DISMISSALS_FILE, files, parseDismissals),
    ...named,
  };
}

export function parsePolicy(file: string, text: string): Policy {
  return parseUserJson(file, text, policySchema);
}

export function configurationWithRules({ policy }: TeamRules, own: Configuration): Configuration {
  return policy ? applyPolicy(own, policy) : own;
}

/**
 * Adds the shared dismissals, the commit that the rules came from, and any error in reading them.
 */
export function requestWithRules(rules: TeamRules, request: ReviewRequest): ReviewRequest {
  const { commit: trustedCommit, dismissals: sharedDismissals, error: policyError } = rules;

  return {
    ...request,
    ...(trustedCommit && { target: { ...request.target, trustedCommit } }),
    ...(sharedDismissals && { sharedDismissals }),
    ...(policyError && { policyError }),
  };
}

/** Adds what has been said on the pull request, if one is reviewed: text, findings and dismissals. */
export async function withDiscussion(
  rules: TeamRules,
  request: ReviewRequest,
): Promise<ReviewRequest> {
  const { cwd, target, job, memory, sharedDismissals = [] } = request;
  const { change } = target;
  const own =
    change?.kind === "base" && change.pullRequest
      ? { ...change, pullRequest: change.pullRequest }
      : undefined;
  const url =
    job.kind === "merge" ? memory !== false && job.target.pullRequest?.url : own?.pullRequest.url;
  if (!url || rules.error) return request;

  const { readDiscussion } = await import("#server/forge/discussion.ts");
  const authorMayDismiss = rules.policy?.authorMayDismiss ?? false;
  const { text, dismissals, open, warnings } = await readDiscussion(url, {
    cwd,
    env: process.env,
    authorMayDismiss,
    withMemory: memory !== false,
  });

  return {
    ...request,
    ...(own && {
      target: {
        ...target,
        change: { ...own, pullRequest: { ...own.pullRequest, discussion: text || undefined } },
      },
    }),
    ...(dismissals.length > 0 && { sharedDismissals: [...sharedDismissals, ...dismissals] }),
    postedFindings: open.entries.length > 0 ? open.entries : undefined,
    postedFindingsPartial: open.isPartial || undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

export function readNamedDismissals({ dismissals }: TeamOptions): TeamRules {
  if (dismissals === undefined) return {};

  const path = resolveUserPath(dismissals);
  return { dismissals: parseDismissals(path, readDismissalsText(path, "--dismissals")) };
}

const BYPASSES: Record<string, string> = {
  [POLICY_FILE]: "--no-policy",
  [DISMISSALS_FILE]: "--no-memory",
};

function parseCommitted<Parsed>(
  name: string,
  { commit, texts }: TrustedFiles,
  parse: (file: string, text: string) => Parsed,
): Parsed | undefined {
  const text = texts.get(name);

  try {
    return text === undefined ? undefined : parse(`${name} at ${shortId(commit)}`, text);
  } catch (error) {
    if (!isUserError(error)) throw error;

    const fix = `Commit a correction to the base revision. ${BYPASSES[name]} reviews without it.`;
    throw new UserError(error.data.reason, fix);
  }
}
