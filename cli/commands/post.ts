import { plainBlock, plainLine } from "#cli/output/plain-text.ts";
import { confirm } from "#cli/output/prompts.ts";
import { printErr, printOut, say, warn } from "#cli/output/streams.ts";
import { preparePost, previewOf } from "#server/forge/prepare-post.ts";
import { publish } from "#server/forge/publish.ts";
import { countOf, nameOfPullRequest } from "#server/report/wording.ts";
import type { PostPreview } from "#server/schema/posting.ts";
import { messageOf, UserError } from "#server/user-error.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { createParser, parse, text } from "./arguments/parser.ts";
import { findReview, ID_HELP } from "./arguments/review-id.ts";

export async function run(words: string[]): Promise<number> {
  const parser = createParser(COMMANDS.post)
    .argument("[id]", `${ID_HELP} (default)`)
    .option("--pr <number|url>", "The pull request, if the review was not made with --pr", text)
    .option("-y, --yes", "Post without asking")
    .option("--dry-run", "Show what would be posted, and post nothing");
  const flags = parse<{ pr?: string; yes?: true; dryRun?: true }>(parser, words);
  if (!flags) return 0;

  const { history, review } = await findReview(parser.args[0]);
  const triage = await history.triage(review.id);
  const wish = { review, triage, pr: flags.pr, cwd: process.cwd(), env: process.env };

  if (flags.dryRun || !flags.yes) {
    const preview = previewOf(await preparePost(wish));
    printOut(renderPreview(preview));
    if (flags.dryRun) return 0;

    await confirmPost(preview);
  }

  // The pull request is read afresh, since it may have changed while the user read the preview.
  const { url, summary } = await publish(await preparePost(wish));
  say(summary);
  printOut(`${plainLine(url)}\n`);

  await history.setPosted(review.id, { url, at: Date.now() }).catch((error: unknown) => {
    warn(`history does not show that it was posted: ${messageOf(error)}`);
  });
  return 0;
}

function renderPreview({ body, comments, retired }: PostPreview): string {
  const blocks = [
    body,
    ...comments.map(({ place, state, body }) => `--- Comment on ${place} (${state})\n${body}`),
    retired > 0 &&
      `--- ${countOf(retired, "earlier comment")} will be marked as no longer counting`,
  ];

  return plainBlock(`${blocks.filter(Boolean).join("\n\n")}\n`);
}

async function confirmPost({ pullRequest, updates }: PostPreview): Promise<void> {
  const name = nameOfPullRequest(pullRequest);
  if (!process.stdin.isTTY) {
    throw new UserError(
      "nothing was posted, since there is no terminal in which to ask.",
      `Pass --yes to post this to ${name}.`,
    );
  }

  printErr("\n");
  const question = updates ? `Update the review on ${name}?` : `Post this to ${name}?`;
  if (!(await confirm(question))) throw new UserError("nothing was posted.", "Answer y to post.");
}
