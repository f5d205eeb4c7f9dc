// Plans each candidate's reviews once, under today's settings and policy.

import { hash } from "node:crypto";
import { typicalCost } from "#server/config/panel-proposal.ts";
import { nameOf } from "#server/pi/model-names.ts";
import { isPriced } from "#server/pi/models.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import { resolveModels } from "#server/pipeline/resolve-models.ts";
import type { ResolvedModel } from "#server/pipeline/reviewer/fallback.ts";
import type { ReviewOptions } from "#server/request/options.ts";
import { planReview } from "#server/request/plan-review.ts";
import { type Candidate, MAX_CANDIDATES } from "#server/schema/evaluation.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import { UserError } from "#server/user-error.ts";

export type CandidateName = Pick<Candidate, "kind" | "name">;

export interface PlannedCandidate extends Candidate {
  /** Lacks a case's directory and change. */
  request: ReviewRequest;
  /** US dollars for one review of a usual size. */
  typicalCostUsd: number;
  /** The models whose cost cannot be counted. */
  unpriced: string[];
}

/** Throws a UserError for a model or a panel that cannot run. */
export async function planCandidates(
  names: CandidateName[],
  options: ReviewOptions,
  pi: PiRuntime,
): Promise<PlannedCandidate[]> {
  const distinct = [...new Map(names.map((one) => [`${one.kind} ${one.name}`, one])).values()];
  if (distinct.length === 0 || distinct.length > MAX_CANDIDATES) {
    throw new UserError(
      `an evaluation takes 1 to ${MAX_CANDIDATES} candidates at a time, and got ${distinct.length}.`,
      "Name each with --model or --panel; `pi-review models` lists the models.",
    );
  }
  if (new Set(distinct.map(({ name }) => name)).size < distinct.length) {
    throw new UserError(
      "a model and a panel have the same name.",
      "Write the model as provider/id.",
    );
  }

  const planned: PlannedCandidate[] = [];
  for (const candidate of distinct) planned.push(await planCandidate(candidate, options, pi));

  const twins = [...Map.groupBy(planned, ({ key }) => key).values()].find(
    ({ length }) => length > 1,
  );
  if (twins) {
    const names = twins.map(({ name }) => JSON.stringify(name)).join(" and ");
    throw new UserError(`${names} are the same candidate.`, "Keep one of them.");
  }
  return planned;
}

async function planCandidate(
  { kind, name }: CandidateName,
  options: ReviewOptions,
  pi: PiRuntime,
): Promise<PlannedCandidate> {
  const who = kind === "model" ? { model: name, reviewers: 1 } : { panel: name };
  const always = { base: "HEAD", memory: false, incremental: false, paths: [], instructions: "" };
  const {
    options: _input,
    policyError,
    ...request
  } = await planReview({ ...options, ...who, ...always });
  if (policyError) throw UserError.from(policyError);

  const { reviewers, adjudicator, verifiers = [] } = await resolveModels(pi, request);
  const fullName = ({ model, thinking }: ResolvedModel): string => `${nameOf(model)}:${thinking}`;
  const models = reviewers.map(fullName);

  // A fallback's findings would be credited to the model that failed.
  const seats = request.reviewers.map(({ fallback: _fallback, ...seat }) => seat);
  const { mode, systemPrompt, tools, consensus, verify, failOn, budget, target } = request;
  const roles = seats.map(({ role }) => role);
  const vote = [consensus.threshold, adjudicator && fullName(adjudicator)];
  const verifying = [verifiers.map(fullName), verify?.ownFindings];
  const setup = [models, roles, mode, systemPrompt, tools, vote, verifying, failOn];
  const limits = [budget.timeMs, budget.maxModelRequests, budget.maxCostUsd, target.policyExclude];

  return {
    name,
    kind,
    models,
    key: hash("sha256", JSON.stringify([setup, limits])).slice(0, 16),
    request: {
      ...request,
      reviewers: seats,
      target: { ...target, trustedCommit: undefined },
      budget: { ...budget, costConfirmed: true },
    },
    typicalCostUsd: reviewers.reduce((sum, { model }) => sum + typicalCost(model), 0),
    unpriced: reviewers.flatMap(({ model }) =>
      isPriced(model) || model.isSubscription ? [] : nameOf(model),
    ),
  };
}
