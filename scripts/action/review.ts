// The action's second step: reviews or merges, posts if asked, and exits as the review did.

import { spawnSync } from "node:child_process";
import { appendFileSync, globSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { runTask } from "../task.ts";
import { readSubject, type Subject } from "./event.ts";
import { annotate, FOLDER, setOutputs, TOOL, variable } from "./runner.ts";
import { restore, save } from "./signed-artifact.ts";

const EXIT = { usage: 2, blocked: 4 };
const DATA = join(FOLDER, "data");
const BINARY = join(TOOL, "bin/pi-review");

const { INPUT_POST = "", INPUT_ARGS = "", INPUT_RECORD = "", INPUT_MERGE = "" } = process.env;
const extra = INPUT_ARGS.split(/\s+/).filter(Boolean);
const env = { ...process.env, PI_REVIEW_DATA_DIR: DATA, SIGNING_SECRET: "" };

await runTask(async () => {
  const subject = await readSubject();
  const code = INPUT_RECORD ? writeRecord(subject) : await gate(subject);

  if (code === EXIT.usage)
    annotate("error", "No review ran; the log says why. A fork has no secrets.");
  process.exitCode = code;
});

/**
 * A record of any status is for the merge to weigh, which also accounts for earlier findings.
 * Without a record, only an empty change passes.
 */
function writeRecord(subject: Subject): number {
  const code = piReview(
    [...targetOf(subject), "--no-verify", "--no-memory", "--format=record", ...extra],
    INPUT_RECORD,
  );
  return statSync(INPUT_RECORD).size > 0 ? 0 : code;
}

async function gate(subject: Subject): Promise<number> {
  const history = `history-${subject.number}`;
  await restore(history, DATA);

  const before = latestId();
  const code = INPUT_MERGE
    ? merge(subject)
    : piReview([...targetOf(subject), "--incremental", "--format=github", ...extra]);
  const id = latestId();
  if (!id || id === before) return code;

  const exported = join(FOLDER, "review.jsonl");
  piReview(["export"], exported);
  setOutputs({ id, export: exported });
  if (subject.isQueued) return code;

  if (INPUT_POST.toLowerCase() === "true" && piReview(["post", id, "--yes"]) !== 0) {
    annotate(
      "warning",
      "The review was not posted; the log says why. That does not decide the check.",
    );
  }
  save(history, DATA);
  return code;
}

function merge({ base }: Subject): number {
  const files = globSync("**/*.json", { cwd: INPUT_MERGE })
    .sort()
    .map((name) => join(INPUT_MERGE, name));
  if (files.length === 0 || files.some((file) => statSync(file).size > 0)) {
    return piReview(["merge", `--base=${base}`, "--format=github", ...extra, "--", ...files]);
  }

  appendFileSync(
    variable("GITHUB_STEP_SUMMARY"),
    "# Not reviewed\n\nThe change holds only skipped files.\n",
  );
  return 0;
}

function targetOf({ number, base, head }: Subject): string[] {
  return [`--pr=${number}`, `--base=${base}`, `--head=${head}`, "--allow-empty"];
}

function piReview(args: string[], outputFile?: string): number {
  if (outputFile) mkdirSync(dirname(outputFile), { recursive: true });
  const output = outputFile ? openSync(outputFile, "w") : "inherit";

  return (
    spawnSync(BINARY, args, { env, stdio: ["ignore", output, "inherit"] }).status ?? EXIT.blocked
  );
}

function latestId(): string | undefined {
  const { stdout } = spawnSync(BINARY, ["history", "--json", "--limit=1"], {
    env,
    encoding: "utf8",
  });
  return JSON.parse(stdout || "[]")[0]?.id;
}
