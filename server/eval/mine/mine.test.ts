/** @module-tag extended */

import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createRepository } from "../../../e2e/support/folder.ts";
import { type MiningOptions, mineCases } from "./mine.ts";

const SOUND = `export function total(order) {
  const price = order.price * order.count;
  const net = price - order.discount;
  return round(net, "half-up", order.currency);
}
`;
const FAULTY = SOUND.replace("price - order", "price + order");
const FAULT = "  const net = price + order.discount;";

function setUp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mine-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env: Record<string, string | undefined> = { PATH: process.env.PATH, HOME: folder };
  const repo = createRepository(join(folder, "shop"), env as NodeJS.ProcessEnv);
  repo.commit("Start", { "README.md": "Shop\n" });

  const mine = (options: Partial<MiningOptions> = {}) =>
    mineCases(
      { cwd: repo.path, paths: [], ...options },
      { scratch: mkdtempSync(join(folder, "scratch-")), env: env as NodeJS.ProcessEnv },
    );
  const bugs = async (options?: Partial<MiningOptions>) =>
    (await mine(options)).filter(({ defects }) => defects.length > 0);

  return { repo, env, folder, mine, bugs };
}

function lines(name: string, count: number): string {
  return Array.from(
    { length: count },
    (_, n) => `export const ${name}${n} = load("${name}", ${n});\n`,
  ).join("");
}

test("a case holds the commit, the faulty lines as they were, and the fix's message", async () => {
  const { repo, mine } = setUp();
  const base = repo.git("rev-parse", "HEAD");
  const head = repo.commit("Total an order", { "src/größe 1.js": FAULTY });
  const control = repo.commit("Load rates", { "src/rates.js": lines("rate", 5) });
  repo.commit("Explain it", { "src/größe 1.js": `// One.\n// Two.\n${FAULTY}` });
  const fix = repo.commit("Fix the discount's sign\n\nIt was added.", {
    "src/größe 1.js": `// One.\n// Two.\n${SOUND}`,
    "test/total.test.js": lines("check", 100),
  });

  const place = { path: "src/größe 1.js", startLine: 3, endLine: 3, code: FAULT };
  const description = "Fix the discount's sign\n\nIt was added.";
  expect(await mine()).toEqual([
    {
      id: head.slice(0, 8),
      title: "Total an order",
      base,
      head,
      defects: [{ description, fix, tracedBy: "blame", ...place }],
    },
    { id: control.slice(0, 8), title: "Load rates", base: head, head: control, defects: [] },
  ]);
});

const wrapped = (text: string) => text.replace(/ = price (.) /, " =\n    price $1\n    ");

test.for<[string, string, (text: string) => string]>([
  ["a rename", "lib/sum.js", (text) => text],
  ["a move into another file", "src/other.js", (text) => lines("other", 30) + text],
  ["new indentation", "src/total.js", (text) => text.replaceAll("  ", "\t")],
  ["new line endings", "src/total.js", (text) => text.replaceAll("\n", "\r\n")],
  ["dropped semicolons", "src/total.js", (text) => text.replaceAll(";", "").replaceAll('"', "'")],
  ["a wrapped line", "src/total.js", wrapped],
  ["a renamed variable", "src/total.js", (text) => text.replaceAll("net", "due")],
])("sees through %s", async ([, path, change]) => {
  const { repo, bugs } = setUp();
  repo.commit("Load others", { "src/other.js": lines("other", 30) });
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  repo.git("rm", "--quiet", "src/total.js");
  repo.commit("Tidy up", { [path]: change(FAULTY) });
  repo.commit("Fix the sign", { [path]: change(SOUND) });

  expect(await bugs()).toMatchObject([
    { head, defects: [{ path: "src/total.js", startLine: 3, code: FAULT }] },
  ]);
});

test("sees through a formatter's brackets when the fix only adds to the line", async () => {
  const { repo, bugs } = setUp();
  const text = (value: string) => ({ "a.js": `send(request.url, ${value}, options.timeout);\n` });
  const head = repo.commit("Send", text("(headers['host'])"));
  repo.commit("Update the style", text("headers.host"));
  repo.commit("Fix a crash", text("headers.host || fallback"));

  expect(await bugs()).toMatchObject([{ head }]);
});

