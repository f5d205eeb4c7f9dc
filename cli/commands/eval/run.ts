import { type Command, InvalidArgumentError } from "commander";
import { parse, positiveInteger, text } from "#cli/commands/arguments/parser.ts";
import { addOptions } from "#cli/commands/arguments/review-flags.ts";
import { cancellationSignal } from "#cli/commands/review/follow.ts";
import { EXIT } from "#cli/exit-codes.ts";
import { confirm } from "#cli/output/prompts.ts";
import { printOut, say, warn } from "#cli/output/streams.ts";
import { parseDollars } from "#server/config/budget.ts";
import { dataDirectory, resolveUserPath } from "#server/config/paths.ts";
import type { CandidateName } from "#server/eval/candidates.ts";
import { CostLimit } from "#server/eval/cost-limit.ts";
import { type EvaluationPlan, planEvaluation } from "#server/eval/plan.ts";
import { buildReport } from "#server/eval/report.ts";
import { type Left, type RunSetting, runEvaluation } from "#server/eval/run.ts";
import { scoreResult } from "#server/eval/score.ts";
import { lazyHistory } from "#server/history/access.ts";
import { openRuntime } from "#server/pi/runtime.ts";
import { dollars, OUTCOME_WORDS } from "#server/report/evaluation.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { countOf } from "#server/report/wording.ts";
import { keysIn, type Options, pickOptions } from "#server/request/options.ts";
import { createScratch, removeScratch } from "#server/runtime/scratch.ts";
import { UserError } from "#server/user-error.ts";
import { addReportFlags, printReport, type ReportFlags } from "./stored.ts";

interface Flags extends Options, ReportFlags {
  judge?: string | false;
  shard?: { index: number; of: number };
  jobs: number;
  yes?: true;
}

const JOBS = 4;

export async function run(parser: Command, words: string[]): Promise<number> {
  const candidates: CandidateName[] = [];
  const flags = parse<Flags>(addFlags(parser, candidates), words);
  if (!flags) return 0;

  const maxCostUsd = flags.maxCost === undefined ? undefined : parseDollars(flags.maxCost);
  const history = await lazyHistory(dataDirectory())();

  // The user's Pi extensions run in this process, and what they print is no part of the report.
  globalThis.console = new console.Console(process.stderr);
  const warnOnce = once(warn);
  const pi = await openRuntime(warnOnce);

  const input = { ...flags, candidates, options: pickOptions(flags, keysIn("eval")) };
  const path = resolveUserPath(parser.args[0] ?? "");
  const plan = await planEvaluation({ ...input, path, cwd: process.cwd() }, { pi, history, warn });

  if (flags.dryRun) return printEstimate(plan, flags);
  if (plan.tasks.length > 0) await confirmCost(plan, maxCostUsd, flags);

  const limit = new CostLimit(maxCostUsd);
  const signal = cancellationSignal();
  const scratch = createScratch();
  const setting = { pi, history, limit, signal, scratch, jobs: flags.jobs, warn: warnOnce };
  const left = await runEvaluation(plan, { ...setting, onResult: progressOf(plan, limit) }).finally(
    () => removeScratch(scratch),
  );

  const stored = await history.evaluation(plan.evaluation.id);
  const report = buildReport({ ...plan.evaluation, results: stored?.results ?? [] }, flags.budget);
  printReport(report, flags, { isPartial: stored?.candidates.length !== report.candidates.length });

  if (left.reviews > 0) say(describeLeft(left, { plan, limit, isInterrupted: signal.aborted }));
  const hasScores = plan.tasks.length === 0 || report.candidates.some(({ reviews }) => reviews > 0);
  return left.reviews === 0 && hasScores ? 0 : EXIT.blocked;
}

