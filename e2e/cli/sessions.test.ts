import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect } from "vitest";
import type { SingleRecord } from "#server/schema/record.ts";
import { test } from "../support/fixture.ts";
import { approve, call, fail, inTurns, requestChanges } from "../support/model/replies.ts";
import { expectExit, expectUserError } from "./expectations.ts";

const PI = join(import.meta.dirname, "../../node_modules/.bin/pi");

const handleOf = (record: object) => (record as SingleRecord).sessionHandle ?? "";
const modeOf = (path: string) => statSync(path).mode & 0o777;
const entriesOf = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("a kept session", () => {
  test("is private, named, and goes on in Pi itself", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(inTurns(requestChanges(), { text: "As I said." }));

    const result = await sandbox.run(["--uncommitted", "--keep-session"]);

    expectExit(result, 1);
    const file = handleOf(result.record);
    expect(result.stdout).toContain(`Session     ${file}`);
    expect(dirname(file)).toMatch(/\/data\/sessions\/[^/]+_\d+_code$/);
    expect([modeOf(file), modeOf(dirname(file))]).toEqual([0o600, 0o700]);
    expect(entriesOf(file)).toContainEqual(expect.objectContaining({ name: "pi-review:code" }));

    const pi = promisify(execFile)(PI, ["--session", file, "-p", "Are you sure?"], {
      cwd: sandbox.repo.path,
      env: sandbox.env,
    });
    pi.child.stdin?.end();

    expect((await pi).stdout).toContain("As I said.");
    expect(model.requests[1]?.prompt).toContain("price + discount");
  });

  test("outlasts a failure, in the folder that the environment names", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    model.answers(fail(401, "Incorrect API key provided"));
    const env = { PI_REVIEW_SESSION_DIR: "~/kept é" };

    const result = await sandbox.run(["--uncommitted", "--name=First look"], { env });

    expectExit(result, 4);
    const file = handleOf(result.record);
    expect(dirname(dirname(file))).toBe(join(sandbox.home.path, "kept é"));
    expect(entriesOf(file)).toContainEqual(expect.objectContaining({ name: "First look" }));
  });
});

describe("--continue", () => {
  test("streams an answer in prose, which never passes; a new submission does", async ({
    sandbox,
    model,
  }) => {
    const asked = Promise.withResolvers<void>();
    const answer = { text: ["I approve of ", "the question.\n"], hold: asked.promise };
    model.answers(inTurns(requestChanges(), answer, approve()));
    const first = await sandbox.run(["--uncommitted", "--keep-session", "--model=acme/m2:low"]);

    const running = sandbox.start(["--continue", first.record.id.slice(0, 8), "Why P1?"], {
      cwd: sandbox.home.path,
    });
    await running.waitFor(/I approve of/);
    asked.resolve();
    const second = await running.ended;

    expectExit(second, 3);
    expect(second.stdout.match(/I approve of the question/g)).toHaveLength(1);
    expect(second.stdout).toMatch(/^I approve of the question\.\n\n── pi-review ─/);
    expect(second.record).toMatchObject({
      answer: "I approve of the question.",
      sessionHandle: handleOf(first.record),
    });
    expect(model.requests).toHaveLength(2);
    expect(model.requests[1]).toMatchObject({
      model: "m2",
      body: { reasoning_effort: "low" },
      userMessages: [model.requests[0]?.prompt, expect.stringMatching(/Why P1\?$/)],
    });

    sandbox.repo.write({ "src/price.js": "export const total = (a, b) => a - b;\n" });
    const third = await sandbox.run([
      "--uncommitted",
      "--no-verify",
      "--continue",
      handleOf(first.record),
    ]);

    expectExit(third, 0);
    expect(model.requests[2]?.userMessages[2]).toContain("(a, b) => a - b");
  });

  test("thinks as before, though the review had to be forced", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(({ toolChoice }) => (toolChoice ? approve() : { text: "Hm." }));
    const first = await sandbox.run(["--uncommitted", "--keep-session"]);

    await sandbox.run(["--continue", handleOf(first.record), "Why?"]);

    expect(first.record.reviewers).toMatchObject([{ finalization: "hard" }]);
    expect(model.requests.at(-1)?.body).toMatchObject({ reasoning_effort: "high" });
  });

  test.for([
    ["a missing file", undefined, /no saved session at/],
    ["an empty file", "", /it is empty/],
    ["another kind of file", "# Notes\n", /not a valid/],
  ] as const)(
    "refuses %s, and leaves it alone",
    { tags: "extended" },
    async ([, text, cause], { sandbox, model }) => {
      if (text !== undefined) sandbox.home.write({ "s.jsonl": text });

      expectUserError(await sandbox.run(["--continue=~/s.jsonl", "Why?"]), cause);

      expect(model.requests).toEqual([]);
      if (text !== undefined)
        expect(readFileSync(`${sandbox.home.path}/s.jsonl`, "utf8")).toBe(text);
    },
  );
});

describe("--progress-log", () => {
  test("appends Pi's own events, in a folder that it makes, and keeps no session", {
    tags: "extended",
  }, async ({ sandbox, model }) => {
    model.answers(inTurns({ ...call("ls", {}), text: "Looking." }, approve()));
    const log = join(sandbox.root.path, "new folder/p.jsonl");

    await sandbox.run(["--uncommitted", "--progress-log", log]);
    const result = await sandbox.run(["--uncommitted", "--progress-log", log]);

    expect(result.record).not.toHaveProperty("sessionHandle");
    expect(readdirSync(sandbox.dataDirectory)).not.toContain("sessions");

    const events = entriesOf(log);
    expect(events[0].type).toBe("session");
    expect(events.filter(({ type }) => type === "agent_end")).toHaveLength(2);
    expect(events.map((event) => event.assistantMessageEvent)).toContainEqual({
      type: "text_delta",
      contentIndex: 0,
      delta: "Looking.",
    });
    expect(events).toContainEqual(
      expect.objectContaining({ type: "tool_execution_start", toolName: "ls" }),
    );
  });

  test("gives each of a panel's reviewers a file", { tags: "extended" }, async ({
    sandbox,
    model,
  }) => {
    model.answers(approve());
    const folder = join(sandbox.root.path, "logs");

    await sandbox.run(["--uncommitted", "--reviewers=2", `--progress-log=${folder}/p.jsonl`]);

    expect(readdirSync(folder)).toEqual(["p.rr1.jsonl", "p.rr2.jsonl"]);
  });
});

test("--continue takes `last` or a commit", { tags: "extended" }, async ({ sandbox, model }) => {
  const prose = { text: "It overcharges." };
  model.answers(inTurns(requestChanges(), prose, prose));
  sandbox.repo.git("commit", "--all", "--message", "Add the discount");
  await sandbox.run(["--commit", "HEAD", "--keep-session"]);

  for (const id of ["HEAD", "Last"]) {
    expect((await sandbox.run(["--continue", id, "Why?"])).record.answer).toBe(prose.text);
  }

  sandbox.repo.git("switch", "--create", "other");
  expectUserError(await sandbox.run(["--continue", "last", "Why?"]), /other has no review yet/);
});
