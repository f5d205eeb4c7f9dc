import { globSync, linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MIB } from "#server/pipeline/target/limits.ts";
import {
  binary,
  commit,
  numberedLines,
  Sandbox,
  UNCOMMITTED,
} from "#server/pipeline/target/sandbox.fixture.ts";
import type { Target } from "#server/pipeline/target/target.ts";
import { parseGitCommand, splitCommand } from "./git-command.ts";
import { toolsOf } from "./tools.fixture.ts";

function argumentsOf(command: string): string[] {
  return parseGitCommand(splitCommand(command), "/shop").args;
}

function shellOf(target: Target): (command: string) => Promise<string> {
  const call = toolsOf(target);
  return (command) => call("review_shell", { command });
}

describe("the allow-list", () => {
  test.each([
    ["git status -sb", ["status", "-s", "-b"]],
    ["git --no-pager log -5 -pU1", ["log", "-n5", "-p", "-U1"]],
    ["git log -S --output=x", ["log", "-S--output=x"]],
    ['git log --grep "a|b$" -G /api/', ["log", "--grep=a|b$", "-G/api/"]],
    ["git log main --oneline -- *.ts -x", ["log", "--oneline", "main", "--", "*.ts", "-x"]],
    ["git blame -L 1,5 '/shop/a b.ts'", ["blame", "-L1,5", "./a b.ts"]],
  ])("reads %s", (command, args) => {
    expect(argumentsOf(command)).toEqual(args);
  });

  test.each([
    ["cat a.js", /Use read/],
    ["git grep x", /Use grep/],
    ["git commit -m x", /runs only git/],
    ["PAGER=x git log", /runs only git/],
    ["git -c core.pager=x log", /straight after git/],
    ["git diff --no-index a b", /--no-index is not allowed/],
    ["git diff --out=x", /--out is not allowed/],
    ["git diff --ext-diff", /not allowed/],
    ["git diff -pOfile", /-O is not allowed/],
    ["git diff -p-output=x", /takes no value/],
    ["git log -p --text", /not allowed/],
    ["git log --show-signature", /not allowed/],
    ["git log '--format=%+G?'", /other programs/],
    ["git blame --contents x a.js", /not allowed/],
    ["git blame -wS revs a.js", /-S is not allowed/],
    ["git log | head", /no shell/],
    ["git log > x", /no shell/],
    ["git show $HOME", /no shell/],
    ["git show `id`", /no shell/],
    ["git log 'open", /never closed/],
    ["git log\ngit status", /one line/],
  ])("refuses %s", (command, message) => {
    expect(() => argumentsOf(command)).toThrow(message);
  });
});

test("shows the work tree, index and refs as they were", async () => {
  const repo = Sandbox.repository({ "a.js": "1\n", "b.js": "1\n", "movie.mp4": binary(2 * MIB) });
  repo.link("link", "a.js");
  repo.commit({}, "Add a link");
  repo.write({ "a.js": "2\n", "b.js": "2\n", "c.js": "2\n" });
  repo.git("add", "a.js");
  const shell = shellOf(await repo.freeze(UNCOMMITTED));
  repo.commit({ "b.js": "3\n" }, "Later");

  expect(await shell("git status -sb")).toBe("## main\nM  a.js\n M b.js\n?? c.js\n");
  expect(await shell("git diff")).toMatch(/b\/b.js\n.*\n-1\n\+2\n$/);
  expect(await shell("git diff --cached --name-only")).toBe("a.js\n");
  expect(await shell("git log -1 --format=%s main")).toBe("Add a link\n");
  expect(await shell("git rev-parse --show-toplevel")).toBe(`${repo.root}\n`);
  expect(await shell("git merge-base --is-ancestor HEAD HEAD~1")).toBe("[git exited with 1.]");
  expect(await shell("git show nope")).toMatch(/^error: fatal: ambiguous argument/);
});

test("under --commit, HEAD is that commit, and long output is cut", async () => {
  const repo = Sandbox.repository({ "a.js": "then\n", "long.txt": numberedLines(30_000) });
  repo.commit({ "a.js": "now\n" });
  const shell = shellOf(await repo.freeze(commit("HEAD~1")));

  expect(await shell("git show HEAD:a.js")).toBe("then\n");
  expect(await shell("git blame -s a.js")).toMatch(/1\) then\n$/);
  expect(await shell("git diff HEAD")).toBe("[No output.]");

  const [shown, notice] = (await shell("git show HEAD:long.txt")).split("\n[");
  expect(Math.round((shown?.length ?? 0) / 1024)).toBe(128);
  expect(notice).toMatch(/^Output cut/);
});

test("shows neither outside files nor ignored credentials, even from history", async () => {
  const repo = Sandbox.repository({ "app/.Env": "hunter2\n", "a.js": "a\n" });
  const blob = repo.git("rev-parse", "HEAD:app/.Env");
  repo.git("rm", "--cached", "app/.Env");
  repo.commit({ ".gitignore": ".Env\n", "../home/key": "hunter2\n" });
  const shell = shellOf(await repo.freeze(UNCOMMITTED));

  for (const command of [
    "git show HEAD~1:app/.Env",
    "git show HEAD~1:./app/.Env",
    "git blame HEAD~1 -- app/.Env",
    "git log -L1,1:app/.Env HEAD~1",
    `git show ${blob}`,
    `git diff ${blob}..HEAD:a.js`,
    "git diff ../../home/key a.js",
    `git diff -- ${repo.path("../home/key")} a.js`,
    "git blame .git/config",
  ]) {
    expect(await shell(command), command).toMatch(/^error: .*(off limits|object id|not a path)/);
  }

  const history = await shell("git log -p --all");
  expect(history).toContain("+.Env");
  expect(history).not.toContain("hunter2");
});

test("writes only the files that a command needs, and answers as git does", async () => {
  const untouched = Object.fromEntries([1, 2, 3].map((n) => [`lib/u${n}.js`, `${n}\n`]));
  const repo = Sandbox.repository({
    ...untouched,
    "src/a.js": "1\n",
    "b.js": "1\n",
    "c.js": "1\n",
  });
  repo.git("checkout", "-b", "other");
  repo.commit({ "c.js": "theirs\n" });
  repo.git("checkout", "main");
  repo.commit({ "c.js": "ours\n" });
  expect(() => repo.git("merge", "other")).toThrow();
  repo.write({ "b.js": "2\n", "c.js": "theirs\n", "new.js": "1\n" });
  repo.remove("lib/u3.js");
  const shell = shellOf(await repo.freeze(UNCOMMITTED));

  for (const command of [
    "status -s",
    "diff HEAD",
    "ls-files -d -m -o",
    "log --format=%s lib/",
    "log --format=%s -- src",
    "blame -s ./src/a.js",
  ]) {
    expect((await shell(`git ${command}`)).trim()).toBe(repo.git(...command.split(" ")));
  }
  expect(globSync("scratch-*/mirror/**/u*.js", { cwd: repo.outside })).toEqual([]);
});

test("replaces HEAD in one step, since another tool may be starting git", async () => {
  const repo = Sandbox.repository({ "a.js": "1\n" });
  repo.commit({ "a.js": "2\n" });
  repo.commit({ "a.js": "3\n" });
  const shell = shellOf(await repo.freeze(commit("HEAD~1")));
  const [head = ""] = globSync(join(repo.outside, "scratch-*/git/HEAD"));
  linkSync(head, repo.path("../opened"));

  expect((await shell("git show HEAD:a.js")).trim()).toBe("2");
  expect(readFileSync(repo.path("../opened"), "utf8")).toBe("ref: refs/heads/main\n");
});
