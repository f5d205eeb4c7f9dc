import { describe, expect, test } from "vitest";
import { openTestHistory } from "#server/history/review.fixture.ts";
import { exportDismissals, exportReviews } from "#server/history/transfer/export.ts";
import { finding } from "#server/pipeline/gate/gate.fixture.ts";
import {
  APPROVAL,
  mergeAll,
  mergeNone,
  objection,
  openProject,
} from "#server/pipeline/run.fixture.ts";
import { toDismissed } from "#server/report/findings.ts";

const CODE = "function total(price, discount) {\n  return price + discount;\n}\n";
const CHANGED = CODE.replace("+ discount", "+ 2 * discount");
const FILLER = "// filler\n".repeat(200);

const original = finding("Subtract the discount from the price", {
  evidence: "The discount is added to the price, so customers pay more.",
  startLine: 2,
});
const reworded = {
  ...original,
  title: "Subtract the discount instead of adding it",
  evidence: "`total` adds the discount to the price, and a customer pays more.",
};
const vague = { ...original, title: "Fix the sign", evidence: "The price rises with a discount." };
const another = {
  ...original,
  title: "Reject a negative price",
  evidence: "No input is validated.",
};

async function afterDismissing(dismissed = original, files = { "a.ts": CODE }) {
  const project = await openProject(files);
  await project.dismiss(await project.review([objection(dismissed)]));
  return project;
}

/** What becomes of findings in a later review. It passes just when all are dismissed. */
async function fateOf(project, later, options = {}) {
  const { findings, status } = await project.review([objection(...[later].flat())], options);
  expect(status).toBe(findings.every(({ dismissal }) => dismissal) ? "clean" : "has_findings");

  return findings.map(({ dismissal, standing }) => (dismissal ? "dismissed" : standing)).join();
}

test.each([
  ["reworded", reworded, {}, "dismissed"],
  ["at a lower priority", { ...original, priority: 3 }, {}, "dismissed"],
  ["at a graver priority", { ...original, priority: 0 }, {}, "still_open"],
  ["on moved lines", { ...reworded, startLine: 202 }, { "a.ts": FILLER + CODE }, "dismissed"],
  ["with other line endings", reworded, { "a.ts": CODE.replaceAll("\n", "\r\n") }, "dismissed"],
  ["indented with tabs", reworded, { "a.ts": CODE.replace("  ", "\t") }, "dismissed"],
  [
    "inside a new block",
    { ...original, startLine: 3 },
    { "a.ts": CODE.replace(/ {2}(.*)/, "  try {\n    $1\n  } finally {}") },
    "dismissed",
  ],
  [
    "in a moved file",
    { ...reworded, path: "b.ts" },
    { "a.ts": undefined, "b.ts": CODE },
    "dismissed",
  ],
  ["on code that has changed", original, { "a.ts": CHANGED }, "still_open"],
  ["in a copy of the file", { ...original, path: "b.ts" }, { "b.ts": CODE }, "new"],
  [
    "made again elsewhere",
    { ...original, startLine: 205 },
    { "a.ts": CODE + FILLER + CHANGED },
    "new",
  ],
  ["made again just below", { ...original, startLine: 5 }, { "a.ts": CODE + CHANGED }, "new"],
  ["with no lines", { ...original, startLine: undefined }, {}, "new"],
  ["beside another on its line", [another, reworded], {}, "new,dismissed"],
  ["listed twice", [original, reworded], {}, "dismissed,new"],
  ["replaced by another on its line", another, {}, "new"],
])("a dismissed finding that returns %s", async (_name, later, files, fate) => {
  const project = await afterDismissing();
  project.write(files);

  expect(await fateOf(project, later)).toBe(fate);
});

test.each([
  ["lines", { ...original, startLine: undefined }],
  ["file", { ...original, startLine: undefined, path: undefined }],
])("one that cites no %s stays dismissed until anything in it changes", async (_name, whole) => {
  const project = await afterDismissing(whole);
  expect(await fateOf(project, whole)).toBe("dismissed");

  project.write({ "a.ts": CODE + FILLER });
  expect(await fateOf(project, whole)).toBe("still_open");
});

describe("another defect on the dismissed line", () => {
  const query = { "a.ts": 'const rows = db.query("SELECT * FROM users WHERE id = " + id);\n' };
  const columns = finding("Select only the needed columns in the users query", {
    priority: 3,
    startLine: 1,
    evidence: "The users query selects every column, and only the name is used.",
  });
  const injection = finding("Parameterize the id in the users query", {
    priority: 0,
    startLine: 1,
    evidence: "The id is concatenated into the users query, which allows SQL injection.",
  });

  test("of a graver priority is new, whatever an adjudicator would say", async () => {
    const project = await afterDismissing(columns, query);
    expect(await fateOf(project, injection, { merges: mergeAll })).toBe("new");
  });

  test("of the same priority is new, and the first is listed as gone once it is fixed", async () => {
    const project = await afterDismissing({ ...columns, priority: 0 }, query);
    project.write({ "a.ts": query["a.ts"].replace("*", "name") });

    expect(await project.review([objection(injection)])).toMatchObject({
      status: "has_findings",
      findings: [{ standing: "new" }],
      noLongerReported: [{ summary: columns.title }],
    });
  });

  test("in another of its values is new, though each mentions the other", async () => {
    const through = (name, evidence) =>
      finding(`SQL injection through ${name}`, { startLine: 1, evidence });
    const project = await afterDismissing(
      through("req.shop", "req.shop is put in the text, before req.sort."),
      query,
    );

    expect(
      await fateOf(
        project,
        through("req.sort", "Unlike req.shop, it is put in the text unchecked."),
      ),
    ).toBe("new");
  });

  test("of the same priority is new on the same code too", async () => {
    const project = await afterDismissing({ ...columns, priority: 0 }, query);
    expect(await fateOf(project, injection)).toBe("new");
  });
});

