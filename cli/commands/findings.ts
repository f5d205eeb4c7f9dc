import { EXIT } from "#cli/exit-codes.ts";
import { renderPrompt } from "#cli/output/formats/prompt.ts";
import { FORMATS } from "#cli/output/formats.ts";
import { paintFor } from "#cli/output/paint.ts";
import { plainLine } from "#cli/output/plain-text.ts";
import { printOut, say } from "#cli/output/streams.ts";
import { renderFinding } from "#cli/output/terminal-finding.ts";
import { commandFor } from "#cli/output/terminal-report.ts";
import { dataDirectory } from "#server/config/paths.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { sentence, withFullStop } from "#server/report/wording.ts";
import { checkoutAt } from "#server/request/checkout.ts";
import type { Options } from "#server/request/options.ts";
import { readHistory } from "#server/runtime/interrupted.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import { asRecord, listBranchFindings } from "#server/triage/open-findings.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { createParser, parse } from "./arguments/parser.ts";
import { addOptions } from "./arguments/review-flags.ts";

export async function run(words: string[]): Promise<number> {
  const parser = createParser(COMMANDS.findings).option("--json", "Print an array of the findings");
  const flags = parse<Options & { json?: true }>(addOptions(parser, ["format"]), words);
  if (!flags) return 0;

  const checkout = await checkoutAt(process.cwd());
  const history = await readHistory(dataDirectory());
  const branch = history ? await listBranchFindings(history, checkout) : { findings: [], fixed: 0 };
  const record = asRecord(branch, checkout);

  const { format = "text" } = flags;
  if (flags.json) printOut(jsonLine(record.findings));
  else if (format === "text") printOut(renderList(record));
  else if (format === "prompt") printOut(renderPrompt(record, "pi-review findings"));
  else {
    const text = (await FORMATS[format].load()).render(record);
    printOut(text ?? "");
    say(withFullStop(record.reason));
    if (text === undefined) return EXIT[record.status];
  }
  return 0;
}

function renderList({ findings, target, reason }: ReviewRecord): string {
  const paint = paintFor(process.stdout);
  const page = { root: target.root, seats: 1, paint };
  const next = findings.length > 0 ? commandFor(findings, (id) => id) : "pi-review --branch";

  const blocks = findings.map((finding) => `${renderFinding(finding, page)}\n\n`);
  return `${blocks.join("")}${plainLine(sentence(reason))}\n${paint("dim", "next:")} ${next}\n`;
}
