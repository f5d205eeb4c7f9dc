import { describe, expect } from "vitest";
import { test } from "../support/fixture.ts";
import {
  approve,
  byReviewer,
  fail,
  finding,
  merge,
  requestChanges,
  submit,
  verdict,
} from "../support/model/replies.ts";
import { PRICE_AFTER, PRICE_BEFORE } from "../support/sandbox.ts";
import { expectExit } from "./expectations.ts";

const ROUND = ["--uncommitted", "--incremental"];
const code = (name: string, count: number) =>
  Array.from(
    { length: count },
    (_, i) => `export const ${name}${i} = compute(${i}, "${name}");\n`,
  ).join("");

/** Runs a round, and gives the requests that it made. */
async function round(sandbox, model, args = ROUND, options = {}) {
  const from = model.requests.length;
  const result = await sandbox.run(args, options);
  const requests = model.requests.slice(from);
  const bytes = requests.reduce((sum, { body }) => sum + JSON.stringify(body).length, 0);

  return { ...result, record: result.record, requests, bytes, prompt: requests[0]?.prompt };
}

describe("an unchanged target", () => {
  test("gives the earlier result with no model call, under today's dismissals", async ({
    sandbox,
    model,
  }) => {
    const reworded = finding({
      title: "Stop overcharging",
      evidence: "A plus stands for a minus.",
    });
    const lone = finding({
      title: "Validate the type of the argument",
      evidence: "Text is accepted.",
      startLine: 1,
    });
    model.answers(
      byReviewer({
        r1: requestChanges(),
        r2: requestChanges(reworded),
        r3: requestChanges(lone),
        adjudicator: merge(["r1#F1", "r2#F1"]),
        verifier: verdict("refuted"),
      }),
    );
    const panel = [...ROUND, "--reviewers=3"];
    const first = await round(sandbox, model, panel);
    const second = await round(sandbox, model, panel);

    expectExit(second, 1);
    expect(second.requests).toEqual([]);
    expect(second.record.usage).toBeUndefined();
    expect(second.record.target.incremental).toMatchObject({
      buildsOn: first.record.id,
      unchanged: true,
    });
    expect(second.record).toMatchObject({
      confirmedClusters: [{ sourceFindingIds: ["r1#F1", "r2#F1"] }],
      advisories: [{ verification: { verdict: "refuted" } }],
    });

    await sandbox.run(["dismiss", first.record.id, "C1", "--reason=Intended"]);
    const third = await round(sandbox, model, panel);
    expectExit(third, 0);
    expect(third.requests).toEqual([]);
  });

  test("costs nothing after a rebase, and its findings move with their lines", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    const { repo } = sandbox;
    const header = code("a", 10);
    repo.write({ "src/price.js": header + PRICE_BEFORE });
    repo.git("commit", "-qam", "Add constants");
    repo.write({ "src/price.js": header + PRICE_AFTER });
    model.answers(requestChanges(finding({ startLine: 12 })));
    await round(sandbox, model);

    repo.write({ "src/price.js": `// Prices.\n${header}${PRICE_BEFORE}` });
    repo.git("commit", "-qam", "Add a comment");
    repo.write({ "src/price.js": `// Prices.\n${header}${PRICE_AFTER}` });
    const second = await round(sandbox, model);

    expectExit(second, 1);
    expect(second.requests).toEqual([]);
    expect(second.record.findings).toMatchObject([{ location: { startLine: 13 } }]);
  });
});

