// Asks a model which findings are a case's known defects. It is never told whose findings they are.

import * as z from "zod";
import { planBudget } from "#server/config/budget.ts";
import { parseModelSpec } from "#server/config/model-spec.ts";
import { readSettings } from "#server/config/settings.ts";
import { chooseModel, supportedThinking } from "#server/pi/models.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import type { Tool } from "#server/pi/tool.ts";
import { FailedModels, type ResolvedModel } from "#server/pipeline/reviewer/fallback.ts";
import { repairFor } from "#server/pipeline/reviewer/repair.ts";
import { requestToolCall } from "#server/pipeline/reviewer/request-tool-call.ts";
import { Spending } from "#server/pipeline/reviewer/spending.ts";
import type { Git } from "#server/pipeline/target/git/git.ts";
import { maskExcerpt } from "#server/pipeline/target/masking.ts";
import { clip, formatPlace } from "#server/report/wording.ts";
import type { Defect, Match } from "#server/schema/evaluation.ts";
import type { Finding } from "#server/schema/finding.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import systemPrompt from "./judge.md";
import { keyOfDefect, placesOfDefect } from "./score.ts";

export interface JudgeContext {
  pi: PiRuntime;
  judge: ResolvedModel;
  /** A shadow of the user's repository, which shows no credential file in a diff. */
  git: Git;
  cwd: string;
  signal: AbortSignal;
}

export interface Judgement {
  costUsd: number;
  /** By the defect's key. Empty if the judge failed. */
  matches: Record<string, Match>;
  failure?: string;
}

const LONGEST = { field: 3000, diff: 8000 };

const matchesSchema = z.object({
  matches: z.array(
    z.object({
      defect: z.int().describe("The defect's number."),
      findingId: z.string().nullish().describe("The finding that is this defect, or null."),
      reason: z.string(),
    }),
  ),
});

/** Without a name, the user's usual model. */
export async function chooseJudge(pi: PiRuntime, name: string | undefined): Promise<ResolvedModel> {
  const named = parseModelSpec(name ?? readSettings(process.env).model);
  const { model, thinking = named.thinking ?? "medium" } = await chooseModel(pi, named.model);
  return { model, thinking: supportedThinking(model, thinking) };
}

export async function judgeFindings(
  defects: Defect[],
  findings: Finding[],
  { pi, judge, git, cwd, signal }: JudgeContext,
): Promise<Judgement> {
  const matches: Record<string, Match> = {};
  const answer = createMatchesTool(defects, findings, matches);
  const described = await Promise.all(defects.map((one, at) => describeDefect(one, at + 1, git)));
  const text = [
    `The known defects, one a line:\n\n${described.join("\n")}`,
    `The findings, one a line:\n\n${findings.map(describeFinding).join("\n")}`,
  ].join("\n\n");

  const budget = planBudget({});
  const spending = new Spending({ budget }, () => {});
  const { usage, failure } = await requestToolCall(
    judge,
    { role: "judge", systemPrompt, text, answer },
    { pi, cwd, budget, signal, spending, failedModels: new FailedModels() },
  );

  return {
    costUsd: usage?.costTotal ?? 0,
    matches: failure ? {} : matches,
    failure: failure?.reason,
  };
}

function createMatchesTool(
  defects: Defect[],
  findings: Finding[],
  matches: Record<string, Match>,
): Tool<z.infer<typeof matchesSchema>> {
  return {
    name: "submit_matches",
    description: "Delivers, for each known defect, the finding that describes it. Call it once.",
    parameters: matchesSchema,
    repair: repairFor(matchesSchema),
    async run(input): Promise<string> {
      const entries = defects.map((defect, index): [string, Match] => {
        const given = input.matches.find((match) => match.defect === index + 1);
        if (!given) throw new Error(`matches has no entry for defect ${index + 1}`);

        const findingId = given.findingId?.toUpperCase() || null;
        if (findingId && !findings.some(({ id }) => id === findingId)) {
          throw new Error(`findingId names an unknown finding: ${findingId}`);
        }
        return [keyOfDefect(defect), { findingId, reason: clip(given.reason, LONGEST.field) }];
      });

      Object.assign(matches, Object.fromEntries(entries));
      return "Accepted.";
    },
  };
}

async function describeDefect(defect: Defect, number: number, git: Git): Promise<string> {
  const brief = (text: string | undefined): string | undefined =>
    text && clip(maskSecrets(text), LONGEST.field);

  return JSON.stringify({
    defect: number,
    description: brief(defect.description),
    places: placesOfDefect(defect).map((place) => ({ ...place, code: brief(place.code) })),
    diffOfFix: await readFix(defect, git),
  });
}

/** Undefined if the repository lacks that commit. */
async function readFix({ fix = "" }: Defect, git: Git): Promise<string | undefined> {
  if (!/^[\da-f]{7,64}$/i.test(fix)) return undefined;

  const { stdout } = await git.attempt(["diff-tree", "-p", "-M", `${fix}^`, fix, "--"]);
  return clip(maskExcerpt(stdout.toString()), LONGEST.diff) || undefined;
}

function describeFinding(finding: Finding): string {
  const { id, summary, evidence, impact, recommendation, quote, alsoAt = [] } = finding;
  const texts = Object.entries({ summary, quote, evidence, impact, recommendation });

  return JSON.stringify({
    id,
    places: [finding, ...alsoAt].flatMap((place) => formatPlace(place) ?? []),
    ...Object.fromEntries(texts.map(([name, text]) => [name, text && clip(text, LONGEST.field)])),
  });
}