test("passes over a submodule, and names that git cannot be given back", async () => {
  const { repo, bugs } = setUp();
  const latin1 = Buffer.concat([
    Buffer.from(`${repo.path}/caf`),
    Buffer.from([0xe9]),
    Buffer.from(".js"),
  ]);
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  for (const [message, text, digit] of [
    ["Write", FAULTY, "1"],
    ["Fix a crash", SOUND, "2"],
  ] as const) {
    if (process.platform === "linux") writeFileSync(latin1, text);
    repo.write({ "spaced.js ": text });
    repo.git("add", "--all");
    repo.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},engine`);
    repo.git("commit", "--quiet", "-m", message);
  }
  repo.commit("Fix the sign", { "src/total.js": SOUND });

  expect(await bugs()).toMatchObject([{ head }]);
});

test("a commit that a merge or new indentation fixed is no control", async () => {
  const { repo, mine } = setUp();
  const loop = (indent: string) => ({
    "a.py": `for x in items:\n    add(x)\n${indent}return total\n`,
  });
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  repo.commit("Sum", loop("    "));
  repo.commit("Load", { "b.js": lines("b", 4) });
  repo.commit("Fix an early return", loop(""));
  repo.git("checkout", "--quiet", "-b", "side");
  repo.commit("Try this", {
    "b.js": lines("b", 4).replace(", 1)", ", 7)"),
    "c.js": lines("c", 90),
  });
  repo.git("checkout", "--quiet", "-");
  repo.git(
    "merge",
    "--quiet",
    "--no-ff",
    "side",
    "-m",
    "Merge pull request #2 from side\n\nFix the rate",
  );
  repo.commit("Fix the sign", { "src/total.js": SOUND });

  expect((await mine()).map((one) => one.head)).toEqual([head]);
});

test("blames the commit that changed the faulty part of an older line", async () => {
  const { repo, bugs } = setUp();
  repo.commit("Total an order", { "src/total.js": SOUND });
  const head = repo.commit("Simplify", { "src/total.js": FAULTY });
  repo.commit("Fix the sign", { "src/total.js": SOUND });

  expect(await bugs()).toMatchObject([{ head }]);
});

test("honours .git-blame-ignore-revs, however it was saved", async () => {
  const { repo, bugs } = setUp();
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  const rewritten = repo.commit("Migrate", {
    "src/total.js": FAULTY.replace(FAULT, "  const net = add(price, order.discount);"),
  });
  repo.commit("Fix the sign", {
    "src/total.js": FAULTY.replace(FAULT, "  const net = sub(price, order.discount);"),
  });
  expect(await bugs()).toMatchObject([{ head: rewritten }]);

  const unknown = "f".repeat(40);
  repo.write({
    ".git-blame-ignore-revs": `\uFEFF${rewritten.toUpperCase()} # Migrate\r\n\r\n${unknown}\r\n`,
  });
  expect(await bugs()).toMatchObject([{ head, defects: [{ startLine: 3 }] }]);
});

test("trusts a Fixes: trailer over blame", async () => {
  const { repo, bugs } = setUp();
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  repo.commit("Call it", { "src/pay.js": "pay(total(order));\n" });
  repo.commit(
    `Negate discounts with whitespace in them\n\nFixes: ${head.slice(0, 12)} ("Total an order")`,
    {
      "src/pay.js": "pay(total(negated(order)));\n",
    },
  );

  expect(await bugs()).toMatchObject([
    { head, defects: [{ tracedBy: "message", path: "src/total.js" }] },
  ]);
});

test("trusts a revert, unless it was reverted too", async () => {
  const { repo, bugs } = setUp();
  repo.commit("Total an order", { "src/total.js": SOUND });
  const head = repo.commit("Simplify", { "src/total.js": FAULTY });
  repo.git("revert", "--no-edit", "HEAD");
  expect(await bugs()).toMatchObject([
    { head, defects: [{ tracedBy: "revert", startLine: 3, code: FAULT }] },
  ]);

  repo.git("revert", "--no-edit", "HEAD");
  await expect(bugs()).rejects.toThrow("found no usable fix");
});

