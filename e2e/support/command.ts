import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { dirname, extname, join } from "node:path";
import { quote } from "shell-quote";
import type { PanelRecord, ReviewRecord } from "#server/schema/record.ts";
import { until } from "./until.ts";

export interface RunOptions {
  /** Piped in whole. Without it, stdin is at its end from the start. */
  stdin?: string;
  /** Leaves `child.stdin` for the test to write to, or to leave silent. */
  keepStdinOpen?: true;
  /** Laid over the sandbox's own; undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** The sandbox's repository by default. */
  cwd?: string;
  /** Which of the package's binaries to run; `pi-review` by default. */
  binary?: "pi-review" | "pi-reviewer";
  /** A program that runs the command, such as `prlimit` with its flags. */
  under?: [string, ...string[]];
  /** Runs under a pseudo-terminal, by util-linux's `script`. All output is then in `stdout`. */
  terminal?: { columns: number; rows: number };
}

export interface Result {
  /** Null if a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  /** From every `PI_REVIEW_META_JSON` line on stderr. */
  records: ReviewRecord[];
  /** The only record. Reading it throws unless there is exactly one. */
  readonly record: ReviewRecord;
  /** The same, and it must be a panel's. */
  readonly panel: PanelRecord;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What has been printed so far. */
  output: { stdout: string; stderr: string };
  /** Resolves with the first match on either stream. Throws if the command ends without one. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
  ended: Promise<Result>;
}

/** Starts the built CLI with exactly the given environment. */
export function startCli(args: string[], options: RunOptions): Running {
  const [file, ...rest] = commandLine(args, options);
  const child = spawn(file, rest, { cwd: options.cwd, env: options.env });

  // A command may end without reading its input.
  child.stdin.on("error", () => {});
  if (options.stdin !== undefined) child.stdin.write(options.stdin);
  if (!options.keepStdinOpen && !options.terminal) child.stdin.end();

  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }

  let closed = false;
  const ended = new Promise<Result>((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      closed = true;
      resolve(toResult({ code, signal, ...output }));
    });
  });

  const waitFor = (pattern: RegExp) =>
    until(`the output ${pattern}`, () => {
      const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      if (match || !closed) return match;
      throw new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
    });

  return { child, output, waitFor, ended };
}

function commandLine(args: string[], options: RunOptions): [string, ...string[]] {
  const { binary, terminal, under } = options;
  const program: [string, ...string[]] = under ? [...under, ...locate(binary)] : locate(binary);
  if (!terminal) return [...program, ...args];

  const size = `stty cols ${terminal.columns} rows ${terminal.rows}`;
  const command = `${size}; exec ${quote([...program, ...args])}`;
  return ["script", "--quiet", "--return", "--command", command, "/dev/null"];
}

/** In this checkout, or beside the installed `pi-review` that PI_REVIEW_BIN names. */
function locate(binary = "pi-review"): [string, ...string[]] {
  const installed = process.env.PI_REVIEW_BIN;
  if (installed) return [join(dirname(installed), binary + extname(installed))];

  return [process.execPath, join(import.meta.dirname, `../../bin/${binary}.js`)];
}

function toResult(ending: Omit<Result, "records" | "record" | "panel">): Result {
  const lines = ending.stderr.matchAll(/^PI_REVIEW_META_JSON: (.*)$/gm);
  const records = Array.from(lines, ([, json = ""]): ReviewRecord => JSON.parse(json));

  const only = (): ReviewRecord => {
    if (records[0] && records.length === 1) return records[0];
    throw new Error(`Expected one record, but got ${records.length}:\n${ending.stderr}`);
  };
  const panel = (): PanelRecord => {
    const record = only();
    if ("strategy" in record) return record;
    throw new Error("Expected a panel's record, but got a single review's.");
  };

  // They are not enumerable, so that comparing or printing a result cannot throw.
  const getters = { record: { get: only }, panel: { get: panel } };
  return Object.defineProperties({ ...ending, records }, getters) as Result;
}
