// Puts a question about a stored finding to a fresh, read-only session.

import { planBudget } from "#server/config/budget.ts";
import { parseModelSpec } from "#server/config/model-spec.ts";
import { readSettings } from "#server/config/settings.ts";
import type { HistoryReader } from "#server/history/history.ts";
import { addManifest } from "#server/pi/manifest.ts";
import { chooseModel, supportedThinking } from "#server/pi/models.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import type { Tool } from "#server/pi/tool.ts";
import { FailedModels, type ResolvedModel } from "#server/pipeline/reviewer/fallback.ts";
import { listChange } from "#server/pipeline/reviewer/listing.ts";
import { repairFor } from "#server/pipeline/reviewer/repair.ts";
import { requestToolCall } from "#server/pipeline/reviewer/request-tool-call.ts";
import { Spending } from "#server/pipeline/reviewer/spending.ts";
import { createReadOnlyTools } from "#server/pipeline/reviewer/tools/index.ts";
import { freezeTarget } from "#server/pipeline/target/freeze.ts";
import { describeClaim } from "#server/pipeline/verify/verifier.ts";
import { type Listed, toFinding } from "#server/report/findings.ts";
import { clip, withFullStop } from "#server/report/wording.ts";
import { checkoutAt, rootOf } from "#server/request/checkout.ts";
import type { Answer } from "#server/schema/answer.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { GitChange } from "#server/schema/request.ts";
import { type SubmittedVerdict, verdictSchema } from "#server/schema/submission.ts";
import { redact } from "#server/secrets/redaction.ts";
import { UserError } from "#server/user-error.ts";
import systemPrompt from "./ask.md";

export interface Question {
  review: StoredReview;
  finding: Listed;
  /** With its secrets masked. */
  words: string;
  /** Without one, the model that reported the finding. */
  model?: string;
}

export interface Setting {
  pi: PiRuntime;
  history: HistoryReader;
  cwd: string;
  /** A private, empty directory. */
  scratch: string;
  signal: AbortSignal;
}

const LONGEST = { reviewedText: 24_000, answer: 20_000 };

const answerSchema = verdictSchema.extend({
  reason: verdictSchema.shape.reason.describe("Your answer to the developer."),
});

/** Throws a UserError if no answer came. */
export async function askAbout(question: Question, setting: Setting): Promise<Answer> {
  const { review, finding, words } = question;
  const { pi, cwd, signal } = setting;
  const resolved = await chooseAnswerer(question, pi);
  const { tools, note } = await openTools(review, setting);

  let prose = "";
  let submitted: SubmittedVerdict | undefined;
  const answer: Tool<SubmittedVerdict> = {
    name: "submit_verdict",
    description: "Delivers your answer and your verdict on the claim. Call it once.",
    parameters: answerSchema,
    repair: repairFor(answerSchema),
    async run(input): Promise<string> {
      submitted ??= input;
      return "Accepted.";
    },
  };

  const text = [note, await describeQuestion(question, setting)].join("\n\n");
  const onText = (piece: string): void => {
    prose += piece;
  };
  const budget = planBudget({});
  const spending = new Spending({ budget }, () => {});
  const { model, usage, failure } = await requestToolCall(
    resolved,
    { role: "model", systemPrompt, text, tools, answer, onText },
    { pi, cwd, budget, signal, spending, failedModels: new FailedModels() },
  );

  const said = failure?.status === "blocked" ? "" : (submitted?.reason ?? prose).trim();
  if (!said) {
    const reason = withFullStop(failure?.reason ?? "the model gave no answer");
    throw new UserError(reason, "Ask again, or choose another model with --model.", "unreadable");
  }

  const verdict = failure ? undefined : submitted?.verdict;
  const kept = clip(redact(said), LONGEST.answer);
  return {
    findingId: finding.id,
    at: Date.now(),
    question: words,
    text: kept,
    verdict,
    model,
    usage,
  };
}

/** An imported review could name any provider, so the user's own default answers for it. */
async function chooseAnswerer(question: Question, pi: PiRuntime): Promise<ResolvedModel> {
  const { review, finding } = question;
  const { request, record, imported } = review;
  const isOwn = !imported && !request.demo && request.job.kind !== "merge";

  const finders = "supportingReviewerIds" in finding ? finding.supportingReviewerIds : [];
  const reviewers = isOwn ? (record?.reviewers ?? []) : [];
  const finder = reviewers.find(({ reviewerId }) => finders.includes(reviewerId)) ?? reviewers[0];
  if (isOwn && request.modelManifest) await addManifest(pi, request.modelManifest);

  const named = parseModelSpec(question.model ?? finder?.model ?? readSettings(process.env).model);
  const { model, thinking = named.thinking ?? "medium" } = await chooseModel(pi, named.model);
  return { model, thinking: supportedThinking(model, thinking) };
}

/** The tools show the reviewed branch as it is now, or else the commit that was reviewed. */
async function openTools(
  review: StoredReview,
  { cwd, scratch, signal }: Setting,
): Promise<{ tools: Tool[]; note: string }> {
  const { target, request, imported } = review;
  const here = await checkoutAt(await rootOf(review, cwd));
  const isSamePlace = imported
    ? here.repository !== undefined && here.repository.name === target.repository?.name
    : (here.repository?.id ?? here.root) === (target.repository?.id ?? target.root);
  if (!isSamePlace || request.demo)
    return { tools: [], note: "The reviewed files are not at hand." };

  const isElsewhere = target.pullRequest || here.repository?.branch !== target.repository?.branch;
  const rev = isElsewhere ? target.headCommit : undefined;
  const change: GitChange | undefined = rev ? { kind: "commit", rev } : undefined;
  const { workspace } = await freezeTarget(
    { change, paths: [], instructions: "" },
    { cwd: here.root, scratch, env: process.env, signal },
  );

  return {
    tools: createReadOnlyTools(workspace, request.tools),
    note: `The tools show ${change ? "the commit at which the review was made" : "the files as they are now"}.`,
  };
}

async function describeQuestion(
  { review, finding, words }: Question,
  { history }: Setting,
): Promise<string> {
  const { changes = [], documents = [], piped } = (await history.material(review.id)) ?? {};
  const change = changes.find(({ path }) => path === finding.path);
  const document = documents.find(({ path }) => path === finding.path);
  const reviewed = change ? listChange(change) : (document?.text ?? piped);

  const earlier = (await history.answers(review.id))
    .filter(({ findingId }) => findingId === finding.id)
    .map(({ question, text }) => ({ question, answer: text }));

  return [
    reviewed && `# What was reviewed\n\n${JSON.stringify(clip(reviewed, LONGEST.reviewedText))}`,
    describeClaim({ finding: toFinding(finding), isOld: false }),
    earlier.length > 0 && `# Earlier questions\n\n${JSON.stringify(earlier)}`,
    `# The developer's words\n\n${words}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