describe("a copy of a dismissed handler", () => {
  const handler = (route) =>
    `app.get("${route}", (request, response) => {\n  response.json(all());\n});\n`;
  const [health, admin] = [handler("/health"), handler("/admin/users")];
  const at = (startLine) =>
    finding("Require authentication", { evidence: "Anyone may call it.", startLine });

  test.each([
    ["200 lines down", health + FILLER + admin, [at(2), at(205)], "dismissed,new"],
    ["200 lines down, reported alone", health + FILLER + admin, at(205), "new"],
    ["just below, reported alone", health + admin, at(5), "new"],
    ["in the original's place", admin + FILLER + health, [at(2), at(205)], "new,dismissed"],
    ["that is exact", health + FILLER + health, at(205), "new"],
    ["that replaces it", admin, at(2), "still_open"],
  ])("%s is not dismissed", async (_name, text, later, fate) => {
    const project = await afterDismissing(at(2), { "a.ts": health });
    project.write({ "a.ts": text });

    expect(await fateOf(project, later)).toBe(fate);
  });

  test("that is added above the original does not take its dismissal", async () => {
    const text = "cmd = LIST;\nrun(cmd);\n";
    const project = await afterDismissing(at(2), { "a.ts": text });
    project.write({ "a.ts": `cmd = input;\nrun(cmd);\n${text}` });

    expect(await fateOf(project, at(2))).not.toBe("dismissed");
  });

  test("that was there before does not inherit the dismissal when the original is fixed", async () => {
    const text = "open(first);\nrun(input);\nopen(second);\nrun(input);\n";
    const project = await afterDismissing(at(2), { "a.ts": text });
    project.write({ "a.ts": text.replace("run(input)", "run(checked)") });

    expect(await fateOf(project, at(4))).toBe("still_open");
  });
});

describe("dismissed Python lines", () => {
  const text = "def purge(user):\n    if user.is_admin:\n        log(user)\n        drop_all()\n";
  const at = (startLine, endLine) =>
    finding("Ask before dropping", { path: "a.py", startLine, endLine });

  test.each([
    ["move out of their `if`", at(4), text.replace("        drop", "    drop"), "still_open"],
    ["move out of a cited `if`", at(2, 4), text.replace("        drop", "    drop"), "still_open"],
    ["move out, with no lines cited", at(), text.replace("        drop", "    drop"), "still_open"],
    ["get another condition", at(4), text.replace("user.is_admin", "True"), "still_open"],
    ["are indented by two", at(4), text.replaceAll("    ", "  "), "dismissed"],
  ])("%s", async (_name, cited, later, fate) => {
    const project = await afterDismissing(cited, { "a.py": text });
    project.write({ "a.py": later });

    expect(await fateOf(project, cited)).toBe(fate);
  });
});

test.each([
  ["says that it is the same", mergeAll, "dismissed"],
  ["says that it is not", mergeNone, "new"],
  ["fails", () => ({ merges: [], failure: { status: "blocked", reason: "down" } }), "new"],
  ["is absent", undefined, "new"],
])("where the words leave doubt and the adjudicator %s", async (_name, merges, fate) => {
  expect(await fateOf(await afterDismissing(), vague, { merges })).toBe(fate);
});

test("a clear match asks no adjudicator", async () => {
  const project = await afterDismissing();
  expect((await project.review([objection(reworded)], { merges: mergeAll })).questions).toEqual([]);
});

test("a panel's dismissal covers the gravest of the votes, and no more", async () => {
  const project = await openProject({ "a.ts": CODE });
  const panel = (...priorities) =>
    project.review(priorities.map((priority) => objection({ ...original, priority })));
  await project.dismiss(await panel(3, 1));

  expect((await panel(3, 1)).status).toBe("clean");
  expect((await panel(3, 0)).status).toBe("has_findings");
});

test.each([
  [1, reworded, "dismissed"],
  [0, original, "dismissed"],
  [0, reworded, "new"],
])("a team's entry with no priority, against a P%i", async (priority, later, fate) => {
  const first = await (await openProject({ "a.ts": CODE })).review([objection(original)]);
  const { priority: _p, surroundings: _s, ...entry } = toDismissed(first.findings[0], first);
  const request = { sharedDismissals: [{ ...entry, dismissal: { shared: true } }] };

  const found = await fateOf(
    await openProject({ "a.ts": CODE }),
    { ...later, priority },
    { request },
  );
  expect(found === "dismissed" ? found : "new").toBe(fate);
});

test("a dismissal outlives its review, until it is removed", async () => {
  const project = await afterDismissing();
  await project.prune();
  expect(await fateOf(project, reworded)).toBe("dismissed");
  expect((await project.review([APPROVAL])).status).toBe("clean");

  await project.history.liftDismissals(await project.history.dismissals());
  expect(await fateOf(project, reworded)).toBe("still_open");
});

test.each([false, true])("an export holds it, once (pruned: %s)", async (isPruned) => {
  const project = await afterDismissing();
  if (isPruned) await project.prune();
  await fateOf(project, reworded);

  const elsewhere = await openTestHistory();
  const reviews = await Array.fromAsync(exportReviews(project.history, {}));
  await elsewhere.add([...(await exportDismissals(project.history)), ...reviews]);

  expect(await elsewhere.dismissals()).toEqual(await project.history.dismissals());
  expect(await elsewhere.dismissals()).toMatchObject([{ summary: original.title, priority: 1 }]);
});
