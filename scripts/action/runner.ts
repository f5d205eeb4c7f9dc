// What the action's steps exchange with GitHub's runner and API. They run before anything is
// installed, so this folder imports only Node's own modules.

import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** Holds the installed copy, the history and the files for artifacts. */
export const FOLDER = join(variable("RUNNER_TEMP"), "pi-review");
export const TOOL = join(FOLDER, "tool");

const TIMEOUT_MS = 120_000;

mkdirSync(FOLDER, { recursive: true });

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: this runs only as a step of action.yml.`);
  return value;
}

export function setOutputs(outputs: Record<string, string>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(variable("GITHUB_OUTPUT"), lines.join(""));
}

export function annotate(level: "warning" | "error", message: string): void {
  process.stdout.write(
    `::${level} title=pi-review::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`,
  );
}

/** Reads from the repository's API. A download redirects to another host, which gets no token. */
export async function request(path: string): Promise<Buffer> {
  const url = `${variable("GITHUB_API_URL")}/repos/${variable("GITHUB_REPOSITORY")}/${path}`;
  const headers = {
    authorization: `Bearer ${variable("GITHUB_TOKEN")}`,
    "user-agent": "pi-review",
  };
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`GitHub answered ${path} with status ${response.status}.`);

  return Buffer.from(await response.arrayBuffer());
}
