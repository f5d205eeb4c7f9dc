import { existsSync, readdirSync } from "node:fs";
import { saveSnapshot } from "#server/config/snapshot.ts";
import { inProject, projectRoot } from "../project.ts";
import { runNode, runPackageBinary } from "../run.ts";
import { announce } from "../task.ts";
import { fingerprintSources } from "./fingerprint.ts";
import { forgetBuild, isBuilt, recordBuild } from "./stamp.ts";

export async function buildIfStale(): Promise<void> {
  if (isBuilt(fingerprintSources())) saveSnapshot(projectRoot);
  else await build();
}

export async function build(): Promise<void> {
  // Taken first, so that an edit made during the build leaves it stale.
  const fingerprint = fingerprintSources();
  forgetBuild();

  announce("building the dashboard");
  await runPackageBinary("next", "next", ["build"]);
  refuseLinkedExternals();

  // In a child, since this process may have started before esbuild was installed.
  announce("bundling the command");
  await runNode("bundling", [inProject("scripts/bundle.ts")]);

  announce("compiling the library");
  await runPackageBinary("typescript", "tsc", ["--project", "scripts/build/tsconfig.library.json"]);
  saveSnapshot(projectRoot);
  recordBuild(fingerprint);
}

/** Next reaches unbundled packages through symlinks, which `npm pack` silently drops. */
function refuseLinkedExternals(): void {
  const links = inProject(".next/node_modules");
  if (!existsSync(links)) return;

  throw new Error(
    `the dashboard imports ${readdirSync(links).join(", ")}, which an installed copy ` +
      "could not load.\nKeep that import out of app/, and reach it through the dashboard's host.",
  );
}
