import type { Command } from "commander";
import { type Action, runAction } from "./arguments/actions.ts";
import { parse, syntaxError } from "./arguments/parser.ts";

const ACTIONS: Record<string, Action> = {
  check: {
    usage: "guard check [options] -- <command>",
    summary: "Explain what the guard would do with a command, which is never run",
    examples: ["pi-review guard check -- 'git log | head'"],
    load: async () => (await import("./guard/check.ts")).run,
  },
  classify: {
    usage: "guard classify",
    summary: "Read {command, shell} as JSON Lines, and print each one's tier",
    examples: ["pi-review guard classify < commands.jsonl"],
    load: async () => (await import("./guard/classify.ts")).run,
  },
  enable: {
    usage: "guard enable [options]",
    summary: "Turn the guard on, in Pi or in Claude Code",
    examples: ["pi-review guard enable", "pi-review guard enable --agent claude-code"],
    load: async () => (await import("./guard/switch.ts")).enable,
  },
  disable: {
    usage: "guard disable [options]",
    summary: "Turn it off",
    examples: ["pi-review guard disable", "pi-review guard disable --agent pi claude-code"],
    load: async () => (await import("./guard/switch.ts")).disable,
  },
  status: {
    usage: "guard status [options]",
    summary: "Show where it is on, its judge and your rules",
    examples: ["pi-review guard status --json"],
    load: async () => (await import("./guard/status.ts")).run,
  },
  hook: {
    usage: "guard hook",
    summary: "Answer one PreToolUse event on stdin; Claude Code runs this",
    examples: ["pi-review guard hook < event.json"],
    load: async () => explainHook,
  },
};

export function run(words: string[]): Promise<number> {
  return runAction("guard", ACTIONS, words.length > 0 ? words : ["status"]);
}

/** The binary sends a bare `guard hook` to the hook's own bundle, so there are more words here. */
async function explainHook(parser: Command, words: string[]): Promise<number> {
  if (!parse(parser, words)) return 0;
  throw syntaxError(parser, "guard hook takes no arguments");
}
