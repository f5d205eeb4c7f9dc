import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { RunOptions } from "../../support/command.ts";
import { test } from "../../support/fixture.ts";
import type { Sandbox } from "../../support/sandbox.ts";

const MIB = 1024 * 1024;

/** For each process: its memory, and its seconds on a processor, which no other load adds to. */
const CAPS = ["prlimit", `--data=${1024 * MIB}`, "--cpu=20"] as const;

const text = (mebibytes: number) => "let a = 1; // x\n".repeat((mebibytes * MIB) / 16);

/** A file of this size that takes no room on disk. */
function hollow({ root }: Sandbox, name: string, start: string | Buffer = ""): string {
  root.write({ [name]: start });
  truncateSync(join(root.path, name), 3000 * MIB);
  return join(root.path, name);
}

type Case = [limit: RegExp, prepare: (sandbox: Sandbox) => string[], under?: string];

const QUICK: Record<string, Case> = {
  "piped text": [/64 MiB/, () => ["-"], 'yes | "$@"'],
  instructions: [/limit is 16384/, () => ["--", "word ".repeat(4000)]],
  "a result to merge": [/32768 KiB/, (box) => ["merge", hollow(box, "a.json"), "b.json"]],
  "a file of dismissals": [
    /4096 KiB/,
    (box) => ["--uncommitted", "--dismissals", hollow(box, "d")],
  ],
};

const SLOW: Record<string, Case> = {
  "text in a change": [
    /limit is 64 MiB/,
    ({ repo }) => {
      repo.write({ "big.js": text(65) });
      return ["--uncommitted"];
    },
  ],
  "text to review": [
    /16 MiB/,
    ({ repo }) => {
      repo.write({ "big.js": text(17) });
      return ["--uncommitted"];
    },
  ],
  "parts of a target": [
    /1,?000/,
    ({ repo }) => {
      repo.write({ "big.js": text(9) });
      return ["--uncommitted", "--model=acme/tiny"];
    },
  ],
  "files in a change": [
    /limit is 20000/,
    ({ repo }) => {
      repo.write(Object.fromEntries(Array.from({ length: 20_001 }, (_, n) => [`m/${n}.js`, "1"])));
      return ["--uncommitted"];
    },
  ],
  "a committed policy": [
    /larger than 4 MiB/,
    ({ repo }) => {
      repo.commit("Grow", { ".pi-review.json": text(5) });
      return ["--uncommitted"];
    },
  ],
  "a named file": [/limit is 64 MiB/, (box) => [`@${hollow(box, "notes.md", text(1))}`]],
  "a named image": [
    /20 MiB/,
    (box) => [`@${hollow(box, "a.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"))}`],
  ],
  "a manifest": [/64 KiB/, (box) => ["--uncommitted", "--model-manifest", hollow(box, "m.json")]],
  "a skill": [/256 KiB/, (box) => ["--uncommitted", "--skill", hollow(box, "SKILL.md")]],
  "a settings file": [
    /1024 KiB/,
    (box) => {
      hollow(box, "home/.config/pi-review/config.json");
      return ["--uncommitted"];
    },
  ],
  "a line to import": [/200 MB/, (box) => ["import", hollow(box, "export.jsonl")]],
  reviewers: [/1 to 8/, () => ["--uncommitted", "--reviewers=9"]],
  "results to merge": [/2 to 32/, () => ["merge", ...Array.from({ length: 33 }, String)]],
};

for (const [cases, options] of [
  [QUICK, {}],
  [SLOW, { tags: "extended" }],
] as const) {
  test.for(Object.entries(cases))(
    "%s past its limit is refused, under a cap on memory and time",
    options,
    async ([, [limit, prepare, script]], { sandbox, model }) => {
      const under: RunOptions["under"] = script ? [...CAPS, "sh", "-c", script, "sh"] : [...CAPS];

      const { code, stderr } = await sandbox.run(prepare(sandbox), { under });

      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(limit) });
      expect(model.requests).toEqual([]);
    },
  );
}
