import { paintFor, type Style } from "#cli/output/paint.ts";
import { plainBlock, plainLine } from "#cli/output/plain-text.ts";
import { confirm } from "#cli/output/prompts.ts";
import { printOut, say } from "#cli/output/streams.ts";
import { describeOtherPlaces } from "#server/report/findings.ts";
import { rootOf } from "#server/request/checkout.ts";
import { applySuggestion, type Edit, planEdit } from "#server/triage/apply.ts";
import { UserError } from "#server/user-error.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { createParser, parse } from "./arguments/parser.ts";
import { addFindingArguments, findFinding } from "./arguments/review-id.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export async function run(words: string[]): Promise<number> {
  const parser = addFindingArguments(createParser(COMMANDS.apply)).option(
    "-y, --yes",
    "Write without asking",
  );
  const flags = parse<{ yes?: true }>(parser, words);
  if (!flags) return 0;

  const { history, review, finding } = await findFinding(parser);
  const root = await rootOf(review, process.cwd());
  const edit = await planEdit(finding, root);

  printOut(renderDiff(edit));
  if (!flags.yes) await confirmEdit(edit);

  const { isFixed } = await applySuggestion({ id: review.id, finding, root }, history);
  say(
    isFixed
      ? `wrote ${edit.path}, and marked ${finding.id} as fixed. The next review checks it.`
      : `wrote ${edit.path}. The same defect is still at ${describeOtherPlaces(finding)}.`,
  );
  return 0;
}

function renderDiff({ path, diff }: Edit): string {
  const paint = paintFor(process.stdout);
  const lines = plainBlock(diff)
    .split("\n")
    .map((line) => {
      const style = STYLES[line.charAt(0)];
      return style ? paint(style, line) : line;
    });

  return `--- a/${plainLine(path)}\n+++ b/${plainLine(path)}\n${lines.join("\n")}`;
}

async function confirmEdit({ path }: Edit): Promise<void> {
  if (!process.stdin.isTTY) {
    const reason = "nothing was written, since there is no terminal in which to ask.";
    throw new UserError(reason, `Pass --yes to write this to ${path}.`);
  }
  if (!(await confirm(`Write this to ${path}?`))) {
    throw new UserError("nothing was written.", "Answer y to write it.");
  }
}
