// Runs a workflow's jobs, and this repository's action in them, as GitHub's runner would. Their
// `run` steps are real. GitHub's own actions are played: a checkout, and artifacts with their API.

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { runInNewContext } from "node:vm";
import { execa } from "execa";
import { zipSync } from "fflate";
import { parse } from "yaml";
import type { Sandbox } from "../sandbox.ts";
import { type Hosted, TOKEN } from "./hosted.ts";

type Values = Record<string, string>;
type Context = Record<string, unknown>;

interface Step {
  id?: string;
  if?: string;
  uses?: string;
  run?: string;
  with?: Values;
  env?: Values;
  "continue-on-error"?: boolean;
}

interface Job {
  needs?: string;
  if?: string;
  strategy?: { matrix: { include: Values[] } };
  steps: Step[];
}

export interface Event {
  name: string;
  /** The commit that is checked out. */
  sha: string;
  payload: { action?: string } & Record<string, unknown>;
}

export interface Artifact {
  id: number;
  run: number;
  name: string;
  file: string;
  content: Buffer;
}

export interface Outcome {
  /** By the name of each job. Empty if the event does not start the workflow. */
  passed: Record<string, boolean>;
  log: string;
  summary: string;
}

export interface Runner {
  artifacts: Artifact[];
  run(workflow: string, event: Event, secrets: Values): Promise<Outcome>;
}

/** `action` is the folder that `uses: your-org/pi-review` stands for. */
export function createRunner(sandbox: Sandbox, github: Hosted, action: string): Runner {
  const artifacts: Artifact[] = [];
  const [workspace, temp, files] = ["work/shop", "runner-temp", "runner-files"].map((name) =>
    join(sandbox.root.path, name),
  ) as [string, string, string];
  const inFiles = (name: string) => join(files, name);
  let runId = 0;

  github.intercept = (request, { url }) => {
    const [isOurs, id] = /\/actions\/artifacts(?:\/(\d+)\/zip)?$/.exec(request) ?? [];
    if (!isOurs) return undefined;

    const artifact = artifacts.find((one) => `${one.id}` === id);
    if (artifact)
      return {
        status: 200,
        body: Buffer.from(zipSync({ [artifact.file]: artifact.content }, { level: 0 })),
      };

    const named = artifacts.filter(({ name }) => name === url.searchParams.get("name"));
    const list = named.map(({ id, content }) => ({
      id,
      expired: false,
      size_in_bytes: content.length,
    }));
    return { status: 200, body: { artifacts: list } };
  };

  async function run(workflow: string, event: Event, secrets: Values): Promise<Outcome> {
    const {
      on,
      jobs,
    }: { on: Record<string, { types?: string[] } | null>; jobs: Record<string, Job> } = parse(
      readFileSync(workflow, "utf8"),
    );
    const outcome: Outcome = { passed: {}, log: "", summary: "" };
    const isWanted =
      event.name in on && (on[event.name]?.types?.includes(`${event.payload.action}`) ?? true);
    runId++;

    for (const [name, job] of isWanted ? Object.entries(jobs) : []) {
      const needed = job.needs === undefined || outcome.passed[job.needs];
      const needs = { [`${job.needs}`]: { result: needed ? "success" : "failure" } };
      outcome.passed[name] = true;
      if (!isDue(job.if, { needs }, !needed)) continue;

      for (const matrix of job.strategy?.matrix.include ?? [{}]) {
        for (const folder of [workspace, temp, files]) {
          rmSync(folder, { recursive: true, force: true });
          mkdirSync(folder, { recursive: true });
        }
        writeFileSync(inFiles("event.json"), JSON.stringify(event.payload));

        const context = { github: { token: TOKEN }, runner: { temp }, secrets, matrix, needs };
        if (!(await runSteps(job.steps, context, {}))) outcome.passed[name] = false;
        outcome.summary += readIfThere(inFiles("summary"));
      }
    }
    return outcome;

    async function runSteps(steps: Step[], given: Context, outer: Values): Promise<boolean> {
      const context = { ...given, steps: {} as Context };
      let hasFailed = false;

      for (const step of steps) {
        if (!isDue(step.if, context, hasFailed)) continue;

        const env = { ...outer, ...fillAll(step.env, context) };
        const isDone = step.run
          ? await runScript(fill(step.run, context), env)
          : await use(step, context, env);
        hasFailed ||= !isDone && !step["continue-on-error"];

        const lines = readIfThere(inFiles("output"))
          .split("\n")
          .map((line) => line.split(/=(.*)/));
        context.steps[`${step.id}`] = { outputs: Object.fromEntries(lines) };
        rmSync(inFiles("output"), { force: true });
      }
      return !hasFailed;
    }

    async function runScript(script: string, own: Values): Promise<boolean> {
      const { GITHUB_TOKEN: _token, PI_REVIEW_DATA_DIR: _data, ...machine } = sandbox.env;
      const env = {
        ...machine,
        PATH: [...readIfThere(inFiles("path")).split("\n").filter(Boolean), machine.PATH].join(
          delimiter,
        ),
        GITHUB_ACTION_PATH: action,
        GITHUB_REPOSITORY: "acme/shop",
        GITHUB_EVENT_NAME: event.name,
        GITHUB_EVENT_PATH: inFiles("event.json"),
        GITHUB_OUTPUT: inFiles("output"),
        GITHUB_PATH: inFiles("path"),
        GITHUB_STEP_SUMMARY: inFiles("summary"),
        RUNNER_TEMP: temp,
        ...own,
      };
      const options = {
        cwd: workspace,
        env,
        extendEnv: false,
        all: true,
        reject: false,
        stdin: "ignore",
      } as const;
      const { failed, all } = await execa("bash", ["-eo", "pipefail", "-c", script], options);

      outcome.log += `${all}\n`;
      return !failed;
    }

    async function use(step: Step, context: Context, env: Values): Promise<boolean> {
      const inputs = fillAll(step.with, context);
      const git = (...args: string[]) => sandbox.repo.git("-C", workspace, ...args);
      const { name = "", path = "", pattern = "" } = inputs;

      switch (step.uses?.split("@")[0]) {
        case "your-org/pi-review": {
          const own = parse(readFileSync(join(action, "action.yml"), "utf8"));
          const defaults = Object.entries<Values>(own.inputs).map(([key, input]) => [
            key,
            input.default,
          ]);
          const all = { ...fillAll(Object.fromEntries(defaults), context), ...inputs };
          return runSteps(own.runs.steps, { ...context, inputs: all }, env);
        }
        case "actions/checkout":
          git("clone", "--quiet", "--no-local", github.remote, ".");
          git("fetch", "--quiet", "origin", event.sha);
          git("checkout", "--quiet", "--detach", event.sha);
          return true;
        case "actions/setup-node":
          return true;
        case "actions/upload-artifact":
          artifacts.push({
            id: artifacts.length + 1,
            run: runId,
            name,
            file: basename(path),
            content: readFileSync(path),
          });
          return true;
        case "actions/download-artifact":
          mkdirSync(path, { recursive: true });
          for (const one of artifacts.filter(
            (it) => it.run === runId && it.name.startsWith(pattern.replace("*", "")),
          )) {
            writeFileSync(join(path, one.file), one.content);
          }
          return true;
        default:
          throw new Error(`${step.uses} is not played here.`);
      }
    }
  }

  return { artifacts, run };
}

