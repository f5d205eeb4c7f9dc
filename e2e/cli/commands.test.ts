/** @module-tag extended */

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { COMMANDS } from "#cli/commands/arguments/commands.ts";
import { test } from "../support/fixture.ts";
import { expectInterface } from "../support/interface.ts";
import { expectUserError } from "./expectations.ts";

const REFERENCE = readFileSync("docs/cli.md", "utf8");

test.for(Object.keys(COMMANDS))(
  "`help %s` gives examples, and the reference names the command and all its flags",
  async (name, { bareSandbox }) => {
    const { code, stdout, stderr } = await bareSandbox.run(["help", name, "--all"]);
    const flags = stdout.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+/gm) ?? [];

    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(/^Usage: pi-review .*\nExamples:\n {2}\S/s);
    expectInterface(`flags of ${name}`, flags);
    expect(flags.filter((flag) => !new RegExp(`\`${flag}[\` ]`).test(REFERENCE))).toEqual([]);
    expect(REFERENCE).toMatch(new RegExp(`^\\| \`\\[?${name}\\b`, "m"));
  },
);

test("plain help lists only the common flags, and says where the rest are", async ({
  bareSandbox,
}) => {
  const { stdout } = await bareSandbox.run(["--help"]);

  expect(stdout.match(/^ {2}--[\w-]+/gm)).toHaveLength(14);
  expect(stdout).toContain("`--help --all`");
});

test.for<[string, RegExp, RegExp]>([
  ["histroy --json", /histroy/, /"history"/],
  ["help lop", /lop/, /"loop"/],
  ["history --jsno", /--jsno/, /--json/],
  ["retry", /no review yet/, /Run a review first/],
  ["retry 3f2a", /3f2a/, /Run a review first/],
  ["retry 3f2a --no-ui-open", /--no-ui-open/, /--ui web/],
])("`%s` is refused before any model call", async ([line, cause, fix], { sandbox, model }) => {
  expectUserError(await sandbox.run(line.split(" ")), cause, fix);
  expect(model.requests).toEqual([]);
});
