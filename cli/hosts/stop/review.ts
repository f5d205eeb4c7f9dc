// Reviews the branch, and decides whether the agent is sent back.

import { cancellationSignal, runToEnd } from "#cli/commands/review/follow.ts";
import { PipedInput } from "#cli/commands/review/piped-input.ts";
import { render } from "#cli/output/formats/prompt.ts";
import { plainLine } from "#cli/output/plain-text.ts";
import {
  byImportance,
  failsGate,
  findingsOf,
  gaveResult,
  type Listed,
  unverifiedNotice,
} from "#server/report/findings.ts";
import { withoutPriorityTag } from "#server/report/priority.ts";
import {
  countOf,
  formatDuration,
  formatPlace,
  shortId,
  withFullStop,
} from "#server/report/wording.ts";
import { planReview } from "#server/request/plan-review.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import { isUserError } from "#server/user-error.ts";
import {
  CLEAN,
  REVIEW_TIMEOUT_SECONDS,
  type StopAnswer,
  type StopEvent,
  unreviewed,
} from "./protocol.ts";
import { MAX_ROUNDS, takeRound } from "./rounds.ts";

const LISTED = 5;

const REASONS_TO_STOP = {
  repeated: "the agent has been sent these before",
  exhausted: `the agent has been sent back ${MAX_ROUNDS} times`,
};

const CLOSING =
  "Another review runs when you stop. If a finding is wrong, or is not part of your task, leave it and tell the user why. Never dismiss one.";

export async function reviewBranch(
  event: StopEvent & { cwd: string },
): Promise<StopAnswer | undefined> {
  const record = await review(event.cwd);
  if (!record) return undefined;

  const name = `review ${shortId(record.id)}`;
  const failing = byImportance(findingsOf(record)).filter(failsGate);
  if (!gaveResult(record)) {
    const cause = [`${name} ended as ${record.status}: ${withFullStop(record.reason)}`, record.fix];
    return unreviewed(
      [plainLine(cause.filter(Boolean).join(" ")), ...listFindings(failing)].join("\n"),
    );
  }
  if (record.status === "clean") {
    return { systemMessage: `pi-review: ${name}: ${unverifiedNotice(record) ?? CLEAN}` };
  }

  const outcome = takeRound(
    event,
    failing.map(({ identity, summary }) => identity ?? summary),
  );
  if (outcome === "send back")
    return { decision: "block", reason: `${render(record)}\n${CLOSING}` };

  const open =
    failing.length > 0 ? `has ${countOf(failing.length, "open finding")}` : "requests changes";
  const heading = `pi-review: this work has not passed: ${name} ${open}, and ${REASONS_TO_STOP[outcome]}.`;
  return {
    systemMessage: [
      heading,
      ...listFindings(failing),
      `Run \`pi-review show ${shortId(record.id)}\`.`,
    ].join("\n"),
  };
}

/** Undefined if the branch holds nothing to review. */
async function review(cwd: string): Promise<ReviewRecord | undefined> {
  const request = await planReview({
    cwd,
    branch: true,
    incremental: true,
    paths: [],
    instructions: "",
  });

  const limit = new AbortController();
  const limitMs = REVIEW_TIMEOUT_SECONDS * 1000;
  setTimeout(
    () => limit.abort(`timed out: a stop hook has ${formatDuration(limitMs)}`),
    limitMs,
  ).unref();
  const signal = AbortSignal.any([cancellationSignal(), limit.signal]);

  return runToEnd(request, { input: new PipedInput("none"), signal, onEvent: () => {} }).catch(
    (error: unknown) => {
      if (!isUserError(error) || error.data.code !== "empty") throw error;
      return undefined;
    },
  );
}

function listFindings(findings: Listed[]): string[] {
  const lines = findings.slice(0, LISTED).map((finding) => {
    const parts = [
      `P${finding.priority}`,
      withoutPriorityTag(finding.summary),
      formatPlace(finding),
    ];
    return plainLine(`- ${parts.filter(Boolean).join("  ")}`);
  });
  return findings.length > LISTED ? [...lines, `- and ${findings.length - LISTED} more`] : lines;
}
