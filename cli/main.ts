import { exitSoon } from "#server/runtime/processes.ts";
import { isUserError, messageOf } from "#server/user-error.ts";
import { type CommandName, helpWords, isCommandName } from "./commands/arguments/commands.ts";
import * as review from "./commands/review.ts";
import { EXIT, exitCodeOfError } from "./exit-codes.ts";
import { flushOutput, reportError } from "./output/streams.ts";

/** Resolves to the exit code. */
type Run = (words: string[]) => Promise<number>;

/** Each command loads only what it needs. */
const LOADERS: Record<CommandName, () => Promise<{ run: Run }>> = {
  review: async () => review,
  setup: () => import("./commands/setup.ts"),
  findings: () => import("./commands/findings.ts"),
  ask: () => import("./commands/ask.ts"),
  apply: () => import("./commands/apply.ts"),
  accept: async () => ({ run: (await import("./commands/triage.ts")).accept }),
  fixed: async () => ({ run: (await import("./commands/triage.ts")).markFixed }),
  hooks: () => import("./commands/hooks.ts"),
  loop: async () => ({ run: (words) => review.run(words, "loop") }),
  retry: () => import("./commands/retry.ts"),
  merge: () => import("./commands/merge.ts"),
  dismiss: () => import("./commands/dismiss.ts"),
  dismissals: () => import("./commands/dismissals.ts"),
  post: () => import("./commands/post.ts"),
  status: () => import("./commands/status.ts"),
  wait: () => import("./commands/wait.ts"),
  cancel: () => import("./commands/cancel.ts"),
  history: () => import("./commands/history.ts"),
  show: () => import("./commands/show.ts"),
  export: () => import("./commands/export.ts"),
  import: () => import("./commands/import.ts"),
  prune: () => import("./commands/prune.ts"),
  ui: () => import("./commands/ui.ts"),
  models: () => import("./commands/models.ts"),
  login: () => import("./commands/login.ts"),
  config: () => import("./commands/config.ts"),
  doctor: () => import("./commands/doctor.ts"),
  demo: () => import("./commands/demo.ts"),
  install: () => import("./commands/install.ts"),
  uninstall: async () => ({ run: (await import("./commands/install.ts")).uninstall }),
  mcp: () => import("./commands/mcp.ts"),
  "install-skill": async () => ({ run: (await import("./commands/install.ts")).installSkill }),
  "uninstall-skill": async () => ({ run: (await import("./commands/install.ts")).uninstallSkill }),
  guard: () => import("./commands/guard.ts"),
  eval: () => import("./commands/eval.ts"),
  update: () => import("./commands/update.ts"),
  help: async () => ({ run: (words) => run(helpWords(words)) }),
};

// Node's own code for a crash is 1, which a script would read as "has findings".
process.on("uncaughtException", (error) => void exit(report(error)));

await exit(await run(process.argv.slice(2)).catch(report));

async function run(words: string[]): Promise<number> {
  const [first = ""] = words;
  const named = isCommandName(first);
  const command = await LOADERS[named ? first : "review"]();

  return command.run(named ? words.slice(1) : words);
}

function report(error: unknown): number {
  if (isUserError(error)) {
    reportError(error.data.reason, error.data.fix);
    return exitCodeOfError(error.data);
  }

  reportError(`stopped unexpectedly: ${messageOf(error)}`, "Run the command again.");
  return EXIT.blocked;
}

async function exit(code: number): Promise<void> {
  exitSoon((await flushOutput()) ? code : EXIT.blocked);
}
