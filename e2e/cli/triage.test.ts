// Reading findings, and acting on them, without a browser.

import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { describe, expect } from "vitest";
import { test } from "../support/fixture.ts";
import {
  approve,
  byReviewer,
  call,
  fail,
  finding,
  inTurns,
  requestChanges,
  verdict,
} from "../support/model/replies.ts";
import { PRICE_AFTER, PRICE_BEFORE } from "../support/sandbox.ts";
import { expectExit, expectUserError } from "./expectations.ts";

const terminal = { columns: 100, rows: 60 };
const fixable = finding({
  quote: "return price + discount;",
  suggestion: "return price - discount;",
});
const priceIn = ({ repo }) => readFileSync(join(repo.path, "src/price.js"), "utf8");
const shown = ({ stdout }) => stripVTControlCharacters(stdout).replaceAll("\r", "");

test("on a terminal, a report reads as a compiler's, and has no record", {
  tags: "extended",
}, async ({ sandbox, model }) => {
  model.answers(requestChanges());
  const options = { terminal, cwd: join(sandbox.repo.path, "src") };
  const result = await sandbox.run(["--uncommitted", "--reviewers=2"], options);

  expect(result.code).toBe(1);
  expect(shown(result)).toMatch(
    /P1 Subtract the discount from the price {2}C1 · unanimous\n {2}--> price.js:2\n +2 \| {3}return price \+ discount;\n {2}evidence /,
  );
  expect(shown(result)).toMatch(
    /HAS FINDINGS .*\nreview (\w{8}) .*\nnext: pi-review ask \1 C1 .*\n$/,
  );
  expect(shown(result)).not.toContain("PI_REVIEW_META_JSON");
});

