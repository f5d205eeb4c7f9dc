// A bare `pi-review` on a terminal.

import { renderPlan } from "#cli/output/estimate.ts";
import { confirm } from "#cli/output/prompts.ts";
import { printOut } from "#cli/output/streams.ts";
import { findDefaultBase } from "#server/pipeline/target/git/default-base.ts";
import { repositoryAt } from "#server/request/checkout.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import { estimate } from "./follow.ts";
import { PipedInput } from "./piped-input.ts";
import { asEstimate, planCommand } from "./plan.ts";
import { runCommand } from "./run.ts";

/** Shows the plan for this branch's changes, and asks. Undefined if there is nothing to review. */
export async function offerReview(): Promise<number | undefined> {
  const repository = await repositoryAt(process.cwd());
  if (!repository) return undefined;

  const flags = (await findDefaultBase(repository)) ? { branch: true } : { uncommitted: true };
  const plan = await planCommand({ flags, targetWords: [] });
  const { request } = plan;

  // An empty change is then reported before any missing credentials.
  const trial = asEstimate({ ...request, target: { ...request.target, allowEmpty: true } });
  const caller = { input: new PipedInput("none"), signal: new AbortController().signal };
  const result = await estimate(trial, caller).catch((error: unknown) => {
    if (!isUserError(error) || error.data.code !== "empty") throw error;
  });
  if (!result) return undefined;

  printOut(`${renderPlan(result)}\n`);
  const isFree = result.target.incremental?.unchanged;
  if (!isFree && !(await confirm("Review this?"))) {
    throw new UserError("nothing was reviewed.", "`pi-review --help` lists the other targets.");
  }

  const budget = { ...request.budget, costConfirmed: true as const };
  return runCommand({ ...plan, request: { ...request, budget } });
}
