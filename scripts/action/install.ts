// The action's first step: installs the build of an earlier run, or builds this copy.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { manifest } from "../project.ts";
import { runNpm } from "../run.ts";
import { announce, runTask } from "../task.ts";
import { FOLDER, TOOL, variable } from "./runner.ts";
import { restore, save } from "./signed-artifact.ts";

const SECRET = /KEY|SECRET|TOKEN|PASSWORD/;

await runTask(async () => {
  if (await restore("build", TOOL)) announce("using the build of an earlier run");
  else {
    // Dependencies' install scripts have no use for the job's secrets.
    const names = Object.keys(process.env).filter(
      (name) => SECRET.test(name) && !/^(npm|node)_/i.test(name),
    );
    const env = Object.fromEntries(names.map((name) => [name, ""]));
    const tarball = join(FOLDER, `${manifest.name}-${manifest.version}.tgz`);

    await runNpm(["pack", "--loglevel=warn", `--pack-destination=${FOLDER}`], { env });
    await runNpm(["install", "--global", `--prefix=${TOOL}`, tarball], { cwd: FOLDER, env });
    save("build", TOOL);
  }

  appendFileSync(variable("GITHUB_PATH"), `${join(TOOL, "bin")}\n`);
});
