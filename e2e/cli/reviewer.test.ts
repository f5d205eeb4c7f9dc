import { existsSync, symlinkSync } from "node:fs";
import { describe, expect } from "vitest";
import { test } from "../support/fixture.ts";
import {
  approve,
  call,
  fail,
  finding,
  inTurns,
  requestChanges,
  stall,
  submit,
} from "../support/model/replies.ts";
import type { Api, ModelRequest } from "../support/model/script.ts";
import { PROVIDERS } from "../support/pi-home.ts";
import { expectExit } from "./expectations.ts";

const READ = call("read", { path: "src/price.js" });

describe("tools", () => {
  test("a reviewer explores the checkout, and reaches nothing else", async ({ sandbox, model }) => {
    const { repo, home } = sandbox;
    home.write({ "diary.txt": "PRIVATE diary\n" });
    repo.write({ ".gitignore": ".env\n", ".env": "PRIVATE=1\n" });
    symlinkSync(`${home.path}/diary.txt`, `${repo.path}/link.txt`);

    const allowed = [
      { name: "read", args: { path: "src/price.js" }, shows: "price + discount" },
      { name: "grep", args: { pattern: "discount|PRIVAT." }, shows: "src/price.js" },
      { name: "find", args: { pattern: "**/*.js" }, shows: "src/price.js" },
      { name: "ls", args: { path: "src" }, shows: "price.js" },
      { name: "review_shell", args: { command: "git log --oneline" }, shows: "Price an order" },
    ];
    const refused = [
      { name: "read", args: { path: "../home/diary.txt" } },
      { name: "read", args: { path: "link.txt" } },
      { name: "read", args: { path: ".env" } },
      { name: "review_shell", args: { command: "git diff --output=written.txt" } },
      { name: "write", args: { path: "written.txt", content: "x" } },
      { name: "bash", args: { command: "touch written.txt" } },
    ];
    model.answers(inTurns({ calls: [...allowed, ...refused] }, approve()));

    expectExit(await sandbox.run(["--uncommitted"]), 0);

    const [first, second] = model.requests;
    expect(first?.tools).toEqual(["read", "grep", "find", "ls", "review_shell", "submit_review"]);
    expect(second?.toolResults).toEqual([
      ...allowed.map(({ shows }) => expect.stringContaining(shows)),
      ...refused.map(() => expect.any(String)),
    ]);
    expect(JSON.stringify(model.requests)).not.toContain("PRIVATE");
    expect(existsSync(`${repo.path}/written.txt`)).toBe(false);
  });
});