describe("a later round", () => {
  test("keeps a committed finding that was refuted on other content", async ({
    sandbox,
    model,
  }) => {
    const { repo } = sandbox;
    const committed = ["--base=main", "--head=topic", "--incremental"];
    repo.git("switch", "--quiet", "-c", "topic");
    repo.commit("Add the discount");
    model.answers(requestChanges());
    await sandbox.run(committed);

    repo.write({ "src/price.js": PRICE_AFTER.replace("  return", "  discount *= -1;\n  return") });
    model.answers(byReviewer({}));
    expectExit(await sandbox.run(["--uncommitted"]), 0);

    repo.git("checkout", "--", ".");
    repo.commit("Explain it", { "notes.md": "Prices.\n" });
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    expectExit(await sandbox.run(committed), 1);
  });

  test("sends at most 15% of the bytes after a one-line fix in 4,000 lines", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    sandbox.repo.write({ "src/a.js": code("a", 2000), "src/b.js": code("b", 2000) });
    model.answers(requestChanges(finding({ path: "src/a.js", startLine: 701 })));
    const first = await round(sandbox, model, [...ROUND, "--model=acme/m2"]);

    sandbox.repo.write({ "src/a.js": code("a", 2000).replace("compute(700,", "checked(700,") });
    model.answers(byReviewer({ verifier: verdict("refuted") }));
    const second = await round(sandbox, model, [...ROUND, "--model=acme/m2"]);

    expectExit(second, 0);
    expect(second.bytes).toBeLessThan(0.15 * first.bytes);
    expect(second.prompt).toContain("701 +export const a700 = checked(");
    expect(second.prompt).toMatch(/rewritten or taken back.*compute\(700,/s);
    expect(second.stderr).toContain(`builds on review ${first.record.id.slice(0, 8)}`);
    expect(second.record.coverage).toMatchObject([
      { path: "src/a.js", state: "reviewed", seenIn: [first.record.id, second.record.id] },
      { path: "src/b.js", state: "reviewed", seenIn: [first.record.id] },
      { path: "src/price.js", seenIn: [first.record.id] },
    ]);
  });

  test("reviews a fix that undoes a committed edit", async ({ sandbox, model }) => {
    const branch = ["--base=main", "--incremental"];
    sandbox.repo.git("checkout", "-qb", "work");
    sandbox.repo.commit("Add the discount", { "src/b.js": code("b", 3) });
    model.answers(requestChanges());
    await round(sandbox, model, branch);

    sandbox.repo.write({ "src/price.js": PRICE_BEFORE });
    model.answers(byReviewer({ verifier: verdict("refuted") }));
    const second = await round(sandbox, model, branch);

    expectExit(second, 0);
    expect(second.prompt).toMatch(/rewritten or taken back.*price \+ discount/s);
  });

  test("gives a fix its function, although the last round showed it", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    const pay = (last) =>
      `function pay() {\n  authorize();\n${"  step();\n".repeat(20)}  ${last};\n}\n`;
    sandbox.repo.write({ "src/pay.js": pay("charge(1)") + code("a", 50) });
    model.answers(approve());
    await round(sandbox, model);

    sandbox.repo.write({ "src/pay.js": pay("charge(2)") + code("a", 50) });
    const { prompt } = await round(sandbox, model);

    expect(prompt).toContain("2|   authorize();");
    expect(prompt).not.toContain("a49");
  });

  test("keeps a finding open, and an advisory listed, in code that it does not show", async ({
    sandbox,
    model,
  }) => {
    const note = finding({
      title: "Name the unit",
      evidence: "Cents or dollars?",
      priority: 3,
      actionable: false,
      startLine: 1,
    });
    model.answers(requestChanges(finding(), note));
    await round(sandbox, model);

    model.answers(byReviewer({ verifier: verdict("unsure") }));
    for (const name of ["b", "c"]) {
      sandbox.repo.write({ [`src/${name}.js`]: code(name, 3) });
      const later = await round(sandbox, model);

      expectExit(later, 1);
      expect(later.prompt).not.toContain("+  return price + discount");
      expect(later.record.findings).toMatchObject([{ carriedFrom: expect.any(String) }]);
      expect(later.record.noLongerReported).toBeUndefined();
      expect(later.stdout).toMatch(/From Earlier Rounds.*\n.*Name the unit/);
    }
  });

  test("under --no-verify, shows the file of an open finding again", async ({ sandbox, model }) => {
    sandbox.repo.write({ "src/a.js": code("a", 3) });
    model.answers(requestChanges());
    await round(sandbox, model, [...ROUND, "--no-verify"]);

    sandbox.repo.write({ "src/b.js": code("b", 3) });
    const second = await round(sandbox, model, [...ROUND, "--no-verify"]);

    expect(second.prompt).toContain("+  return price + discount");
    expect(second.prompt).not.toContain("+export const a0");
  });

  test("fails over a finding whose shared dismissal was revoked since", async ({
    sandbox,
    model,
  }) => {
    model.answers(requestChanges());
    const { record } = await sandbox.run(["--uncommitted"]);
    await sandbox.run(["dismiss", record.id, "F1", "--shared", "--reason=Intended"]);
    sandbox.repo.git("add", ".pi-review-dismissals.json");
    sandbox.repo.git("commit", "-qm", "Dismiss");

    // Another computer, on which the finding has never been open.
    const options = { env: { PI_REVIEW_DATA_DIR: `${sandbox.root.path}/other` } };
    expectExit(await round(sandbox, model, ROUND, options), 0);
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    sandbox.repo.write({ "src/b.js": code("b", 3) });
    expectExit(await round(sandbox, model, ROUND, options), 0);

    sandbox.repo.git("rm", "-q", ".pi-review-dismissals.json");
    sandbox.repo.git("commit", "-qm", "Revoke");
    expectExit(await round(sandbox, model, ROUND, options), 1);
  });

  test("builds on an imported review, in another clone", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(requestChanges());
    const first = await round(sandbox, model);
    sandbox.root.write({ "last.jsonl": (await sandbox.run(["export"])).stdout });

    const clone = sandbox.createRepository("checkout");
    clone.git("pull", "-q", sandbox.repo.path, "main");
    clone.write({ "src/price.js": PRICE_AFTER, "src/b.js": code("b", 3) });
    const options = { cwd: clone.path, env: { PI_REVIEW_DATA_DIR: `${sandbox.root.path}/ci` } };
    await sandbox.run(["import", `${sandbox.root.path}/last.jsonl`], options);
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    const second = await round(sandbox, model, ROUND, options);

    expectExit(second, 1);
    expect(second.record.target.incremental.buildsOn).toBe(first.record.id);
    expect(second.prompt).not.toContain("+  return price + discount");
  });

  test("is retried on the same increment, with the same open findings", async ({
    sandbox,
    model,
  }) => {
    const panel = [...ROUND, "--reviewers=2"];
    model.answers(requestChanges());
    const first = await round(sandbox, model, panel);

    sandbox.repo.write({ "src/b.js": code("b", 3) });
    model.answers(byReviewer({ r2: fail(401, "no access") }));
    const failed = await round(sandbox, model, panel);
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    const retried = await round(sandbox, model, ["retry", failed.record.id]);

    expectExit(retried, 1);
    expect(retried.record.target.incremental.buildsOn).toBe(first.record.id);
    expect(retried.prompt).not.toContain("+  return price + discount");
  });
});

