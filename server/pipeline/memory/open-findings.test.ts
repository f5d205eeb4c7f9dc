import { expect, test } from "vitest";
import { finding } from "#server/pipeline/gate/gate.fixture.ts";
import { APPROVAL, objection, openProject } from "#server/pipeline/run.fixture.ts";

const CODE = "function total(price, discount) {\n  return price + discount;\n}\n";
const GUARDED = CODE.replace("  return", "  discount = -discount;\n  return");
const SIGN = finding("Subtract the discount", { priority: 0, startLine: 2 });
const CONFIRMS = { verdict: "confirmed" };

async function afterReporting(reported = SIGN, options = {}) {
  const project = await openProject({ "a.ts": CODE, "b.ts": "total(1, 2);\n" });
  const { target } = await project.review([objection(reported)], options);
  const open = async () =>
    (await project.history.openFindings(target)).filter(({ closed }) => !closed);

  return { ...project, open };
}

test("undoing a fix beside the cited line reopens the finding", async () => {
  const { write, review } = await afterReporting();
  write({ "a.ts": GUARDED });
  await review([APPROVAL], { verdict: "refuted" });

  write({ "b.ts": "total(2, 3);\n" });
  expect(await review([APPROVAL], CONFIRMS)).toMatchObject({ status: "clean", claims: [] });
  write({ "a.ts": CODE });
  expect((await review([APPROVAL], CONFIRMS)).status).toBe("has_findings");
});

test.each([
  ["a caller", { ...SIGN, path: "b.ts", startLine: 1 }],
  ["no file", { ...SIGN, path: undefined, startLine: undefined }],
])("one that cites %s follows the files that raised it", async (_name, reported) => {
  const { write, review } = await afterReporting(reported, { paths: ["a.ts"] });
  write({ "c.ts": "1;\n" });

  expect((await review([APPROVAL], { ...CONFIRMS, paths: ["c.ts"] })).status).toBe("clean");
  expect((await review([APPROVAL], { ...CONFIRMS, paths: ["a.ts", "c.ts"] })).status).toBe(
    "has_findings",
  );
});

test("one whose file was moved and edited is verified there", async () => {
  const { write, review } = await afterReporting();
  write({ "a.ts": undefined, "c.ts": CODE.replace("total", "sum") });

  expect(await review([APPROVAL], CONFIRMS)).toMatchObject({
    status: "has_findings",
    findings: [{ path: "c.ts" }],
  });
});

test("a milder report of the same code leaves its priority", async () => {
  const { review, open } = await afterReporting();
  await review([objection({ ...SIGN, priority: 3 })]);

  expect(await open()).toMatchObject([{ finding: { priority: 0 } }]);
  expect((await review([APPROVAL], { ...CONFIRMS, failOn: 1 })).status).toBe("has_findings");
});
