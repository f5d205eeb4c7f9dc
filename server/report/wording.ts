// Formatting that the terminal and the browser share.

import type { Answer } from "#server/schema/answer.ts";
import type { Finding } from "#server/schema/finding.ts";
import type { PanelRecord, ReviewRecord } from "#server/schema/record.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { PullRequest } from "#server/schema/target.ts";
import type { InputEstimate, Usage } from "#server/schema/usage.ts";
import { CLAUDE_CODE, type Status, type Verdict } from "#server/schema/vocabulary.ts";

export const DEMO_NOTICE = "Demo: the model's replies are scripted. No real model reviewed this.";

export const UNCHANGED_NOTICE =
  "this pass is on a target unchanged since a round that had findings, so nothing was fixed";

/** `has_findings` as `HAS FINDINGS`. */
export function shout(word: Status | Verdict): string {
  return word.replace("_", " ").toUpperCase();
}

/** With one decimal below 100: `160`, `12.6K`, `120K`. */
export function formatTokens(count: number, step = 1000): string {
  let value = count;
  let unit = "";
  for (const next of ["K", "M", "B"]) {
    if (value < step - 0.5) break;
    value /= step;
    unit = next;
  }

  return `${value.toFixed(unit && value < 99.95 ? 1 : 0)}${unit}`;
}

const NO_PRICE = "no price";

/** Tokens are never free, so a cost of zero means that their model has no price. */
export function formatCost(dollars: number | undefined): string {
  if (!dollars) return NO_PRICE;
  return dollars < 0.00005 ? "<$0.0001" : `$${Number(dollars.toFixed(4))}`;
}

export function formatUsageCost({
  costTotal,
  partlyPriced,
  subscription,
}: Pick<Usage, "costTotal" | "partlyPriced" | "subscription">): string {
  const parts = [
    costTotal && formatCost(costTotal),
    subscription && "subscription",
    partlyPriced && NO_PRICE,
  ];
  return parts.filter(Boolean).join(" + ") || NO_PRICE;
}

/** Where only the models are known: Claude Code has no cost only under a subscription. */
export function formatCostOf(models: string[], costTotal: number | undefined): string {
  const isSubscription = !costTotal && models.some((model) => model.startsWith(`${CLAUDE_CODE}/`));
  return formatUsageCost({ costTotal, subscription: isSubscription || undefined });
}

/** Such as `about 12.3K tokens, $0.03`. */
export function formatEstimate(estimate: InputEstimate): string {
  const { tokens, unpricedTokens, subscriptionTokens = 0, costUsd } = estimate;
  const costTotal = costUsd >= 0.1 ? Number(costUsd.toFixed(2)) : costUsd;
  const cost = formatUsageCost({
    costTotal,
    partlyPriced: unpricedTokens > subscriptionTokens || undefined,
    subscription: subscriptionTokens > 0 || undefined,
  });

  return `about ${formatTokens(tokens)} tokens, ${cost}`;
}

/** `850ms`, `2.3s`, `1m 5s`, `2m`. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)}ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)}s`;

  const seconds = Math.round(milliseconds / 1000);
  const minutes = `${Math.floor(seconds / 60)}m`;
  return seconds % 60 === 0 ? minutes : `${minutes} ${seconds % 60}s`;
}

/** `src/pay.ts:42` or `src/pay.ts:42-58`; undefined for a finding with no path. */
export function formatPlace({
  path,
  location,
}: Pick<Finding, "path" | "location">): string | undefined {
  return path && location ? `${path}:${formatLines(location)}` : path;
}

export function formatLines({ startLine, endLine }: NonNullable<Finding["location"]>): string {
  return endLine && endLine !== startLine ? `${startLine}-${endLine}` : `${startLine}`;
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** A role reads `Label: what to look for`. This is the label. */
export function roleLabel(role: string): string {
  return role.split(/[:\n]/, 1)[0]?.trim() ?? "";
}

export function forgeOf({ url = "" }: { url?: string }): "GitHub" | "GitLab" {
  return url.includes("/-/merge_requests/") ? "GitLab" : "GitHub";
}

/** `pull request #12`, or `merge request !12`. */
export function describePullRequest(pullRequest: PullRequest): string {
  return `${forgeOf(pullRequest) === "GitLab" ? "merge request !" : "pull request #"}${pullRequest.number}`;
}

/** `acme/shop#12`, or `acme/shop!12` on GitLab. */
export function nameOfPullRequest(
  pullRequest: Pick<PullRequest, "repository" | "number"> & { url?: string },
): string {
  const { repository, number } = pullRequest;
  return `${repository}${forgeOf(pullRequest) === "GitLab" ? "!" : "#"}${number}`;
}

/** Enough of a review's id to type. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** Such as `HAS FINDINGS: the reviewer reported 1 actionable finding.` */
export function describeGate({ status, reason }: Pick<ReviewRecord, "status" | "reason">): string {
  return `${shout(status)}: ${withFullStop(reason)}`;
}

export function isPanelRecord(record: ReviewRecord): record is PanelRecord {
  return "strategy" in record;
}

/** Whether a request only asks something on a saved session, and names nothing to review. */
export function isQuestion({ session, target }: ReviewRequest): boolean {
  return session?.kind === "continue" && !target.change && target.paths.length === 0;
}

/** Cuts by code points, and marks the cut with `…`. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;

  const points = Array.from(text.slice(0, 2 * length + 1));
  return points.length <= length ? text : `${points.slice(0, length - 1).join("")}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** A reason, which starts in lower case and may lack its full stop, as a sentence. */
export function sentence(reason: string): string {
  return withFullStop(reason.charAt(0).toUpperCase() + reason.slice(1));
}

export function withFullStop(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** What a reader should know before going to a finding's place. */
export function placementNote(finding: {
  unlocated?: true;
  outsideChange?: true;
}): string | undefined {
  if (finding.unlocated) return "this place was not found in the target";
  return finding.outsideChange && "this place is outside the change";
}

export function describeWait(ms: number): string {
  return `waiting ${Math.ceil(ms / 1000)}s for the provider's rate limit`;
}

/** `src/pay.ts:3-5`, as a finding shows its place, becomes `src/pay.ts`. */
export function withoutLineNumbers(place: string): string {
  return place.replace(/(?<=[^\s\d:]\d*):\d+(?:[-–:]\d+)?(?=\s|$)/g, "");
}

const ANSWER_VERDICTS = {
  confirmed: "the finding holds",
  refuted: "the finding does not hold",
  unsure: "unsure whether the finding holds",
};

export function describeAnswer({ verdict, model, usage }: Answer): string {
  const facts = [verdict && ANSWER_VERDICTS[verdict], model, usage && formatUsageCost(usage)];
  return facts.filter(Boolean).join(" · ");
}

/** What each reviewer, and all of them, would cost in a typical review. 0 stands for no price. */
export function formatTypicalCosts(panel: { name: string; typicalCost: number }[]): {
  each: string[];
  total: string;
} {
  const round = (dollars: number): number => Number(dollars.toPrecision(2));
  const each = panel.map(({ name, typicalCost }) => formatCostOf([name], round(typicalCost)));
  const costTotal = round(panel.reduce((sum, { typicalCost }) => sum + round(typicalCost), 0));
  const others = new Set(each.filter((cost) => !cost.includes("$")));

  return {
    each,
    total: [...(costTotal ? [`about ${formatCost(costTotal)}`] : []), ...others].join(" + "),
  };
}