describe("--format prompt and quickfix", () => {
  test("fit many findings into 8 KB, and say what is left out", async ({ sandbox, model }) => {
    const many = Array.from({ length: 40 }, (_, n) =>
      finding({
        title: `Fix defect ${n}`,
        priority: n === 39 ? 0 : 2,
        evidence: `${n} 分`.repeat(500),
      }),
    );
    model.answers(requestChanges(...many));
    const result = await sandbox.run(["--uncommitted", "--format=prompt"]);

    expectExit(result, 1);
    expect(result.records).toEqual([]);
    expect(Buffer.byteLength(result.stdout)).toBeLessThanOrEqual(8000);
    expect(result.stdout).toMatch(/^HAS FINDINGS: .*?## F40 \[P0\]/s);
    expect(result.stdout).toMatch(/Left out: .*3\d more findings to fix. `pi-review show \w{8} /);

    const lines = (await sandbox.run(["show", "--format=quickfix"])).stdout.split("\n");
    expect(lines[0]).toBe("src/price.js:2:1: error: [P0] Fix defect 39 (F40)");
    expect(lines).toHaveLength(41);
  });

  test("never make a failed review look clean, and nor does `findings`", async ({
    sandbox,
    model,
  }) => {
    model.answers(fail(401, "no access"));
    const result = await sandbox.run(["--uncommitted", "--format=prompt"]);

    expectExit(result, 4);
    expect(result.stdout).toMatch(/^BLOCKED: .*This is not a pass/s);
    expect((await sandbox.run(["show", "--format=quickfix"])).stdout).toMatch(/error: BLOCKED/);
    expect(await sandbox.run(["findings", "--format=json"])).toMatchObject({ code: 4, stdout: "" });
  });
});

test("an id may be left out, be `last`, or be a commit", { tags: "extended" }, async ({
  sandbox,
}) => {
  const idOf = async (...words) => (await sandbox.run(["show", ...words])).record.id;
  sandbox.repo.commit("Add the discount");
  const first = (await sandbox.run(["--commit=HEAD"])).record.id;

  sandbox.repo.git("checkout", "-qb", "work");
  expectUserError(await sandbox.run(["show"]), /the branch work has no review yet/);
  sandbox.repo.write({ "a.js": "1;\n" });
  const second = (await sandbox.run(["--uncommitted"])).record.id;

  expect([await idOf(), await idOf("last"), await idOf("HEAD")]).toEqual([second, second, first]);
  expectUserError(await sandbox.run(["show", "HEAD~1"]), /no review ends at commit/);
});

test("`findings` lists what is open across reviews, at today's lines", {
  tags: "extended",
}, async ({ sandbox, model }) => {
  const open = async () => JSON.parse((await sandbox.run(["findings", "--json"])).stdout);
  model.answers(requestChanges());
  const first = (await sandbox.run(["--uncommitted"])).record.id.slice(0, 8);

  sandbox.repo.commit("Add the discount");
  sandbox.repo.write({ "tax.js": "tax();\n" });
  model.answers(
    requestChanges(finding({ title: "Round the tax", priority: 2, path: "tax.js", startLine: 1 })),
  );
  await sandbox.run(["@tax.js"]);
  sandbox.repo.write({ "src/price.js": `// Prices.\n${PRICE_AFTER}` });

  expect(await open()).toMatchObject([
    { id: `${first}:F1`, location: { startLine: 3 } },
    { path: "tax.js" },
  ]);
  expect((await sandbox.run(["findings"])).stdout).toMatch(/price.js:3\n +3 \| {3}return price \+/);

  expectExit(await sandbox.run(["accept", `${first}:F1`]), 0);
  expectExit(await sandbox.run(["dismiss", "F1", "--reason=Intended"]), 0);
  expect(await open()).toHaveLength(1);

  expectExit(await sandbox.run(["fixed", first, "F1"]), 0);
  const { stdout } = await sandbox.run(["findings", "--format=prompt"]);
  expect(stdout).toMatch(/^NEEDS HUMAN: 0 open findings, and 1 marked as fixed/);
});

test("a finding whose file is reverted closes, and opens again with it", {
  tags: "extended",
}, async ({ sandbox, model }) => {
  const isOpen = async () => (await sandbox.run(["findings"])).stdout.includes("Subtract");
  sandbox.repo.write({ "tax.js": "1;\n" });
  model.answers(requestChanges());
  await sandbox.run(["--uncommitted"]);

  model.answers(byReviewer({ verifier: verdict("confirmed") }));
  sandbox.repo.write({ "src/price.js": PRICE_BEFORE });
  expect([(await sandbox.run(["--uncommitted"])).code, await isOpen()]).toEqual([0, false]);
  sandbox.repo.write({ "src/price.js": PRICE_AFTER, "tax.js": "2;\n" });
  expect([(await sandbox.run(["--uncommitted"])).code, await isOpen()]).toEqual([1, true]);
});

describe("apply", () => {
  test("shows a diff, asks, and keeps the file's line ends and byte-order mark", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    model.answers(requestChanges(fixable));
    await sandbox.run(["--uncommitted"]);
    const saved = (text) => `\uFEFF// Moved down.\n${text}`.replaceAll("\n", "\r\n");
    sandbox.repo.write({ "src/price.js": saved(PRICE_AFTER) });

    const unasked = await sandbox.run(["apply", "F1"]);
    expectExit(unasked, 2);
    expect(unasked.stdout).toContain("-  return price + discount;\n+  return price - discount;\n");
    expect(priceIn(sandbox)).toBe(saved(PRICE_AFTER));

    const asking = sandbox.start(["apply", "last", "F1"], { terminal });
    await asking.waitFor(/Write this to src\/price.js/);
    asking.child.stdin.write("y\n");
    expectExit(await asking.ended, 0);
    expect(priceIn(sandbox)).toBe(saved(PRICE_BEFORE));
  });

  test("adds lines only once", { tags: "extended" }, async ({ sandbox, model }) => {
    model.answers(
      requestChanges(
        finding({
          quote: "  return price + discount;",
          suggestion: "  discount = -discount;\n  return price + discount;",
        }),
      ),
    );
    await sandbox.run(["--uncommitted"]);

    expectExit(await sandbox.run(["apply", "F1", "--yes"]), 0);
    expectUserError(await sandbox.run(["apply", "F1", "--yes"]), /already at src\/price.js/);
    expect(priceIn(sandbox).match(/-discount/g)).toHaveLength(1);
  });

  test("writes nothing over changed lines, or outside the checkout", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(requestChanges(fixable));
    await sandbox.run(["--uncommitted"]);

    for (const text of [PRICE_AFTER.replace("+ d", "+ 2 * d"), PRICE_AFTER.replace("  ", "\t")]) {
      sandbox.repo.write({ "src/price.js": text });
      expectUserError(await sandbox.run(["apply", "F1", "--yes"]), /has changed since the review/);
      expect(priceIn(sandbox)).toBe(text);
    }

    sandbox.root.write({ "elsewhere/price.js": PRICE_AFTER });
    sandbox.repo.git("rm", "-qrf", "src");
    symlinkSync("../elsewhere", join(sandbox.repo.path, "src"));
    expectUserError(await sandbox.run(["apply", "F1", "--yes"]), /leads outside/);
  });
});

describe("ask", () => {
  test("gets a stored answer about a panel's finding, and changes no result", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    model.answers(
      byReviewer({ r1: approve(), r2: requestChanges(), verifier: verdict("confirmed") }),
    );
    const { record } = await sandbox.run(["--uncommitted", "--model=acme/m1", "--model=acme/m2"]);

    const refuted = call("submit_verdict", {
      verdict: "refuted",
      reason: "Discounts are negative.",
    });
    model.answers(inTurns(call("read", { path: "src/price.js" }), refuted));
    const result = await sandbox.run(["ask", "C1", "It's", "negative"]);

    expectExit(result, 0);
    expect(model.requests.at(-1)).toMatchObject({
      body: { model: "m2" },
      prompt: expect.stringMatching(/Subtract the discount.*It's negative/s),
      toolResults: [expect.stringContaining("price + discount")],
    });
    expect(result.stdout).toMatch(
      /^Discounts are negative.*next: pi-review dismiss \w{8} C1 --reason /s,
    );

    const exported = (await sandbox.run(["export"])).stdout;
    expect(JSON.parse(exported)).toMatchObject({
      record,
      triage: {},
      answers: [{ findingId: "C1" }],
    });

    const env = { PI_REVIEW_DATA_DIR: `${sandbox.root.path}/other` };
    await sandbox.run(["import", "-"], { env, stdin: exported });
    expect(shown(await sandbox.run(["show"], { env, terminal }))).toMatch(
      /answer +Discounts are negative/,
    );
  });

  test("takes an answer in prose, and reports a failure", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(requestChanges());
    await sandbox.run(["--uncommitted"]);

    model.answers(inTurns({ text: "Because of line 2." }, { text: "" }));
    const answered = await sandbox.run(["ask", "F1", "Why?", "--json"]);
    expect(JSON.parse(answered.stdout)).toMatchObject({ text: "Because of line 2." });

    model.answers(fail(401, "no access"));
    expect(await sandbox.run(["ask", "F1", "Why?"])).toMatchObject({ code: 4, stdout: "" });
    expect(model.requests.at(-1)?.prompt).toContain("Because of line 2.");
  });
});