function describeLeft(
  { reviews, judgeFailures }: Left,
  {
    plan,
    limit,
    isInterrupted,
  }: { plan: EvaluationPlan; limit: CostLimit; isInterrupted: boolean },
): string {
  const state = `with ${dollars(limit.spentUsd)} spent and ${countOf(reviews, "review")} left`;
  if (isInterrupted) return `interrupted, ${state}. Run the command again to go on.`;
  if (judgeFailures === reviews) {
    return `the judge failed, ${state} to judge. Run the command again, or choose another --judge.`;
  }

  return reviews === plan.tasks.length
    ? `stopped at --max-cost, ${state}. It is too low for one review: raise it.`
    : `stopped at --max-cost, ${state}. Run the command again to go on.`;
}

function addFlags(parser: Command, candidates: CandidateName[]): Command {
  const add =
    (kind: CandidateName["kind"]) =>
    (name: string): void => {
      candidates.push({ kind, name: text(name) });
    };

  parser
    .argument("<cases>", "What `pi-review eval mine` printed, or cases of your own")
    .option(
      "--model <provider/id[:thinking]>",
      "A candidate that reviews alone; repeatable",
      add("model"),
    )
    .option("--panel <name>", "A named panel as a candidate; repeatable", add("panel"))
    .option("--judge <model>", "Decides whether a finding is the defect (your usual model)", text)
    .option("--no-judge", "Match findings to defects by place alone")
    .option("--max-cost <usd>", "US dollars that this command may spend in all", text)
    .option("--shard <i/n>", "Review only every nth case, from the ith", readShard)
    .option("--jobs <n>", "How many reviews run at once", positiveInteger, JOBS)
    .option("--dry-run", "Show the estimated cost, and call no model")
    .option("-y, --yes", "Do not ask before spending");

  return addOptions(addReportFlags(parser), keysIn("eval"));
}

function readShard(value: string): Flags["shard"] {
  const [, index = 0, of = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(value.trim())?.map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new InvalidArgumentError("Write it as i/n, with i from 1 to n, such as 1/4.");
}

function describePlan({ tasks, done, candidates, estimatedCostUsd }: EvaluationPlan): string {
  const reviews = tasks.filter(({ reviewed }) => !reviewed).length;
  const unpriced = [...new Set(candidates.flatMap((candidate) => candidate.unpriced))];

  return [
    `${countOf(reviews, "review")} to run`,
    tasks.length > reviews && `, and ${tasks.length - reviews} only to judge`,
    done > 0 && ` (${done} already done)`,
    `. Estimated cost: about ${dollars(estimatedCostUsd)}`,
    unpriced.length > 0 &&
      `, and ${unpriced.join(", ")}, which has no price and no limit can count`,
    ".",
  ]
    .filter(Boolean)
    .join("");
}

function printEstimate(plan: EvaluationPlan, { json }: Flags): number {
  const { tasks, done, estimatedCostUsd } = plan;
  const reviews = tasks.filter(({ reviewed }) => !reviewed).length;

  printOut(
    json ? jsonLine({ dryRun: true, reviews, done, estimatedCostUsd }) : `${describePlan(plan)}\n`,
  );
  return 0;
}

async function confirmCost(
  plan: EvaluationPlan,
  maxCostUsd: number | undefined,
  { yes }: Flags,
): Promise<void> {
  say(describePlan(plan) + (maxCostUsd ? ` It stops at ${dollars(maxCostUsd)}.` : ""));
  if (yes || (process.stdin.isTTY && (await confirm("Go on?")))) return;

  throw new UserError(
    "nothing was sent, since the cost was not confirmed.",
    "Pass --yes to go on without being asked.",
  );
}

function progressOf(
  { tasks, evaluation }: EvaluationPlan,
  limit: CostLimit,
): RunSetting["onResult"] {
  let count = 0;

  return ({ one, candidate }, result) => {
    const { outcome } = scoreResult(one, result, evaluation.judge);
    const why = outcome === "failed" ? ` (${result.reason})` : "";
    say(
      `[${++count}/${tasks.length}, ${dollars(limit.spentUsd)}] ${one.id} ${candidate.name}: ${OUTCOME_WORDS[outcome]}${why}`,
    );
  };
}

/** Every review would repeat the same warnings. */
function once(print: (message: string) => void): (message: string) => void {
  const said = new Set<string>();

  return (message) => {
    if (!said.has(message)) print(message);
    said.add(message);
  };
}
