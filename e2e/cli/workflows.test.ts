/** @module-tag extended */

// Runs the files of docs/teams.md as they are written.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, vi } from "vitest";
import { parse } from "yaml";
import { test } from "../support/fixture.ts";
import { createRunner, type Event, prebuiltAction } from "../support/forge/actions-runner.ts";
import { PROJECT, startGitLab } from "../support/forge/gitlab.ts";
import { type Hosted, USERS } from "../support/forge/hosted.ts";
import { approve, byReviewer, requestChanges } from "../support/model/replies.ts";
import type { ModelServer } from "../support/model/server.ts";
import { PRICE_AFTER, PRICE_BEFORE, type Sandbox } from "../support/sandbox.ts";

vi.setConfig({ testTimeout: 240_000 });

const GUIDE = readFileSync("docs/teams.md", "utf8");
const [GATE, PANEL] = ["docs/workflows/gate.yml", "docs/workflows/panel.yml"];
const KEY = { ANTHROPIC_API_KEY: "key-of-anthropic" };

/** Commits the guide's policy, after the pull request was opened. Every vendor's host is on loopback. */
function followGuide(sandbox: Sandbox, forge: Hosted, model: ModelServer): void {
  const providers = {
    anthropic: { baseUrl: model.url },
    openai: { baseUrl: `${model.url}/v1` },
    zai: { baseUrl: `${model.url}/v1` },
  };
  sandbox.pi.write({ "models.json": JSON.stringify({ providers }), "settings.json": "{}" });

  sandbox.repo.git("checkout", "--", ".");
  sandbox.repo.commit("Set a policy", {
    ".pi-review.json": `${/```json\n(.*?)```/s.exec(GUIDE)?.[1]}`,
  });
  sandbox.repo.git("push", "--quiet", "origin", "main");
  forge.viewer = USERS.bot;
}

function pullRequest({ head, base }: Hosted, action = "synchronize", ref = "main"): Event {
  const pull_request = { number: 7, head: { sha: head }, base: { sha: base, ref } };
  return { name: "pull_request", sha: head, payload: { action, pull_request } };
}

test("the guide shows gate.yml as it is", () => {
  expect(GUIDE).toContain(readFileSync(GATE, "utf8"));
});

test("gate.yml follows a pull request from its first push to the merge queue", async ({
  sandbox,
  github,
  model,
}) => {
  followGuide(sandbox, github, model);
  const runner = createRunner(sandbox, github, prebuiltAction(sandbox));
  async function check(event: Event, isClean: boolean) {
    model.requests.length = 0;
    const outcome = await runner.run(GATE, event, KEY);
    expect(outcome.passed, outcome.log).toEqual({ "pi-review": isClean });
    return outcome;
  }

  github.push({ "src/price.js": PRICE_AFTER });
  const first = pullRequest(github, "opened");
  model.answers(requestChanges());
  expect((await check(first, false)).summary).toContain("# Review: HAS FINDINGS");
  expect(model.requests.map(({ model, apiKey }) => [model, apiKey])).toEqual(
    Array(3).fill(["claude-sonnet-5", KEY.ANTHROPIC_API_KEY]),
  );
  expect(github.comments).toMatchObject([{ path: "src/price.js" }]);

  github.say(USERS.maintainer, "pi-review dismiss Discounts are negative.", github.comments[0]);
  const edited = await check(pullRequest(github, "edited"), true);
  expect(edited.summary).toContain("Dismissed by maintainer");
  expect(edited.log).toContain("using the build of an earlier run");
  expect(model.requests).toEqual([]);

  model.answers(byReviewer({}));
  github.push({ "src/tax.js": "export const tax = 2;\n" });
  expect((await check(pullRequest(github), true)).log).toContain(
    "reviewers are shown 1 of 3 changed lines",
  );

  github.author.git("pull", "--quiet", "--no-rebase", "--no-edit", github.remote, "main");
  const [head_sha, base_sha] = [
    github.author.git("rev-parse", "HEAD"),
    github.author.git("rev-parse", "FETCH_HEAD"),
  ];
  const head_ref = `refs/heads/gh-readonly-queue/main/pr-7-${base_sha}`;
  github.author.git("push", "--quiet", github.remote, `HEAD:${head_ref}`);
  const queued = await check(
    {
      name: "merge_group",
      sha: head_sha,
      payload: { merge_group: { head_sha, base_sha, head_ref } },
    },
    true,
  );
  expect(queued.log).toContain(`"headCommit":"${head_sha}"`);

  const posted = github.reviews[0]?.body;
  const again = await check(first, true);
  expect(again.log).toContain(`"headCommit":"${first.sha}"`);
  expect(again.log).toContain("has moved");
  expect(github.reviews).toMatchObject([{ body: posted }]);
});

test("an old run that is started again is held to the policy of today's base", async ({
  sandbox,
  github,
  model,
}) => {
  sandbox.repo.git("checkout", "--", ".");
  sandbox.repo.git("checkout", "--quiet", "-b", "lenient");
  const policy = { model: "anthropic/claude-sonnet-5", failOn: "P0" };
  sandbox.repo.commit("Allow more", { ".pi-review.json": JSON.stringify(policy) });
  sandbox.repo.git("push", "--quiet", "origin", "lenient");
  sandbox.repo.git("checkout", "--quiet", "main");
  followGuide(sandbox, github, model);

  github.push({ "src/price.js": PRICE_AFTER });
  model.answers(requestChanges());
  const runner = createRunner(sandbox, github, prebuiltAction(sandbox));
  const { passed, summary } = await runner.run(GATE, pullRequest(github, "opened", "lenient"), KEY);
  expect([passed, summary]).toEqual([
    { "pi-review": false },
    expect.stringContaining("HAS FINDINGS"),
  ]);
});