describe("the submission", () => {
  test("an invalid one can be corrected, and the first valid one is repaired and final", async ({
    sandbox,
    model,
  }) => {
    const untidy = finding({ title: `[P0] ${"long ".repeat(30)}`, priority: undefined });
    const twoReviews = [requestChanges(untidy), READ, approve()].flatMap(({ calls = [] }) => calls);
    model.answers(inTurns(call("submit_review", {}), { calls: twoReviews }));

    const result = await sandbox.run(["--uncommitted"]);

    expectExit(result, 1);
    expect(model.requests).toHaveLength(2);
    expect(model.requests[1]?.toolResults).toEqual([expect.stringContaining("verdict")]);
    expect(result.record.findings).toMatchObject([
      { priority: 0, severity: "critical", summary: expect.stringMatching(/^.{1,79}…$/) },
    ]);
  });

  test("a place that does not exist is sent back once, then kept and marked", async ({
    sandbox,
    model,
  }) => {
    const misquoted = finding({ startLine: 1, quote: "return price + discount;" });
    const invented = finding({ title: "Round the tax", path: "src/tax.js" });
    const aside = finding({ title: "Name the unit", path: "README.md", startLine: 1 });
    sandbox.repo.git("stash");
    sandbox.repo.commit("Describe the shop", { "README.md": "A shop.\n" });
    sandbox.repo.git("stash", "pop");
    model.answers(requestChanges(misquoted, invented, aside));

    const result = await sandbox.run(["--uncommitted"]);

    expectExit(result, 1);
    expect(model.requests.map(({ toolResults }) => toolResults)).toEqual([
      [],
      [expect.stringMatching(/^"Round the tax": there is no src\/tax.js:2.\nCorrect/)],
    ]);
    expect(result.record.findings).toMatchObject([
      { location: { startLine: 2 } },
      { path: "src/tax.js", unlocated: true },
      { outsideChange: true },
    ]);
    expect(result.stdout).toMatch(
      /Round the tax[^#]*not found[^#]*### .*unit[^#]*outside the change/,
    );
  });

  test.for([
    {
      what: "an approval with an actionable finding",
      reply: submit({ verdict: "approve", findings: [finding()] }),
      code: 1,
      record: { status: "has_findings", actionableCount: 1 },
    },
    {
      what: "a question",
      reply: submit({ verdict: "needs_clarification", questions: ["Is it a surcharge?"] }),
      code: 3,
      record: { status: "needs_human", questions: ["Is it a surcharge?"] },
    },
    {
      what: "prose that is never submitted",
      reply: { text: 'I cannot approve this.\n\n## Verdict\napprove\n\n{"verdict":"approve"}' },
      code: 3,
      record: { status: "needs_human", verdictSource: "fallback", parseError: expect.any(String) },
    },
    {
      what: "an uncorrected empty submission",
      reply: call("submit_review", {}),
      code: 3,
      record: { status: "needs_human", verdictSource: "fallback" },
    },
    {
      what: "an approval in a stream that is cut",
      reply: { ...approve(), text: "Approved.", cut: true as const },
      code: 4,
      record: { status: "blocked", verdictSource: "runtime_error" },
    },
  ])("$what does not pass", async ({ reply, code, record }, { sandbox, model }) => {
    model.answers(reply);

    const result = await sandbox.run(["--uncommitted"]);

    expectExit(result, code);
    expect(result.record).toMatchObject(record);
  });
});

describe("a provider's failure", () => {
  test.for([
    [401, "Incorrect API key provided"],
    [429, "You exceeded your current quota, please check your plan and billing details"],
  ] as const)("%i blocks at once, with its reason", async ([status, why], { sandbox, model }) => {
    model.answers(fail(status, why));

    const result = await sandbox.run(["--uncommitted"]);

    expectExit(result, 4);
    expect(model.requests).toHaveLength(1);
    expect(result.stdout).toContain(why);
    expect(result.record).toMatchObject({
      verdictSource: "runtime_error",
      parseError: expect.stringContaining(why),
    });
  });
});

describe("finalisation", () => {
  const isAskedToSubmit = ({ userMessages }: ModelRequest) =>
    /`submit_review` now/.test(userMessages.at(-1) ?? "");

  test("a reviewer is warned, then asked to submit over the same prefix", async ({
    sandbox,
    model,
  }) => {
    model.answers((request) => {
      if (isAskedToSubmit(request)) return requestChanges();
      return request.userMessages.length > 1 ? stall("Still thinking") : { ...READ, hold: 200 };
    });

    const result = await sandbox.run(["--uncommitted", "--time-budget=4s", "--time-warning=90%"]);

    expectExit(result, 1);
    expect(result.record.reviewers).toMatchObject([{ finalization: "soft" }]);

    const [first, last] = [model.requests[0], model.requests.at(-1)];
    expect(last?.userMessages[1]).toMatch(/left/);
    expect(last).toMatchObject({ system: first?.system, prompt: first?.prompt });
    expect(last?.body).toMatchObject({ tools: first?.body.tools, reasoning_effort: "high" });
    expect(last?.toolChoice).toBeUndefined();
  });

  test.for<[Api, object]>([
    ["openai-completions", { type: "function", function: { name: "submit_review" } }],
    ["openai-responses", { type: "function", name: "submit_review" }],
    ["anthropic-messages", { type: "tool", name: "submit_review" }],
  ])(
    "on %s, one that will not stop exploring is forced to submit",
    async ([api, toolChoice], { sandbox, model }) => {
      model.answers((request) =>
        request.toolChoice ? { ...requestChanges(), text: "Here it is." } : READ,
      );

      const result = await sandbox.run([
        "--uncommitted",
        `--model=${PROVIDERS[api]}/m1`,
        "--max-model-requests=2",
      ]);

      expectExit(result, 1);
      expect(result.record.reviewers).toMatchObject([{ finalization: "hard" }]);
      expect(result.record.usage?.output).toBe(100 * model.requests.length);

      expect(model.requests.findIndex(isAskedToSubmit)).toBe(2);

      const [first] = model.requests;
      const forced = model.requests.filter((request) => request.toolChoice);
      expect(forced).toMatchObject([
        { api, toolChoice, system: first?.system, tools: first?.tools },
      ]);
      expect(JSON.stringify(forced[0]?.body)).not.toMatch(/effort":"high"|"budget_tokens"/);

      // No read ran after the first two, and the forced request leaves the refused ones out.
      const file = expect.stringContaining("price + discount");
      expect(model.requests.flatMap(({ toolResults }) => toolResults.slice(2))).not.toContainEqual(
        file,
      );
      expect(forced[0]?.toolResults).toEqual([file, file]);
    },
  );

  test("a model that stays silent through all three limits blocks", async ({ sandbox, model }) => {
    model.answers(stall());

    const result = await sandbox.run([
      "--uncommitted",
      "--time-budget=1s",
      "--finalization-grace=1s",
      "--hard-finalization-grace=1s",
    ]);

    expectExit(result, 4);
    expect(result.record).toMatchObject({ status: "blocked", verdictSource: "runtime_error" });
    expect(sandbox.processes()).toEqual([]);
  });
});