test("a missing check is traced by the lines around it, and two fixes make one case", async () => {
  const { repo, bugs } = setUp();
  const head = repo.commit("Total an order", { "src/total.js": FAULTY + lines("fee", 20) });
  repo.commit("Fix the sign", { "src/total.js": SOUND + lines("fee", 20) });
  repo.commit("fix: crash with no fees", {
    "src/total.js":
      SOUND + lines("fee", 20).replace("export const fee15", "if (!ready) init();\n$&"),
  });

  expect(await bugs()).toMatchObject([
    { head, defects: [{ startLine: 3 }, { startLine: 19, endLine: 22 }] },
  ]);
});

const DOCSTRING =
  'def total(order):\n    """Sum.\n\n    >>> total(x)\n    x + 1\n    """\n    return 1\n';

test.for<[string, string, string, string, string]>([
  ["docs", "Fix the guide", "docs/guide.js", FAULTY, SOUND],
  ["a test", "Fix the sum", "src/total.test.js", FAULTY, SOUND],
  ["a typo", "Fix typo", "src/total.js", FAULTY, SOUND],
  ["a comment", "Fix it", "src/total.js", `${SOUND}run(); // twice\n`, `${SOUND}run(); // once\n`],
  ["a docstring", "Fix it", "total.py", DOCSTRING, DOCSTRING.replace("+ 1", "- 1")],
  [
    "a message",
    "Fix it",
    "a.js",
    'say("we could not find teh file");\n',
    'say("we could not find the file");\n',
  ],
  ["a feature", "feat: a fix button", "src/total.js", FAULTY, SOUND],
  ["a large fix", "Fix rates", "src/rates.js", lines("rate", 60), lines("fee", 60)],
  [
    "a fix of a large commit",
    "Fix it",
    "src/total.js",
    FAULTY + lines("a", 900),
    SOUND + lines("a", 900),
  ],
])("leaves out %s", async ([, message, path, before, after]) => {
  const { repo, mine } = setUp();
  repo.commit("Write it", { [path]: before });
  repo.commit(message, { [path]: after });

  await expect(mine()).rejects.toThrow("found no usable fix in this history");
});

test("leaves out a tangled fix, and makes a control of no commit that it touched", async () => {
  const { repo, mine } = setUp();
  repo.commit("One", { "a.js": lines("a", 4) });
  repo.commit("Two", { "b.js": lines("b", 4) });
  const head = repo.commit("Total an order", { "src/total.js": FAULTY });
  repo.commit("Large", { "c.js": lines("c", 200) });
  repo.commit("Docs", { "docs/a.md": lines("d", 5) });
  const control = repo.commit("Untouched", { "e.js": lines("e", 6) });
  repo.commit("Fix both", {
    "a.js": lines("a", 4).replace(", 1)", ", 7)"),
    "b.js": lines("b", 4).replace(", 1)", ", 7)"),
  });
  repo.commit("Fix the sign", { "src/total.js": SOUND });

  for (const limit of [undefined, 2]) {
    expect((await mine({ limit })).map((one) => one.head)).toEqual([head, control]);
  }
});

test("--since, --limit and paths narrow it", async () => {
  const { repo, env, bugs, mine } = setUp();
  const heads = ["a", "b", "c"].map((name, index) => {
    env.GIT_COMMITTER_DATE = `${2030 + index}-06-01T00:00:00Z`;
    const head = repo.commit("Write", { [`${name}/total.js`]: FAULTY.replaceAll("order", name) });
    repo.commit("Fix the sign", { [`${name}/total.js`]: SOUND.replaceAll("order", name) });
    return head;
  });
  const found = async (options: Partial<MiningOptions>) =>
    (await bugs(options)).map(({ head }) => head);

  expect(await found({})).toEqual(heads.toReversed());
  expect(await found({ since: Date.parse("2031-01-01") })).toEqual([heads[2], heads[1]]);
  expect(await found({ limit: 1 })).toEqual([heads[2]]);
  expect(await found({ cwd: join(repo.path, "a"), paths: ["../b"] })).toEqual([heads[1]]);
  await expect(mine({ paths: ["z"] })).rejects.toThrow('no commit of this repository touches "z"');
});

test("refuses a shallow clone", async () => {
  const { repo, folder, mine } = setUp();
  repo.commit("More", { "a.js": FAULTY });
  repo.git("clone", "--quiet", "--depth=1", `file://${repo.path}`, "../shallow");

  await expect(mine({ cwd: join(folder, "shallow") })).rejects.toThrow("this clone is shallow");
});
