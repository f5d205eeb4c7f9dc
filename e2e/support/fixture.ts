import { test as base } from "vitest";
import { startGitHub } from "./forge/github.ts";
import { startGitLab } from "./forge/gitlab.ts";
import type { Hosted } from "./forge/hosted.ts";
import { type ModelServer, startModelServer } from "./model/server.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

export const FORGES = ["GitHub", "GitLab"] as const;

interface Fixtures {
  model: ModelServer;
  /** Connected to `model`. */
  sandbox: Sandbox;
  /** With no Pi configuration and no credentials. */
  bareSandbox: Sandbox;
  /** The remote and the API of `sandbox`. */
  github: Hosted;
  /** The same, on the forge that `forgeName` is overridden to. */
  forge: Hosted;
  forgeName: (typeof FORGES)[number];
}

export const test = base.extend<Fixtures>({
  model: async ({ task: _task }, use) => {
    const model = await startModelServer();
    await use(model);
    await model.close();
  },
  bareSandbox: async ({ task: _task }, use) => {
    const sandbox = createSandbox();
    await use(sandbox);
    await sandbox.close();
  },
  sandbox: async ({ bareSandbox, model }, use) => {
    bareSandbox.connect(model.url);
    await use(bareSandbox);
  },
  forgeName: "GitHub",
  forge: async ({ sandbox, forgeName }, use) => {
    const forge = await (forgeName === "GitHub" ? startGitHub : startGitLab)(sandbox);
    await use(forge);
    await forge.close();
  },
  github: async ({ sandbox }, use) => {
    const github = await startGitHub(sandbox);
    await use(github);
    await github.close();
  },
});
