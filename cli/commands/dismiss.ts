import { plainLine } from "#cli/output/plain-text.ts";
import { printOut, say, warn } from "#cli/output/streams.ts";
import { shareDismissal } from "#server/config/shared-dismissals.ts";
import { findRepository } from "#server/pipeline/target/git/repository.ts";
import { type Listed, toDismissed } from "#server/report/findings.ts";
import { rootOf } from "#server/request/checkout.ts";
import type { StoredReview } from "#server/schema/history.ts";
import { MAX_REASON_LENGTH } from "#server/schema/triage.ts";
import { UserError } from "#server/user-error.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { createParser, parse, syntaxError, text } from "./arguments/parser.ts";
import { addFindingArguments, findFinding } from "./arguments/review-id.ts";

export async function run(words: string[]): Promise<number> {
  const parser = addFindingArguments(createParser(COMMANDS.dismiss))
    .option("--reason <text>", "Why it is no defect, or not worth fixing", text)
    .option("--shared", "Also write it to .pi-review-dismissals.json, for you to commit")
    .option("--undo", "Take a dismissal back");
  const flags = parse<{ reason?: string; undo?: true; shared?: true }>(parser, words);
  if (!flags) return 0;

  const { history, review, finding } = await findFinding(parser);

  const reason = flags.reason?.trim();
  if (!reason === !flags.undo) throw syntaxError(parser, "give either --reason or --undo");
  if (reason && reason.length > MAX_REASON_LENGTH) {
    throw new UserError(
      `the reason is ${reason.length} characters long, and the limit is ${MAX_REASON_LENGTH}.`,
      "Shorten it.",
    );
  }

  const shared = flags.shared && (await share(review, finding, reason));
  const triage = reason ? { state: "dismissed" as const, reason } : null;
  await history.setTriage({ id: review.id, findingId: finding.id, triage });

  printOut(`${reason ? "Dismissed" : "Reopened"} ${finding.id}: ${plainLine(finding.summary)}\n`);
  if (shared) {
    say(`commit ${shared}: it counts once it is in the base revision.`);
  } else if (reason && (!finding.identity || review.request.demo)) {
    warn("later reviews will not know this finding: its review is a demo, or had no memory.");
  } else if (!reason && finding.dismissal?.shared && !flags.shared) {
    warn("the team's file still dismisses this finding. Add --shared to take it out.");
  }
  return 0;
}

/** Resolves to the file that it changed, if it changed one. */
async function share(
  review: StoredReview,
  finding: Listed,
  reason: string | undefined,
): Promise<string | undefined> {
  const dismissed = review.record && toDismissed(finding, review.record);
  if (!dismissed?.anchor || review.request.demo) {
    throw new UserError(
      `${finding.id} cannot be shared: its review is a demo, or had no memory.`,
      "Review the change again without --no-memory, and dismiss it there.",
    );
  }

  const { root } = await findRepository(
    await rootOf(review, process.cwd()),
    process.env,
    undefined,
  );
  return shareDismissal(root, dismissed, reason);
}
