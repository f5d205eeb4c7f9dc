import { say, streamOut } from "#cli/output/streams.ts";
import { dataDirectory } from "#server/config/paths.ts";
import type { HistoryReader } from "#server/history/history.ts";
import { exportFindings } from "#server/history/transfer/csv.ts";
import {
  exportDismissals,
  exportEvaluations,
  exportReviews,
} from "#server/history/transfer/export.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { countOf } from "#server/report/wording.ts";
import { readHistory } from "#server/runtime/interrupted.ts";
import type { HistoryFilter } from "#server/schema/history-filter.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { addFilterFlags, addPeriodFlags } from "./arguments/filter-flags.ts";
import { createParser, oneOf, parse } from "./arguments/parser.ts";

const FORMATS = { jsonl: exportLines, csv: exportFindings };

export async function run(words: string[]): Promise<number> {
  const parser = createParser(COMMANDS.export).option(
    "--format <name>",
    "jsonl, a whole review on each line (the default), or csv, a finding on each row",
    oneOf(Object.keys(FORMATS)),
  );
  const flags = parse<HistoryFilter & { format?: keyof typeof FORMATS }>(
    addPeriodFlags(addFilterFlags(parser)),
    words,
  );
  if (!flags) return 0;

  const { format = "jsonl", ...filter } = flags;
  const history = await readHistory(dataDirectory());
  const matching =
    (await history?.list({ ...filter, limit: 1, withEvaluations: format === "jsonl" })) ?? [];
  const running = (await history?.ids({ ...filter, status: "running" })) ?? [];

  for await (const text of FORMATS[format](history, filter)) {
    if (!(await streamOut(text))) return 0;
  }

  if (matching.length === 0) say("there is no such review to export.");
  else if (running.length > 0 && (filter.status ?? "running") === "running") {
    say(`left out ${countOf(running.length, "running review")}.`);
  }
  return 0;
}

async function* exportLines(
  history: HistoryReader | undefined,
  filter: HistoryFilter,
): AsyncGenerator<string> {
  if (!history) return;

  // Filters select reviews, so a filtered export leaves out dismissals that have no review.
  if (Object.keys(filter).length === 0)
    yield* (await exportDismissals(history)).map((line) => jsonLine(line));
  if (Object.keys(filter).every((key) => key === "evaluations")) {
    for await (const line of exportEvaluations(history)) yield jsonLine(line);
  }
  for await (const review of exportReviews(history, filter)) yield jsonLine(review);
}
