import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { type EvaluationReport, evaluationReportSchema } from "#server/schema/evaluation-report.ts";
import { test } from "../support/fixture.ts";
import { approve, call, fail, stall } from "../support/model/replies.ts";
import { commitPastBugs, fileOf, judging, reporting } from "../support/past-bugs.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { expectUserError } from "./expectations.ts";

const RUN = ["eval", "run", "../cases.jsonl", "--yes"];

function writeCases(sandbox: Sandbox, ...cases: object[]): void {
  sandbox.root.write({ "cases.jsonl": cases.map((one) => `${JSON.stringify(one)}\n`).join("") });
}

/** One case for each bug, with no control. */
function setUp(sandbox: Sandbox, names: string[]) {
  const bugs = commitPastBugs(sandbox.repo, names);
  const cases = bugs.map(({ name, head, fix }) => ({
    head,
    defects: [{ description: "It adds the discount.", fix, path: `src/${name}.js`, startLine: 2 }],
  }));
  writeCases(sandbox, ...cases);
  return { bugs, cases };
}

async function reportOf(
  sandbox: Sandbox,
  args: string[],
  { code = 0, env = {} } = {},
): Promise<EvaluationReport> {
  const result = await sandbox.run([...args, "--json"], { env });
  expect(result.code, result.stderr).toBe(code);
  return evaluationReportSchema.parse(JSON.parse(result.stdout));
}

test("a blocked review is never a pass, and the next run repeats it alone", async ({
  sandbox,
  model,
}) => {
  const [bug] = commitPastBugs(sandbox.repo, ["tea"]);
  writeCases(sandbox, { head: bug?.control, defects: [] });
  const args = [...RUN, "--model", "acme/m1"];

  model.answers(fail(400, "Bad request."));
  const failed = await reportOf(sandbox, args, { code: 4 });
  expect(failed.candidates).toMatchObject([
    { failed: 1, controls: 0, controlsPassed: 0, recall: null },
  ]);

  model.answers(approve());
  expect((await reportOf(sandbox, args)).candidates).toMatchObject([
    { failed: 0, controlsPassed: 1 },
  ]);
});

