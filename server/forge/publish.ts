// Sends a planned post. After any failure, posting again continues where it stopped.

import { countOf } from "#server/report/wording.ts";
import type { Posted } from "#server/schema/posting.ts";
import type { PullRequest } from "#server/schema/target.ts";
import type { Forge } from "./forge.ts";
import type { PlannedComment, PostPlan } from "./post-plan.ts";
import { reviewBody } from "./review-text.ts";

export interface Posting {
  forge: Forge;
  pullRequest: PullRequest;
  plan: PostPlan;
}

export function bodyOf(plan: PostPlan, inline: PlannedComment[]): string {
  return reviewBody(plan, new Set(inline.map(({ finding }) => finding)));
}

export async function publish({ forge, pullRequest, plan }: Posting): Promise<Posted> {
  const { comments, earlier } = plan;
  const fresh = comments.filter((comment) => !comment.earlier);
  const inline = comments.filter((comment) => comment.earlier);

  // The summary comes first, and holds each finding in full until its comment exists. So if a later
  // write fails, no finding is missing and no old pass is left standing.
  const batch =
    earlier || fresh.length === 0
      ? undefined
      : await forge.addReview?.(bodyOf(plan, comments), fresh);
  const summary = batch ?? earlier ?? (await forge.addSummary(bodyOf(plan, inline)));
  let { body } = summary;

  async function updateSummary(): Promise<void> {
    const wanted = bodyOf(plan, inline);
    if (wanted !== body) await forge.edit(summary, wanted);
    body = wanted;
  }

  if (batch) inline.push(...fresh);
  else {
    await updateSummary();
    for (const comment of fresh) if (await forge.addComment(comment)) inline.push(comment);
    await updateSummary();
  }

  const edits = comments.flatMap((one) =>
    one.earlier && one.earlier.body !== one.body ? { post: one.earlier, body: one.body } : [],
  );
  for (const edit of [...edits, ...plan.retired]) await forge.edit(edit.post, edit.body);

  const refused = comments.length - inline.length;
  const changes = Object.entries({
    added: fresh.length - refused,
    rewritten: edits.length,
    "marked as no longer counting": plan.retired.length,
    "refused on its lines, and kept in the summary": refused,
  }).flatMap(([change, count]) => (count > 0 ? `${countOf(count, "comment")} ${change}` : []));

  const isSame = body === earlier?.body && changes.length === 0;
  const done = earlier ? "Updated the review" : "Posted a review";
  return {
    url: summary.url ?? pullRequest.url,
    summary: isSame ? "The review is up to date." : `${[done, ...changes].join(", ")}.`,
  };
}
