// The commands that work on a stored evaluation, and call no model.

import { type Command, InvalidArgumentError } from "commander";
import { parse, positiveInteger, syntaxError } from "#cli/commands/arguments/parser.ts";
import { renderEvaluation } from "#cli/output/evaluation.ts";
import { plainLine } from "#cli/output/plain-text.ts";
import { printOut } from "#cli/output/streams.ts";
import { dataDirectory } from "#server/config/paths.ts";
import { changeSetting, findSettingsFile, saveReviewers } from "#server/config/settings.ts";
import { buildReport } from "#server/eval/report.ts";
import { findEvaluation, overrule } from "#server/eval/stored.ts";
import { lazyHistory, openExistingHistory } from "#server/history/access.ts";
import { findRepository } from "#server/pipeline/target/git/repository.ts";
import { describeRecommendation, isAllJudged, nameOfChoice } from "#server/report/evaluation.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { shortId } from "#server/report/wording.ts";
import type { Evaluation } from "#server/schema/evaluation.ts";
import type { EvaluationReport } from "#server/schema/evaluation-report.ts";
import { UserError } from "#server/user-error.ts";

export interface ReportFlags {
  budget?: number;
  cases?: true;
  json?: true;
}

const SAVED_PANEL = "evaluated";
const EVALUATION = "Its id, or its cases file";

export async function report(parser: Command, words: string[]): Promise<number> {
  const flags = parse<ReportFlags>(
    addReportFlags(parser.argument("[evaluation]", EVALUATION)),
    words,
  );
  if (!flags) return 0;

  printReport(buildReport(await namedIn(parser), flags.budget), flags);
  return 0;
}

export async function overruleMatch(parser: Command, words: string[]): Promise<number> {
  parser
    .argument("<review>", "Its id, from `eval report --cases`")
    .argument("[finding]", 'Such as F2, or "none"')
    .option("--defect <n>", "Which of the case's defects, if it has several", positiveInteger)
    .option("--undo", "Go by the judge or the place again");
  const flags = parse<{ defect?: number; undo?: true }>(parser, words);
  if (!flags) return 0;

  const [reviewId = "", finding] = parser.args;
  if (Boolean(finding) === Boolean(flags.undo)) {
    throw syntaxError(parser, 'give one of a finding, "none" and --undo');
  }

  const findingId = finding?.toLowerCase() === "none" ? null : finding;
  const history = await lazyHistory(dataDirectory())();
  const id = await overrule(history, { reviewId, defect: flags.defect, findingId });

  printOut(
    `${flags.undo ? "Undone" : "Overruled"}. See \`pi-review eval report ${shortId(id)}\`.\n`,
  );
  return 0;
}

export async function save(parser: Command, words: string[]): Promise<number> {
  const flags = parse<ReportFlags>(addBudget(parser.argument("[evaluation]", EVALUATION)), words);
  if (!flags) return 0;

  const report = buildReport(await namedIn(parser, { isOwnOnly: true }), flags.budget);
  const { recommended: choice, candidates } = report;
  if (!choice) {
    const reason = describeRecommendation(report).replace(
      "Nothing to recommend",
      "nothing to save",
    );
    throw new UserError(
      reason,
      isAllJudged(candidates)
        ? "Raise --budget, or evaluate other models."
        : "Run the evaluation again.",
    );
  }

  if ("kind" in choice && choice.kind === "panel") changeSetting(process.env, "panel", choice.name);
  else {
    const members = "members" in choice ? choice.members : [choice.name];
    const [first = "", ...others] = candidates.flatMap(({ name, models }) =>
      members.includes(name) ? models : [],
    );
    const consensus = "consensus" in choice ? choice.consensus : undefined;
    saveReviewers(process.env, [first, ...others], { name: SAVED_PANEL, consensus });
  }

  const as = "members" in choice ? `, as the panel "${SAVED_PANEL}"` : "";
  printOut(
    `${plainLine(`${nameOfChoice(choice)} now reviews by default${as}. See ${findSettingsFile(process.env)}.`)}\n`,
  );
  return 0;
}

export async function remove(parser: Command, words: string[]): Promise<number> {
  if (!parse(parser.argument("<evaluation>", EVALUATION), words)) return 0;

  const { id, repository, file } = await namedIn(parser, { isOwnOnly: true });
  await (await lazyHistory(dataDirectory())()).removeEvaluation(id);

  printOut(`${plainLine(`Deleted the results of ${file} in ${repository}.`)}\n`);
  return 0;
}

export function addReportFlags(parser: Command): Command {
  return addBudget(parser)
    .option("--cases", "List each case's outcomes and reviews too")
    .option("--json", "Print the report as an object");
}

export function printReport(
  report: EvaluationReport,
  { json, cases }: ReportFlags,
  { isPartial = false } = {},
): void {
  printOut(json ? jsonLine(report) : renderEvaluation(report, { withCases: cases, isPartial }));
}

function addBudget(parser: Command): Command {
  return parser.option(
    "--budget <usd>",
    "Recommend the best that costs at most this for a review",
    (word) => {
      const amount = Number(word.replace(/^\$/, "") || Number.NaN);
      if (Number.isFinite(amount) && amount >= 0) return amount;
      throw new InvalidArgumentError("Give US dollars, such as 0.50.");
    },
  );
}

async function namedIn({ args: [name] }: Command, { isOwnOnly = false } = {}): Promise<Evaluation> {
  const here = await findRepository(process.cwd(), process.env, undefined).catch(() => undefined);
  return findEvaluation(await openExistingHistory(dataDirectory()), {
    name,
    repository: here?.name,
    isOwnOnly,
  });
}
