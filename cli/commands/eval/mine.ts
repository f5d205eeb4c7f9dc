import type { Command } from "commander";
import { periodStart } from "#cli/commands/arguments/dates.ts";
import { parse, positiveInteger } from "#cli/commands/arguments/parser.ts";
import { cancellationSignal } from "#cli/commands/review/follow.ts";
import { WAIT_EXIT } from "#cli/exit-codes.ts";
import { printOut, say } from "#cli/output/streams.ts";
import { mineCases } from "#server/eval/mine/mine.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { countOf } from "#server/report/wording.ts";
import { createScratch, removeScratch } from "#server/runtime/scratch.ts";

const PROGRESS_EVERY_MS = 5000;

export async function run(parser: Command, words: string[]): Promise<number> {
  parser
    .argument("[path...]", "Only the fixes and controls that touch these files or folders")
    .option("--since <when>", "Only the fixes from this date or age on (1y)", periodStart)
    .option(
      "--limit <n>",
      "The most cases, controls included; the newest fixes first",
      positiveInteger,
    );
  const flags = parse<{ since?: number; limit?: number }>(parser, words);
  if (!flags) return 0;

  let saidAt = Date.now();
  function onProgress(done: number, fixes: number): void {
    if (Date.now() - saidAt < PROGRESS_EVERY_MS) return;
    saidAt = Date.now();
    say(`traced ${done} of ${fixes} fixes`);
  }

  const paths = parser.args.map((path) => path.replace(/^@/, ""));
  const context = { scratch: createScratch(), env: process.env, signal: cancellationSignal() };
  try {
    const cases = await mineCases({ ...flags, cwd: process.cwd(), paths, onProgress }, context);
    for (const one of cases) printOut(jsonLine(one));

    const controls = cases.filter(({ defects }) => defects.length === 0).length;
    say(
      `${countOf(cases.length - controls, "commit")} with a known defect, and ${countOf(controls, "control")}. ` +
        "Tracing is not always right, so read them before you run them.",
    );
    return 0;
  } catch (error) {
    if (context.signal.aborted) return WAIT_EXIT.interrupt;
    throw error;
  } finally {
    removeScratch(context.scratch);
  }
}
