import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect } from "vitest";
import type { Result, RunOptions } from "../../support/command.ts";
import { test } from "../../support/fixture.ts";
import { requestChanges } from "../../support/model/replies.ts";
import { expectExit, expectSettled } from "../expectations.ts";

/** Root may write anywhere, unless it gives that up. */
const AS_A_USER: RunOptions["under"] =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-fowner"] : undefined;

function expectKeptButUnsaved(result: Result, cause: RegExp): void {
  expectExit(result, 1);
  expect(result.record.findings).toHaveLength(1);
  expect(/warning: this review is not saved in history: .*/.exec(result.stderr)?.[0]).toMatch(
    cause,
  );
}

test("16 reviews at once on a new database are all stored", {
  tags: "extended",
  timeout: 240_000,
}, async ({ sandbox }) => {
  const results = await Promise.all(
    Array.from({ length: 16 }, () => sandbox.run(["--uncommitted"])),
  );

  for (const result of results) expectExit(result, 0);
  await expectSettled(
    sandbox,
    results.map(() => "clean"),
  );
});

test("a full data folder costs no result, and is usable once it has room", async ({
  sandbox,
  model,
}) => {
  model.answers(requestChanges());

  const full = await sandbox.run(["--uncommitted"], { under: ["prlimit", "--fsize=20000"] });

  expectKeptButUnsaved(full, /history\.db/);
  await expectSettled(sandbox, []);
});

test("a read-only data folder costs no result", async ({ sandbox, model }) => {
  model.answers(requestChanges());
  mkdirSync(sandbox.dataDirectory);
  writeFileSync(join(sandbox.dataDirectory, "other"), "");
  chmodSync(sandbox.dataDirectory, 0o500);

  const result = await sandbox.run(["--uncommitted"], { under: AS_A_USER });
  chmodSync(sandbox.dataDirectory, 0o700);

  expectKeptButUnsaved(result, /EACCES/);
});

// It waits for the lock three times, 10 s each.
test("a locked database is waited for, and then given up on", { tags: "extended" }, async ({
  sandbox,
  model,
}) => {
  await sandbox.run(["--uncommitted"]);
  const rival = new Database(join(sandbox.dataDirectory, "history.db"));
  model.answers(requestChanges());

  rival.exec("BEGIN IMMEDIATE");
  expectKeptButUnsaved(await sandbox.run(["--uncommitted"]), /is locked/);

  const waiting = sandbox.start(["--uncommitted"]);
  await model.waitForRequests(3);
  rival.exec("ROLLBACK");
  rival.close();
  expectExit(await waiting.ended, 1);
  await expectSettled(sandbox, ["has_findings", "clean"]);
});

test("a damaged database is reported, and never overwritten", async ({ sandbox, model }) => {
  const content = "Something else lives here.\n".repeat(100);
  sandbox.root.write({ "data/history.db": content });
  model.answers(requestChanges());

  expectKeptButUnsaved(await sandbox.run(["--uncommitted"]), /is damaged/);
  expect(await sandbox.run(["history"])).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/damaged/),
  });
  expect(readFileSync(join(sandbox.dataDirectory, "history.db"), "utf8")).toBe(content);
});
