import type { Command } from "commander";
import { dataDirectory } from "#server/config/paths.ts";
import type { History } from "#server/history/history.ts";
import { findingNamed, type Listed } from "#server/report/findings.ts";
import { resolveReviewId } from "#server/request/review-id.ts";
import { readHistory } from "#server/runtime/interrupted.ts";
import type { StoredReview } from "#server/schema/history.ts";
import { UserError } from "#server/user-error.ts";
import { syntaxError } from "./parser.ts";

export const ID_HELP = "A review's id or its start, a commit, or last: this branch's last review";

/** `C2`, `F2` or `r1#F2`, which `pi-review findings` prints after its review's id and a colon. */
const FINDING = /^(?:([\da-f-]+):)?((?:[\w.-]+#)?[CF]\d+)$/i;

export interface FoundReview {
  history: History;
  review: StoredReview;
}

/** Throws a UserError, with the recent ids, unless the word names one review. */
export async function findReview(word = "last"): Promise<FoundReview> {
  const history = await readHistory(dataDirectory());
  if (!history) {
    throw new UserError(
      word === "last"
        ? "there is no review yet: the history is empty."
        : `no review has the id "${word}": the history is empty.`,
      "Run a review first, or check PI_REVIEW_DATA_DIR.",
    );
  }

  const review = await history.get(await resolveReviewId(word, history, process.cwd()));
  // If it was deleted just now, the second lookup reports the unknown id.
  return review ? { history, review } : findReview(word);
}

export function addFindingArguments(parser: Command): Command {
  return parser
    .argument("[review]", `${ID_HELP} (default)`)
    .argument("[finding]", "Such as C2 on a panel, or F2 in a single review");
}

/** Reads `[review] <finding>` from the start of the operands. `takesMore`: other words follow. */
export async function findFinding(
  parser: Command,
  { takesMore = false } = {},
): Promise<FoundReview & { finding: Listed; rest: string[] }> {
  const [first = "", second, ...others] = parser.args;
  const [, id, name] = FINDING.exec(first.trim()) ?? [];

  // `c2` may also be the start of an id.
  const isAlone = name && (id || second === undefined || (takesMore && !FINDING.test(second)));
  if (!isAlone && second === undefined)
    throw syntaxError(parser, "name a finding, such as C2 or F2");

  const found = await findReview(isAlone ? id : first);
  const finding = findingNamed(found.review, isAlone ? name : `${second}`);
  return { ...found, finding, rest: isAlone ? parser.args.slice(1) : others };
}