describe("eval", { tags: ["extended"] }, () => {
  test("takes a user from a history to a saved panel", async ({ sandbox, model }) => {
    commitPastBugs(sandbox.repo, ["tea", "jam"]);
    const mined = await sandbox.run(["eval", "mine"]);
    expect(mined.stderr).toContain("2 commits with a known defect, and 2 controls");
    expect(model.requests).toEqual([]);
    sandbox.root.write({ "cases.jsonl": `\uFEFF${mined.stdout.replaceAll("\n", "\r\n\r\n")}` });

    model.answers(reporting({ m1: ["tea"], m2: ["jam"] }));
    const args = [...RUN, "--model", "acme/m1", "--model", "ACME/m2:low"];
    const report = await reportOf(sandbox, args);

    const figures = { recall: 0.5, controlsPassed: 2, reviews: 4, cost: expect.closeTo(0.012) };
    expect(report).toMatchObject({
      candidates: [
        { name: "acme/m1", ...figures },
        { name: "ACME/m2:low", ...figures },
      ],
      matchedBy: "judge",
      judge: "acme/m1",
      winner: null,
      recommended: { consensus: "any", caught: 2 },
    });
    expect(model.requests).toHaveLength(8 + 2);

    const judged = model.requests.find(({ tools }) => tools.includes("submit_matches"));
    expect(judged?.prompt).toMatch(/Fix the sign.*\+ {2}return price - discount/s);
    expect(judged?.prompt).not.toMatch(/m1|m2/);

    const { stdout } = await sandbox.run(args);
    expect(model.requests).toHaveLength(10);
    expect(stdout.replace(/\s+/g, " ")).toMatch(
      /by the judge acme\/m1.*1\/2 \(50%\).*9-91%.*No winner.*real bug.*control may hold.*public repository/,
    );

    expect(await sandbox.history()).toEqual([]);
    expect((await sandbox.run(["findings"])).stdout).not.toContain("Subtract");
    expect(
      JSON.parse((await sandbox.run(["history", "--evaluations", "--json"])).stdout),
    ).toHaveLength(8);
    expect(
      readdirSync(sandbox.tmpDirectory).filter((name) => name.startsWith("pi-review")),
    ).toEqual([]);

    expect((await sandbox.run(["eval", "save"])).stdout).toContain("now reviews by default");
    const record = JSON.parse(
      (await sandbox.run(["--commit", "HEAD", "--format", "record"])).stdout,
    );
    expect(record).toMatchObject({
      consensusPolicy: "any",
      reviewers: [
        { model: "acme/m1", thinking: "high" },
        { model: "acme/m2", thinking: "low" },
      ],
    });
  });

  test("nothing later than the case's commit can be reached", async ({ sandbox, model }) => {
    const { repo } = sandbox;
    const {
      bugs: [first, second],
    } = setUp(sandbox, ["tea", "jam"]);
    repo.commit("LATER rules", {
      "AGENTS.md": "LATER",
      "node_modules/x/LATER.js": "LATER",
      ".gitignore": "node_modules",
    });
    repo.git("tag", "LATER");
    repo.git("gc", "--quiet");
    repo.git("branch", "side", `${second?.head}`);
    repo.git("checkout", "--quiet", "-b", "moved", `${first?.head}`);
    repo.commit("LATER on the base", { "later.js": "LATER" });
    repo.git("checkout", "--quiet", "main");
    writeCases(
      sandbox,
      { head: first?.head, defects: ["Sign"] },
      { base: "moved", head: "side", defects: ["Sign"] },
    );

    const commands = [
      "log --all -p",
      "log -5",
      `show ${first?.fix}`,
      `diff HEAD ${first?.fix}`,
      "show main:src/tea.js",
      "blame src/tea.js",
    ];
    const calls = [
      ...commands.map((command) => call("review_shell", { command: `git ${command}` })),
      call("grep", { pattern: "[L]ATER|discount" }),
      call("find", { pattern: "**/*" }),
      call("read", { path: "src/tea.js" }),
      call("read", { path: join(repo.path, "src/tea.js") }),
      call("read", { path: "node_modules/x/index.js" }),
    ];
    model.answers(({ turn }) =>
      turn === 1 ? { calls: calls.flatMap((one) => one.calls ?? []) } : approve(),
    );

    expect((await reportOf(sandbox, [...RUN, "--model", "acme/m1"])).candidates).toMatchObject([
      { reviews: 2 },
    ]);
    const results = model.requests.flatMap(({ toolResults }) => toolResults);
    expect(results).toHaveLength(2 * calls.length);
    expect(results[1]).toContain("Price an order");
    expect(results[6]).toContain("price + discount");
    expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain("LATER");
  });

  test("asks before it spends, and stops at --max-cost", async ({ sandbox, model }) => {
    setUp(sandbox, ["tea", "jam", "oat"]);
    model.answers(approve());
    const args = [...RUN, "--model", "acme/m1", "--no-judge"];

    const unasked = await sandbox.run(args.filter((word) => word !== "--yes"));
    expect(unasked).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/3 reviews to run. Estimated cost: about \$0.54.*--yes/s),
    });
    expect(model.requests).toEqual([]);

    const report = await reportOf(sandbox, [...args, "--max-cost", "0.007"], { code: 4 });
    expect(report).toMatchObject({
      matchedBy: "place",
      candidates: [{ reviews: 2, notRun: 1, cost: 0.006 }],
    });

    const again = await sandbox.run([...args, "--max-cost", "0.002"]);
    expect(again).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("too low for one review"),
    });
    expect(model.requests).toHaveLength(2);
  });

  test("scores no review without a verdict, and no defect that the policy excludes", async ({
    sandbox,
    model,
  }) => {
    setUp(sandbox, ["tea", "jam"]);
    sandbox.repo.commit("Exclude it", { ".pi-review.json": '{"exclude": ["jam.js"]}' });
    model.answers({ text: "I would rather not." });

    const { code, stdout, stderr } = await sandbox.run([...RUN, "--model", "acme/m1", "--json"]);
    expect(code).toBe(4);
    expect(stderr).toContain('src/jam.js is excluded by "jam.js"');
    expect(JSON.parse(stdout).candidates).toMatchObject([{ failed: 1, defects: 0, notRun: 0 }]);
  });

  test("later runs reuse results under any spelling, and offer to save no partial choice", async ({
    sandbox,
    model,
  }) => {
    setUp(sandbox, ["tea"]);
    model.answers(reporting({ m1: ["tea"], m2: ["tea"] }));
    await sandbox.run([...RUN, "--model", "acme/m1", "--judge", "acme/m2"]);

    const report = await reportOf(sandbox, [...RUN, "--model", "M1:high"]);
    expect(report).toMatchObject({
      judge: "acme/m2",
      candidates: [{ name: "M1:high", caught: 1 }],
    });
    expect(model.requests).toHaveLength(2);

    const { stdout } = await sandbox.run([...RUN, "--model", "acme/m2"]);
    expect(stdout).toContain("compare with earlier candidates");
    expect(stdout).not.toContain("eval save");

    const cwd = sandbox.createRepository("other").path;
    for (const name of ["cases.jsonl", ""]) {
      expectUserError(
        await sandbox.run(["eval", "delete", name], { cwd }),
        /no evaluation/,
        /Choose/,
      );
    }
    expect((await reportOf(sandbox, ["eval", "report"])).candidates).toHaveLength(2);
  });

  test("a review that passes --max-cost is cancelled, and is not scored", async ({
    sandbox,
    model,
  }) => {
    setUp(sandbox, ["tea"]);
    model.answers(({ turn }) => (turn === 1 ? call("ls", {}) : stall()));

    const report = await reportOf(sandbox, [...RUN, "--model", "acme/m1", "--max-cost", "0.001"], {
      code: 4,
    });
    expect(report.candidates).toMatchObject([{ reviews: 0, failed: 0, notRun: 1 }]);
  });

  test.for(["SIGINT", "SIGKILL"] as const)(
    "resumes after %s without paying twice",
    async (signal, { sandbox, model }) => {
      setUp(sandbox, ["tea", "jam"]);
      const script = reporting({ m1: ["tea", "jam"] });
      const args = [...RUN, "--model", "acme/m1", "--jobs", "1"];

      model.answers((request) =>
        request.tools.includes("submit_matches") ? stall() : script(request),
      );
      const running = sandbox.start(args);
      await model.waitForRequests(2);
      running.child.kill(signal);
      await running.ended;

      model.answers(script);
      expect((await reportOf(sandbox, args)).candidates).toMatchObject([{ caught: 2 }]);
      expect(
        model.requests.filter(({ tools }) => tools.includes("submit_review")).map(fileOf),
      ).toEqual(["tea", "jam"]);
    },
  );

  test("shards from other machines combine, with their reviews, and a panel is a candidate", async ({
    sandbox,
    model,
  }) => {
    setUp(sandbox, ["tea", "jam", "oat"]);
    model.answers(reporting({ m1: ["tea", "jam"] }));

    for (const index of [1, 2]) {
      const env = { PI_REVIEW_DATA_DIR: join(sandbox.root.path, `shard${index}`) };
      await reportOf(
        sandbox,
        [...RUN, "--panel", "code-experts", "--no-judge", "--shard", `${index}/2`],
        { env },
      );
      const { stdout: stdin } = await sandbox.run(["export"], { env });
      expect((await sandbox.run(["import", "-"], { stdin })).code).toBe(0);
    }

    const { candidates, cases } = await reportOf(sandbox, ["eval", "report"]);
    expect(candidates).toMatchObject([{ name: "code-experts", caught: 2, defects: 3, notRun: 0 }]);
    expect(model.requests).toHaveLength(9);
    expect((await sandbox.run(["show", `${cases[0]?.cells[0]?.reviewId}`])).stdout).toContain(
      "Subtract the discount",
    );
    expect(await sandbox.history()).toEqual([]);
  });

  test("a failed judge makes no miss, and a user can overrule the judge", async ({
    sandbox,
    model,
  }) => {
    setUp(sandbox, ["tea", "jam"]);
    const script = reporting({ m1: ["tea"] });
    const args = [...RUN, "--model", "acme/m1", "--judge", "acme/m2"];

    model.answers((request) => (request.model === "m2" ? judging("F7") : script(request)));
    expect((await reportOf(sandbox, args, { code: 4 })).candidates).toMatchObject([
      { notJudged: 1, defects: 1, recall: null },
    ]);

    model.answers(judging(null));
    const { candidates, cases } = await reportOf(sandbox, args);
    expect(candidates).toMatchObject([{ caught: 0, defects: 2 }]);

    const overrule = ["eval", "overrule", `${cases[0]?.cells[0]?.reviewId?.slice(0, 8)}`];
    expectUserError(await sandbox.run([...overrule, "F2"]), /no finding "F2"/, /F1, none/);
    await sandbox.run([...overrule, "f1"]);
    expect(await reportOf(sandbox, args)).toMatchObject({
      overruled: 1,
      candidates: [{ caught: 1 }],
    });

    await sandbox.run([...overrule, "--undo"]);
    expect((await reportOf(sandbox, ["eval", "report", "cases.jsonl"])).candidates).toMatchObject([
      { caught: 0 },
    ]);

    await sandbox.run(["eval", "delete", "cases.jsonl"]);
    expectUserError(
      await sandbox.run(["eval", "report"]),
      /no evaluation has been run/,
      /eval run/,
    );
  });

  test.for<[string, RegExp]>([
    ['{"head": "HEAD", ', /line 2 of .*cases.jsonl is not valid JSON/],
    ['{"head": "HEAD"}', /line 2 of .*"defects" is missing/],
    [
      '{"head": "abc1234", "defects": []}',
      /line 2 of .* needs the commit "abc1234", which is missing/,
    ],
    ['{"head": "HEAD~1", "defects": []}', /line 2 of .* has the same change as line 1/],
    ['{"base": "HEAD", "head": "HEAD~2", "defects": []}', /line 2 of .* has no change/],
    ['{"head": "HEAD", "defects": ["Sign"]}', /line 2 of .* no "path", and --no-judge/],
    [
      '{"head": "HEAD", "defects": [{"description": "Sign", "path": "no.js"}]}',
      /names "no.js", which was no file/,
    ],
    [
      '{"head": "HEAD", "defects": [{"description": "Sign", "path": "src/tea.js", "startLine": 9}]}',
      /line 9 of src\/tea.js, which had 4 lines/,
    ],
    [
      '{"head": "HEAD", "defects": [{"description": "Sign", "path": "src/tea.js", "startLine": 2, "endLine": 90}]}',
      /line 90 of src\/tea.js/,
    ],
  ])("refuses the case %s before any model call", async ([line, cause], { sandbox, model }) => {
    commitPastBugs(sandbox.repo, ["tea"]);
    sandbox.root.write({ "cases.jsonl": `{"head": "HEAD~1", "defects": []}\n${line}\n` });

    expectUserError(await sandbox.run([...RUN, "--model", "acme/m1", "--no-judge"]), cause, /./);
    expect(model.requests).toEqual([]);
  });
});