/** A copy of the action whose build is this checkout's, so that `npm pack` takes no time. */
export function prebuiltAction(sandbox: Sandbox): string {
  const checkout = join(import.meta.dirname, "../../..");
  const copy = join(sandbox.root.path, "action");
  for (const path of ["action.yml", "scripts"])
    cpSync(join(checkout, path), join(copy, path), { recursive: true });

  const manifest = {
    name: "pi-review",
    version: "1.0.0",
    type: "module",
    bin: "run.sh",
    files: ["run.sh"],
  };
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  writeFileSync(
    join(copy, "run.sh"),
    `#!/bin/sh\nexec node "${join(checkout, "bin/pi-review.js")}" "$@"\n`,
    { mode: 0o755 },
  );
  return copy;
}

function isDue(condition = "", context: Context, hasFailed: boolean): boolean {
  const checksStatus = /always\(\)|cancelled\(\)/.test(condition);
  return (checksStatus || !hasFailed) && fill(condition, context) !== "false";
}

function fillAll(values: Values = {}, context: Context): Values {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, fill(`${value}`, context)]),
  );
}

/** The expressions in use are JavaScript too, once each name is looked up. An unset one is "". */
function fill(text: string, context: Context): string {
  const lookUp = (path: string) =>
    path.split(".").reduce<unknown>((at, key) => (at as Context)?.[key], context) ?? "";

  return text.replace(/\$\{\{(.*?)\}\}/g, (_, expression: string) => {
    const code = expression.replace(/'[^']*'|[a-z]+\.[\w.-]+/g, (word) =>
      word[0] === "'" ? word : JSON.stringify(lookUp(word)),
    );
    return `${runInNewContext(code, { always: () => true, cancelled: () => false })}`;
  });
}

function readIfThere(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
