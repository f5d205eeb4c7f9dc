// Runs an evaluation's tasks. Each result is stored as soon as it exists, so a later run resumes.

import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { nameOf } from "#server/pi/model-names.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import { createShadow } from "#server/pipeline/target/git/shadow.ts";
import type { CaseResult } from "#server/schema/evaluation.ts";
import { isUserError } from "#server/user-error.ts";
import type { CostLimit } from "./cost-limit.ts";
import { type JudgeContext, judgeFindings } from "./judge.ts";
import { createPastRepository } from "./past-repository.ts";
import type { EvaluationPlan, Task } from "./plan.ts";
import { failure, type Reviewed, type ReviewSetting, reviewCase } from "./review-case.ts";
import { awaitsJudge, changeOf } from "./score.ts";

export interface RunSetting extends ReviewSetting {
  pi: PiRuntime;
  /** A private, empty directory. */
  scratch: string;
  /** How many tasks run at once. */
  jobs: number;
  onResult(task: Task, result: CaseResult): void;
}

/** The tasks that are left, and how many of them because the judge failed. */
export interface Left {
  reviews: number;
  judgeFailures: number;
}

/** The kind of a task that has only to be judged. That of any other is its candidate's key. */
const JUDGEMENT = "judgement";

export async function runEvaluation(plan: EvaluationPlan, given: RunSetting): Promise<Left> {
  const { history, limit, jobs, pi, scratch } = given;
  await history.addEvaluation(plan.evaluation);

  // If one task cannot store its result, the others must not go on spending.
  const failed = new AbortController();
  const signal = AbortSignal.any([given.signal, failed.signal]);
  const setting = { ...given, signal };

  const { git } = await createShadow(plan.repository, { scratch, env: process.env });
  const judging = plan.judge && { pi, judge: plan.judge, git, cwd: scratch, signal };

  const running = new Set<Promise<void>>();
  const errors: unknown[] = [];
  const left = { reviews: plan.tasks.length, judgeFailures: 0 };
  for (const result of plan.stored) noteCost(result, limit);

  for (const task of plan.tasks) {
    const kind = task.reviewed ? JUDGEMENT : task.candidate.key;
    const hasRoom = (): boolean => limit.hasRoomFor(kind);
    while (running.size >= jobs || (running.size > 0 && !hasRoom())) await Promise.race(running);
    if (signal.aborted || !hasRoom()) break;

    const end = limit.start(kind);
    const work = runTask(task, plan, setting, judging)
      .then((ending) => {
        if (ending === "done") left.reviews -= 1;
        if (ending === "judge_failed") left.judgeFailures += 1;
      })
      .catch((error: unknown) => {
        errors.push(error);
        failed.abort("cancelled: the evaluation failed");
      })
      .finally(() => {
        end();
        running.delete(work);
      });
    running.add(work);
  }

  await Promise.all(running);
  if (errors.length > 0) throw errors[0];
  return left;
}

/** A candidate's task costs its review and its judgement. */
function noteCost({ candidate, status, costUsd = 0, judged }: CaseResult, limit: CostLimit): void {
  if (status !== "blocked") limit.expect(candidate, costUsd + (judged?.costUsd ?? 0));
  if (judged) limit.expect(JUDGEMENT, judged.costUsd);
}

async function runTask(
  task: Task,
  plan: EvaluationPlan,
  setting: RunSetting,
  judging: JudgeContext | undefined,
): Promise<"done" | "cancelled" | "judge_failed"> {
  const { one, candidate } = task;
  const { history, limit, signal, warn } = setting;
  const store = async (result: Reviewed): Promise<CaseResult> => {
    const stored = { ...result, change: changeOf(one), candidate: candidate.key, at: Date.now() };
    await history.addCaseResult(plan.evaluation.id, stored);
    return stored;
  };

  let result = task.reviewed;
  if (!result) {
    const reviewed = await reviewInThePast(task, plan, setting);
    if (!reviewed) return "cancelled";
    result = await store(reviewed);
  }

  if (judging && awaitsJudge(one, result, plan.evaluation.judge)) {
    if (signal.aborted || limit.isReached) return "cancelled";

    const { costUsd, matches, failure } = await judgeFindings(
      one.defects,
      result.findings,
      judging,
    );
    limit.record(task, costUsd);
    if (signal.aborted && failure) return "cancelled";

    if (failure) warn(`${one.id}: ${failure}`);
    else
      result = await store({
        ...result,
        judged: { model: nameOf(judging.judge.model), costUsd, matches },
      });
  }

  noteCost(result, limit);
  setting.onResult(task, result);
  return awaitsJudge(one, result, plan.evaluation.judge) ? "judge_failed" : "done";
}

async function reviewInThePast(
  { one, candidate: { request } }: Task,
  { repository, evaluation }: EvaluationPlan,
  setting: RunSetting,
): Promise<Reviewed | undefined> {
  const { signal } = setting;
  const scratch = await mkdtemp(join(setting.scratch, "case-"));

  try {
    const { root, change } = await createPastRepository(one, repository, {
      scratch,
      env: process.env,
      signal,
    });
    const target = { ...request.target, change };
    return await reviewCase({ ...request, cwd: root, target, evaluation: evaluation.id }, setting);
  } catch (error) {
    if (signal.aborted) return undefined;
    if (!isUserError(error)) throw error;

    const cause = repository.partial ? "this partial clone may lack its files" : error.message;
    return failure(`cannot copy the commit: ${cause}`);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
