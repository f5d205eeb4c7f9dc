// Decides what an evaluation has left to do, and what that is likely to cost.

import { typicalCost } from "#server/config/panel-proposal.ts";
import type { History } from "#server/history/history.ts";
import { nameOf } from "#server/pi/model-names.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import type { ResolvedModel } from "#server/pipeline/reviewer/fallback.ts";
import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import type { ReviewOptions } from "#server/request/options.ts";
import type { Case, CaseResult, Evaluation } from "#server/schema/evaluation.ts";
import { UserError } from "#server/user-error.ts";
import { type CandidateName, type PlannedCandidate, planCandidates } from "./candidates.ts";
import { readCases, withoutExcluded } from "./cases.ts";
import { chooseJudge } from "./judge.ts";
import { awaitsJudge, resultFinder } from "./score.ts";
import { sum } from "./statistics.ts";
import { identify } from "./stored.ts";

export interface EvaluationInput {
  /** The absolute path of the cases file. */
  path: string;
  cwd: string;
  candidates: CandidateName[];
  options: ReviewOptions;
  /** A model's name; false for none. */
  judge?: string | false;
  /** Only every `of`th case, counted from 1. */
  shard?: { index: number; of: number };
}

/** One review and its judgement, or with `reviewed` only the judgement. */
export interface Task {
  one: Case;
  candidate: PlannedCandidate;
  reviewed?: CaseResult;
}

export interface EvaluationPlan {
  /** With no results. */
  evaluation: Evaluation;
  repository: Repository;
  candidates: PlannedCandidate[];
  judge?: ResolvedModel;
  /** In the order of the cases. */
  tasks: Task[];
  /** How many reviews are stored, and will not be run again. */
  done: number;
  estimatedCostUsd: number;
  /** What earlier runs have stored. */
  stored: CaseResult[];
}

const JUDGE_TOKENS = { input: 5000, output: 1000 };

export async function planEvaluation(
  input: EvaluationInput,
  { pi, history, warn }: { pi: PiRuntime; history: History; warn(message: string): void },
): Promise<EvaluationPlan> {
  const { path, cwd, shard = { index: 1, of: 1 } } = input;
  const repository = await findRepository(cwd, process.env, undefined);
  const written = await readCases(path, repository, { needsPlaces: input.judge === false, warn });
  const candidates = await planCandidates(input.candidates, { ...input.options, cwd }, pi);
  const cases = withoutExcluded(written, candidates[0]?.request.target.policyExclude ?? [], warn);
  if (cases.length === 0) {
    throw new UserError(
      `the policy excludes the files of every case in ${path}.`,
      "Mine other paths.",
    );
  }

  // Saving a recommendation changes the usual model, which must not have all judged again.
  const identity = identify(repository.name, path);
  const earlier = await history.evaluation(identity.id);
  const judge =
    input.judge === false ? undefined : await chooseJudge(pi, input.judge ?? earlier?.judge);

  const evaluation: Evaluation = {
    ...identity,
    at: Date.now(),
    judge: judge && nameOf(judge.model),
    cases,
    candidates: candidates.map(({ name, key, kind, models }) => ({ name, key, kind, models })),
    results: [],
  };
  const stored = earlier?.results ?? [];
  const find = resultFinder({ results: stored });

  const all = cases
    .filter((_, index) => index % shard.of === shard.index - 1)
    .flatMap((one) =>
      candidates.map((candidate): Task => {
        const result = find(one, candidate);
        return { one, candidate, reviewed: result?.status === "blocked" ? undefined : result };
      }),
    );
  const tasks = all.filter(
    ({ one, reviewed }) => !reviewed || awaitsJudge(one, reviewed, evaluation.judge),
  );

  const judging = judge ? typicalCost(judge.model, JUDGE_TOKENS) : 0;
  const reviewing = new Map(candidates.map((one) => [one, expectedCost(one, stored)]));
  const costs = tasks.map(
    ({ one, candidate, reviewed }) =>
      (reviewed ? 0 : (reviewing.get(candidate) ?? 0)) + (one.defects.length > 0 ? judging : 0),
  );

  const done = all.filter(({ reviewed }) => reviewed).length;
  return {
    evaluation,
    repository,
    candidates,
    judge,
    tasks,
    done,
    estimatedCostUsd: sum(costs),
    stored,
  };
}

/** The mean of the candidate's reviews so far, or else that of a usual review. */
function expectedCost({ key, typicalCostUsd }: PlannedCandidate, stored: CaseResult[]): number {
  const costs = stored.flatMap(({ candidate, status, costUsd }) =>
    candidate === key && status !== "blocked" ? (costUsd ?? []) : [],
  );
  return costs.length > 0 ? sum(costs) / costs.length : typicalCostUsd;
}
