import { UserError } from "#server/user-error.ts";
import type { CommandEntry } from "./parser.ts";
import { nearest } from "./parser.ts";

export const COMMANDS = {
  review: {
    usage: "[review] [mode] [options] [--] <target...>",
    summary: "Review a git change, files, piped text or plain words",
    examples: [
      "pi-review --branch",
      "pi-review --staged --model claude-sonnet-5 --model gpt-5.6-terra",
      "pi-review --uncommitted --format prompt",
      "pi-review --base main --ui web",
      "pi-review --panel code-experts --commit HEAD -- 'watch the retry logic'",
      "pi-review --pr 12",
      "pi-review plan @docs/design.md",
      "git diff v1.2 | pi-review -",
    ],
  },
  setup: {
    usage: "setup [options]",
    summary: "Connect a provider, choose a panel, and add the skill and a git hook",
    examples: ["pi-review setup", "pi-review setup --yes --provider anthropic openai"],
  },
  findings: {
    usage: "findings [options]",
    summary: "List what is open on this branch, across reviews",
    examples: ["pi-review findings", "pi-review findings --format quickfix > errors.txt"],
  },
  ask: {
    usage: "ask [options] [review] <finding> <words...>",
    summary: "Put a question or an objection about a finding to a fresh session",
    examples: ["pi-review ask C2 'Does the caller not check this?'"],
  },
  apply: {
    usage: "apply [options] [review] <finding>",
    summary: "Show a finding's suggestion as a diff, and write it",
    examples: ["pi-review apply C2", "pi-review apply 3f2a9c1e F1 --yes"],
  },
  accept: {
    usage: "accept [review] <finding> [--undo]",
    summary: "Mark a finding as a real defect",
    examples: ["pi-review accept C2"],
  },
  fixed: {
    usage: "fixed [review] <finding> [--undo]",
    summary: "Mark a finding as fixed",
    examples: ["pi-review fixed C2"],
  },
  hooks: {
    usage: "hooks install <hook>... | uninstall [hook]... | status | run <hook> | stop",
    summary: "Review on a commit or a push, or before a coding agent stops",
    examples: [
      "pi-review hooks install post-commit",
      "pi-review hooks install claude-code",
      "pi-review hooks status",
    ],
  },
  loop: {
    usage: "loop [mode] [options] [--] <target...>",
    summary: "Review again and again, until a round is clean or the rounds run out",
    examples: [
      "pi-review loop --max-rounds 1 --uncommitted",
      "pi-review loop --until clean --reviewers 3 --max-cost 2 --base main",
    ],
  },
  retry: {
    usage: "retry [options] [id]",
    summary: "Run again only the reviewers that failed in a past review",
    examples: ["pi-review retry 3f2a9c1e", "pi-review retry 3f2a --ui web"],
  },
  merge: {
    usage: "merge [options] <file>...",
    summary: "Make a panel of results from other runs or tools, one in each file",
    examples: [
      "pi-review merge first.json second.json codex.json",
      "pi-review merge --consensus majority --no-adjudicator results/*.json",
    ],
  },
  dismiss: {
    usage: "dismiss [review] <finding> [--shared] --reason <text> | --undo",
    summary: "Stop a finding from failing later reviews, until its code changes",
    examples: [
      "pi-review dismiss 3f2a9c1e C2 --reason 'The caller checks this'",
      "pi-review dismiss 3f2a9c1e C2 --shared --reason 'Only the tests call this'",
      "pi-review dismiss 3f2a9c1e C2 --undo",
    ],
  },
  dismissals: {
    usage: "dismissals [--all] [--json] | remove <id>...",
    summary: "List your dismissals in this repository, or end some",
    examples: ["pi-review dismissals", "pi-review dismissals remove 9b41c07d"],
  },
  post: {
    usage: "post [options] [id]",
    summary: "Publish a review on its pull or merge request, or update what was published",
    examples: ["pi-review post 3f2a9c1e", "pi-review post 3f2a --pr 12 --yes"],
  },
  status: {
    usage: "status [options] [id]",
    summary: "Show the running reviews and their reviewers, or one review",
    examples: ["pi-review status", "pi-review status 3f2a9c1e --json"],
  },
  wait: {
    usage: "wait [options] [id]",
    summary: "Wait for a review, then print and exit as it would have",
    examples: ["pi-review wait 3f2a9c1e", "pi-review wait 3f2a --timeout 5m --format record"],
  },
  cancel: {
    usage: "cancel [id]",
    summary: "Stop a running review",
    examples: ["pi-review cancel 3f2a9c1e"],
  },
  history: {
    usage: "history [options]",
    summary: "List and search past reviews, newest first",
    examples: [
      "pi-review history --limit 5",
      "pi-review history --search 'race condition' --since 30d",
      "pi-review history --repository shop --status has_findings --json",
    ],
  },
  show: {
    usage: "show [options] [id]",
    summary: "Print a past review again",
    examples: [
      "pi-review show",
      "pi-review show HEAD~1",
      "pi-review show 3f2a --format markdown > review.md",
    ],
  },
  export: {
    usage: "export [options]",
    summary: "Print past reviews as JSON Lines, or their findings as CSV",
    examples: [
      "pi-review export > reviews.jsonl",
      "pi-review export --format csv --since 2026-01-01 > findings.csv",
    ],
  },
  import: {
    usage: "import <file>",
    summary: "Add the reviews of an export to your history",
    examples: ["pi-review import reviews.jsonl", "gunzip < reviews.jsonl.gz | pi-review import -"],
  },
  prune: {
    usage: "prune --older-than <age> [options]",
    summary: "Delete old reviews and guard decisions from your history",
    examples: [
      "pi-review prune --older-than 90d --dry-run",
      "pi-review prune --older-than 2w --status clean",
    ],
  },
  eval: {
    usage: "eval mine | run | report | overrule | save | delete",
    summary: "Measure models and panels on this repository's own past bugs",
    examples: [
      "pi-review eval mine --limit 60 > cases.jsonl",
      "pi-review eval run cases.jsonl --model claude-sonnet-5 --model gpt-5.6-terra",
    ],
  },
  ui: {
    usage: "ui [id] [options]",
    summary: "Open the dashboard",
    examples: ["pi-review ui", "pi-review ui last", "pi-review ui --stop"],
  },
  models: {
    usage: "models [options] [search...]",
    summary: "List the models that you have credentials for",
    examples: ["pi-review models claude", "pi-review models --profile plan --json"],
  },
  login: {
    usage: "login [options] [provider]",
    summary: "Sign in to a provider, with an account or an API key",
    examples: ["pi-review login", "pi-review login anthropic --method key"],
  },
  config: {
    usage: "config show | set <key> <value> | unset <key> | reset",
    summary: "Show or change your settings",
  },
  doctor: {
    usage: "doctor [options]",
    summary: "Check this machine's set-up, and say how to fix it",
    examples: ["pi-review doctor", "pi-review doctor --json"],
  },
  demo: {
    usage: "demo [options]",
    summary: "Watch a panel review a sample, with scripted replies",
    examples: ["pi-review demo", "pi-review demo --no-ui"],
  },
  install: {
    usage: "install [--pi-only | --agents-only] [options]",
    summary: "Set up Pi, Claude Code, Codex and Cursor",
    examples: ["pi-review install", "pi-review install --pi-only"],
  },
  uninstall: {
    usage: "uninstall [options]",
    summary: "Remove the skill, the MCP server and the stop hook from your agents",
    examples: ["pi-review uninstall", "pi-review uninstall --agent codex"],
  },
  mcp: {
    usage: "mcp",
    summary: "Serve reviews to a coding agent, over MCP on stdio",
    examples: ["pi-review mcp"],
  },
  "install-skill": {
    usage: "install-skill [options]",
    summary: "Give Claude Code, Codex and Cursor the skill",
    examples: ["pi-review install-skill", "pi-review install-skill --agent claude-code codex"],
  },
  "uninstall-skill": {
    usage: "uninstall-skill [options]",
    summary: "Remove the skill, and keep any files of your own",
    examples: ["pi-review uninstall-skill", "pi-review uninstall-skill --agent cursor"],
  },
  update: {
    usage: "update [options]",
    summary: "Install a newer release, and refresh the skill",
    examples: ["pi-review update", "pi-review update --from ~/Downloads/pi-review-0.2.0.tgz"],
  },
  guard: {
    usage: "guard check | classify | enable | disable | status | hook",
    summary: "Judge a coding agent's shell commands before they run",
    examples: [
      "pi-review guard enable --agent pi claude-code",
      "pi-review guard check -- 'git push --force'",
    ],
  },
  help: {
    usage: "help [command]",
    summary: "Show the options of a command",
  },
} as const satisfies Record<string, CommandEntry>;

export type CommandName = keyof typeof COMMANDS;

export function isCommandName(word: string): word is CommandName {
  return Object.hasOwn(COMMANDS, word);
}

/** `help <command>` as the command line that prints that help. */
export function helpWords([name = "help", ...rest]: string[]): string[] {
  const all = [name, ...rest].filter((word) => word === "--all");
  if (name === "help" || name.startsWith("-")) return ["--help", ...all];
  if (name === "guard" || name === "eval") {
    return [name, ...rest.filter((word) => word !== "--all").slice(0, 1), "--help"];
  }
  if (isCommandName(name)) return [name, "--help", ...all];

  const meant = nearest(name, Object.keys(COMMANDS));
  throw new UserError(
    `unknown command "${name}".`,
    meant ? `Did you mean "${meant}"?` : `The commands are ${Object.keys(COMMANDS).join(", ")}.`,
  );
}