describe("the whole target is reviewed, with the reason,", () => {
  const commitRules = ({ repo }) => {
    repo.write({ "AGENTS.md": "Prices are in cents.\n" });
    repo.git("add", "AGENTS.md");
    repo.git("commit", "-qm", "Add rules");
  };

  test.for([
    { why: "had other models", flags: ["--model=acme/m2"] },
    { why: "had other options", flags: ["--fail-on=P1"] },
    { why: "had other project rules", between: commitRules },
    { why: "ended as blocked", reply: fail(401, "no access") },
    { why: "named no actionable finding", reply: submit({ verdict: "request_changes" }) },
  ])(
    "if the earlier review $why",
    async ({ why, flags = [], between, reply }, { sandbox, model }) => {
      model.answers(reply ?? approve());
      await round(sandbox, model);

      between?.(sandbox);
      sandbox.repo.write({ "src/b.js": code("b", 3) });
      model.answers(approve());
      const second = await round(sandbox, model, [...ROUND, ...flags]);

      expect(second.stderr).toMatch(new RegExp(`whole target is reviewed: .*${why}`));
      expect(second.prompt).toContain("+  return price + discount");
    },
  );

  test("if a review that the last one built on was pruned", async ({ sandbox, model }) => {
    await sandbox.run(["config", "set", "incremental", "true"]);
    model.answers(requestChanges());
    await sandbox.run(["--uncommitted"]);
    model.answers(byReviewer({ verifier: verdict("refuted") }));
    sandbox.repo.write({ "src/b.js": code("b", 3) });
    expectExit(await sandbox.run(["--uncommitted"]), 0);

    await sandbox.run(["prune", "--older-than=0d", "--status=has_findings"]);
    const third = await round(sandbox, model, ["--uncommitted"]);

    expect(third.stderr).toMatch(/whole target is reviewed: .*has been deleted/);
    expect(third.prompt).toContain("+  return price + discount");
  });
});
