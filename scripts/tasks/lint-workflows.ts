// Checks action.yml and the documented workflows with actionlint: npm run lint:workflows
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { inProject } from "../project.ts";
import { run } from "../run.ts";
import { installIfStale } from "../setup/dependencies.ts";
import { announce, runTask } from "../task.ts";

const WORKFLOWS = ["gate.yml", "panel.yml"];
const TOOLS = inProject(".cache/actionlint");
const REPOSITORY = inProject(".cache/workflows");

await runTask(async () => {
  await installIfStale();
  const PATH = [process.env.PATH, join(TOOLS, "bin")].join(delimiter);
  if (!PATH.split(delimiter).some((folder) => existsSync(join(folder, "actionlint")))) {
    announce("fetching actionlint from conda-forge into .cache");
    const channel = ["--override-channels", "--channel=conda-forge"];
    await run("micromamba", [
      "micromamba",
      "create",
      "--yes",
      "--quiet",
      `--prefix=${TOOLS}`,
      ...channel,
      "actionlint",
    ]);
  }

  await writeRepository();
  await run("actionlint", ["actionlint"], { cwd: REPOSITORY, env: { PATH }, output: "stdout" });
  announce("the action and the workflows pass actionlint");
});

/** actionlint checks the inputs of a local action only, and the steps of a workflow only. */
async function writeRepository(): Promise<void> {
  const { parse, stringify } = await import("yaml");
  const folder = join(REPOSITORY, ".github/workflows");
  rmSync(REPOSITORY, { recursive: true, force: true });
  for (const path of [folder, join(REPOSITORY, ".git")]) mkdirSync(path, { recursive: true });

  for (const name of WORKFLOWS) {
    const text = readFileSync(inProject("docs/workflows", name), "utf8");
    writeFileSync(join(folder, name), text.replaceAll("your-org/pi-review@main", "./"));
  }

  const action = readFileSync(inProject("action.yml"), "utf8");
  const { inputs, runs } = parse(action);
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }]));
  const jobs = { action: { "runs-on": "ubuntu-latest", steps: runs.steps } };

  writeFileSync(join(REPOSITORY, "action.yml"), action);
  writeFileSync(
    join(folder, "steps.yml"),
    stringify({ on: { workflow_call: { inputs: typed } }, jobs }),
  );
}
