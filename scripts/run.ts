import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { inProject, projectRoot } from "./project.ts";

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Set-up writes to stderr, the default, because stdout may be a review's result. */
  output?: "stdout" | "stderr";
}

/** Runs a program to its end, without a shell or stdin, and throws unless it succeeds. */
export async function run(
  label: string,
  [program, ...args]: [string, ...string[]],
  { cwd = projectRoot, env, output = "stderr" }: RunOptions = {},
): Promise<void> {
  const child = spawn(program, args, {
    cwd,
    env: { ...toolEnvironment(), ...env } as NodeJS.ProcessEnv,
    stdio: ["ignore", process[output], process.stderr],
  });

  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [code, signal] = await once(child, "exit").finally(() => {
    process.off("SIGINT", forward).off("SIGTERM", forward);
  });

  // Some tools exit 0 when interrupted, with their work half done.
  if (signal || child.killed) throw new Error(`${label} was interrupted.`);
  if (code !== 0) throw new Error(`${label} failed with exit code ${code}; its output is above.`);
}

export function runNode(label: string, args: string[], options?: RunOptions): Promise<void> {
  return run(label, [process.execPath, ...args], options);
}

/** Goes around `node_modules/.bin`, whose entries need a shell on Windows. */
export function runPackageBinary(
  packageName: string,
  binary: string,
  args: string[],
  options?: RunOptions,
): Promise<void> {
  const folder = inProject("node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return runNode(binary, [join(folder, bin[binary]), ...args], options);
}

export function runNpm(args: string[], options?: RunOptions): Promise<void> {
  return runNode(`npm ${args[0]}`, [findNpm(), ...args], options);
}

/** This Node's own npm comes first: the one that called us may be as old as its Node. */
function findNpm(): string {
  const script = "node_modules/npm/bin/npm-cli.js";
  const nodeFolder = dirname(process.execPath);
  const candidates = [join(nodeFolder, "../lib", script), join(nodeFolder, script)];

  const npm = candidates.find(existsSync) ?? process.env.npm_execpath;
  if (!npm) throw new Error("cannot find npm.\nRun this through `npm run`.");
  return npm;
}

function toolEnvironment(): Record<string, string | undefined> {
  // Each tool sets its own NODE_ENV. An inherited one would skip dev dependencies or affect tests.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|PATH)$/i.test(name),
  );

  // Tools start `node` by name, and a private Node is not on the caller's PATH.
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  return { ...Object.fromEntries(inherited), PATH, NEXT_TELEMETRY_DISABLED: "1" };
}