test("gate.yml uses no forged artifact, and fails a fork, which has no secrets", async ({
  sandbox,
  github,
  model,
}) => {
  followGuide(sandbox, github, model);
  const runner = createRunner(sandbox, github, prebuiltAction(sandbox));
  github.push({ "src/price.js": PRICE_AFTER });

  // A job of the pull request runs the action with a key and a model of its own.
  model.answers(approve());
  await runner.run(GATE, pullRequest(github), { ANTHROPIC_API_KEY: "another" });
  const forged = runner.artifacts.splice(0);
  model.answers(requestChanges());
  await runner.run(GATE, pullRequest(github), KEY);
  for (const [index, artifact] of runner.artifacts.entries())
    Object.assign(artifact, { content: forged[index]?.content });

  const { passed, log } = await runner.run(GATE, pullRequest(github), KEY);
  expect(passed).toEqual({ "pi-review": false });
  expect(log.match(/is not signed by this workflow/g)).toHaveLength(2);

  const fork = await runner.run(GATE, pullRequest(github), {});
  expect(fork).toMatchObject({
    passed: { "pi-review": false },
    log: expect.stringContaining("No review ran"),
  });
});

test("panel.yml gives each reviewer its own key, and merges, posts and dismisses", async ({
  sandbox,
  github,
  model,
}) => {
  followGuide(sandbox, github, model);
  const runner = createRunner(sandbox, github, prebuiltAction(sandbox));
  const secrets = { ...KEY, OPENAI_API_KEY: "key-of-openai", ZAI_API_KEY: "key-of-zai" };
  github.push({ "src/price.js": PRICE_AFTER });
  model.answers((request) => (request.model === "glm-5.3" ? approve() : requestChanges()));

  const first = await runner.run(PANEL, pullRequest(github), secrets);
  expect(first.passed, first.log).toEqual({ reviewer: true, "pi-review": false });
  expect(model.requests.map(({ apiKey }) => apiKey)).toEqual(Object.values(secrets));
  expect(github.comments).toMatchObject([{ body: expect.stringContaining("r1, r2") }]);

  github.say(USERS.maintainer, "pi-review dismiss Discounts are negative.", github.comments[0]);
  const second = await runner.run(PANEL, pullRequest(github), secrets);
  expect(second.passed, second.log).toEqual({ reviewer: true, "pi-review": true });

  const short = await runner.run(PANEL, pullRequest(github), KEY);
  expect(short.passed).toEqual({ reviewer: false, "pi-review": false });
});

test("gitlab-ci.yml reviews the pipeline's commit, reports and posts", async ({
  sandbox,
  model,
}) => {
  const gitlab = await startGitLab(sandbox);
  followGuide(sandbox, gitlab, model);
  const job = parse(readFileSync("docs/workflows/gitlab-ci.yml", "utf8"))["pi-review"];
  expect(readFileSync("README.md", "utf8")).toContain(`\n${job.before_script.join("\n")}`);

  const bin = prebuiltAction(sandbox);
  await execa("ln", ["-s", "run.sh", "pi-review"], { cwd: bin });
  async function pipeline(sha: string) {
    const clone = sandbox.createRepository(`builds/${model.requests.length}`);
    clone.git("remote", "add", "origin", gitlab.remote);
    clone.git("fetch", "--quiet", "origin", sha);
    clone.git("checkout", "--quiet", sha);

    const { GITLAB_HOST, GITLAB_REPO: _project, ...machine } = sandbox.env;
    const env = {
      ...machine,
      ...KEY,
      PATH: `${bin}:${machine.PATH}`,
      CI_SERVER_URL: "https://code.example.invalid",
      CI_API_V4_URL: `${GITLAB_HOST}/api/v4`,
      CI_COMMIT_SHA: sha,
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_PROJECT_PATH: PROJECT,
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    };
    const options = { cwd: clone.path, env, extendEnv: false, reject: false };
    const { exitCode, stderr } = await execa(
      "bash",
      ["-eo", "pipefail", "-c", job.script.join("\n")],
      options,
    );
    const report = readFileSync(join(clone.path, job.artifacts.reports.codequality), "utf8");
    return { exitCode, stderr, report: JSON.parse(report || "null") };
  }

  const first = gitlab.push({ "src/price.js": PRICE_AFTER });
  gitlab.author.git("push", "--quiet", gitlab.remote, "HEAD:refs/tags/main");
  model.answers(requestChanges());
  const failed = await pipeline(first);
  expect(failed, failed.stderr).toMatchObject({
    exitCode: 1,
    report: [
      {
        check_name: "pi-review/finding",
        severity: "critical",
        fingerprint: expect.any(String),
        location: { path: "src/price.js", lines: { begin: 2 } },
      },
    ],
  });
  expect([gitlab.reviews.length, gitlab.comments.length]).toEqual([1, 1]);

  model.answers(byReviewer({}));
  expect(
    await pipeline(gitlab.push({ "src/price.js": `${PRICE_BEFORE}// Fixed.\n` })),
  ).toMatchObject({ exitCode: 0, report: [] });

  model.answers(requestChanges());
  expect(await pipeline(first)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("has moved"),
  });
  expect(gitlab.reviews).toMatchObject([{ body: expect.stringContaining("CLEAN") }]);
  await gitlab.close();
});
