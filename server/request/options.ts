// Every option of a review. From this table come the flags, the tools' parameters, the slash
// commands, the policy's keys, the form's schema and the printed command line. It loads no zod,
// so that `--help` stays quick.

import {
  CONSENSUS_POLICIES,
  FORMAT_NAMES,
  MAX_MODEL_REQUESTS,
  MAX_REVIEWERS,
  THINKING_LEVELS,
  type ThinkingLevel,
  TOOL_NAMES,
} from "#server/schema/vocabulary.ts";

/** The value that each type of option has once it is parsed. */
interface Values {
  /** `--name` */
  on: boolean;
  /** `--no-name` */
  off: boolean;
  /** Both `--name` and `--no-name`. */
  toggle: boolean;
  text: string;
  /** Relative to the directory in which the command was typed. */
  path: string;
  duration: string;
  dollars: string;
  count: number;
  priority: number;
  thinking: ThinkingLevel;
  choice: string;
}

/** Where an option is offered besides `pi-review review` and `loop`, which have them all. */
export type Entrance =
  "merge" | "eval" | "pi-reviewer" | "tool" | "rv" | "rv-loop" | "form" | "policy";

export interface Option {
  type: keyof Values;
  /** The value's placeholder in help. */
  value?: string;
  choices?: readonly string[];
  max?: number;
  repeatable?: true;
  help: string;
  /** For a toggle's `--no-name`. */
  offHelp?: string;
  /** Plain `--help` lists it. */
  common?: true;
  in?: readonly Entrance[];
}

type Table = Record<string, Option>;

const AGENTS = ["tool", "rv", "rv-loop"] as const;

const TARGET = {
  branch: {
    type: "on",
    help: "This branch's work, against the base that is found for it",
    common: true,
    in: AGENTS,
  },
  staged: { type: "on", help: "What `git commit` would record", common: true, in: AGENTS },
  uncommitted: {
    type: "on",
    help: "Staged, unstaged and untracked changes",
    common: true,
    in: [...AGENTS, "form", "pi-reviewer"],
  },
  base: {
    type: "text",
    value: "ref",
    help: "All that differs from the merge base with this branch",
    common: true,
    in: [...AGENTS, "form", "pi-reviewer", "merge"],
  },
  head: {
    type: "text",
    value: "ref",
    help: "With --base or --pr: this revision, in place of the work tree or its head",
    in: [...AGENTS, "form"],
  },
  pr: {
    type: "text",
    value: "number|url",
    help: "A pull request on GitHub or a merge request on GitLab",
    common: true,
    in: [...AGENTS, "form"],
  },
  commit: {
    type: "text",
    value: "rev",
    help: "What one commit introduced",
    common: true,
    in: [...AGENTS, "form", "pi-reviewer"],
  },
  title: { type: "text", help: "Replaces that commit's subject", in: ["pi-reviewer"] },
  exclude: {
    type: "text",
    value: "glob",
    repeatable: true,
    help: "Files to skip",
    in: [...AGENTS, "form", "policy"],
  },
  incremental: {
    type: "toggle",
    help: "Review only what changed since this branch's last review",
    offHelp: "Review the whole target",
    in: [...AGENTS, "form", "policy"],
  },
  cwd: {
    type: "path",
    value: "dir",
    help: "Run as if started in this directory",
    in: ["form", "pi-reviewer", "merge"],
  },
  allowEmpty: {
    type: "on",
    help: "Exit 0 when the change holds nothing to review",
    in: ["pi-reviewer"],
  },
} as const satisfies Table;

const REVIEWER = {
  mode: {
    type: "text",
    value: "name",
    help: "code (default), plan or challenge",
    in: [...AGENTS, "form"],
  },
  model: {
    type: "text",
    value: "provider/id[:thinking]",
    help: "Default: your setting, then Pi's default",
    common: true,
    in: [...AGENTS, "form", "policy", "pi-reviewer"],
  },
  provider: { type: "text", value: "name", help: "The provider of a model named without one" },
  thinking: {
    type: "thinking",
    value: "level",
    help: THINKING_LEVELS.join(", "),
    in: [...AGENTS, "form", "policy", "pi-reviewer", "eval"],
  },
  modelManifest: {
    type: "path",
    value: "file",
    help: "Describes a model that Pi does not know",
    in: ["pi-reviewer"],
  },
  skill: { type: "path", repeatable: true, help: "A skill for reviewers to follow" },
  tools: { type: "text", value: "csv", help: `Only these of ${TOOL_NAMES.join(",")}` },
} as const satisfies Table;

const PANEL = {
  panel: {
    type: "text",
    value: "name",
    help: "A named panel, such as code-experts",
    common: true,
    in: [...AGENTS, "form", "policy"],
  },
  reviewers: {
    type: "count",
    value: "1-8",
    max: MAX_REVIEWERS,
    help: "How many reviewers; 1 overrides a default panel",
    common: true,
    in: [...AGENTS, "form", "policy"],
  },
  fallbackPanel: {
    type: "text",
    value: "name",
    help: "The panel if no policy or setting says who reviews",
  },
  reviewerModel: {
    type: "text",
    value: "id=model",
    repeatable: true,
    help: "One reviewer's own model",
    in: [...AGENTS, "form"],
  },
  consensus: {
    type: "choice",
    value: "policy",
    choices: CONSENSUS_POLICIES,
    help: `How many must agree: ${CONSENSUS_POLICIES.join(", ")} (quorum)`,
    in: [...AGENTS, "form", "policy", "merge"],
  },
  minAgree: {
    type: "count",
    max: MAX_REVIEWERS,
    help: "The votes that a quorum needs (2)",
    in: [...AGENTS, "form", "policy", "merge"],
  },
  consensusModel: {
    type: "text",
    value: "model",
    help: "The adjudicator, which matches doubtful findings",
    in: [...AGENTS, "policy", "merge"],
  },
  adjudicator: { type: "off", help: "Leave doubtful findings apart", in: ["merge"] },
  concurrency: {
    type: "count",
    max: MAX_REVIEWERS,
    help: "How many reviewers run at once (all)",
    in: AGENTS,
  },
} as const satisfies Table;

const GATE = {
  failOn: {
    type: "priority",
    value: "P0-P3",
    help: "The lowest priority that fails; the rest still shows",
    common: true,
    in: [...AGENTS, "form", "policy", "merge", "eval"],
  },
  verify: {
    type: "toggle",
    help: "Verify a single review's own findings too",
    offHelp: "Verify nothing: the plain vote decides",
    in: [...AGENTS, "form", "policy", "merge", "eval"],
  },
  verifyModel: {
    type: "text",
    value: "model",
    help: "The model that verifies; implies --verify",
    in: ["policy", "merge"],
  },
  memory: { type: "off", help: "Ignore earlier reviews and dismissals", in: ["merge"] },
  dismissals: {
    type: "path",
    value: "file",
    help: "The team's dismissals, in place of the base's copy",
    in: ["merge"],
  },
  policy: { type: "off", help: "Ignore the repository's .pi-review.json", in: ["merge"] },
} as const satisfies Table;

const BUDGET = {
  maxCost: {
    type: "dollars",
    value: "usd",
    help: "US dollars that all reviewers together may spend exploring",
    common: true,
    in: [...AGENTS, "form", "policy", "pi-reviewer"],
  },
  timeBudget: {
    type: "duration",
    help: "Each reviewer's time to explore (10m)",
    in: [...AGENTS, "form", "policy", "pi-reviewer", "eval"],
  },
  timeWarning: {
    type: "text",
    value: "left",
    repeatable: true,
    help: "Warn it at this time left (50%, 25%)",
    in: ["pi-reviewer"],
  },
  finalizationGrace: {
    type: "duration",
    help: "Its time to submit when asked (2m)",
    in: ["pi-reviewer"],
  },
  hardFinalizationGrace: {
    type: "duration",
    help: "Its time to submit when forced (2m)",
    in: ["pi-reviewer"],
  },
  maxModelRequests: {
    type: "count",
    max: MAX_MODEL_REQUESTS,
    help: "Its replies while it explores (no limit)",
    in: ["policy", "pi-reviewer"],
  },
} as const satisfies Table;

const SESSION = {
  keepSession: { type: "on", help: "Save the Pi session", in: ["rv", "form"] },
  name: { type: "text", help: "Save it under this name (pi-review:<mode>)" },
  continue: {
    type: "text",
    value: "path|id",
    help: "Ask a saved session a follow-up question",
    in: ["rv"],
  },
  sessionDir: {
    type: "path",
    value: "dir",
    help: "Save the session in this directory",
    in: ["pi-reviewer"],
  },
  session: { type: "off", help: "Save no session", in: ["pi-reviewer"] },
  sessionReceipt: {
    type: "path",
    help: "Write the session file's path, size and hash",
    in: ["pi-reviewer"],
  },
  lifecycleReceipt: {
    type: "path",
    help: "Write the phases that the reviewer went through",
    in: ["pi-reviewer"],
  },
} as const satisfies Table;

const FILES = {
  metricsFile: {
    type: "path",
    help: "Write the running totals of tokens and cost",
    in: ["pi-reviewer"],
  },
  progressLog: { type: "path", help: "Append Pi's raw events" },
  history: { type: "off", help: "Store nothing in history", in: ["pi-reviewer", "merge"] },
} as const satisfies Table;

const ROUNDS = {
  maxRounds: { type: "count", help: "Stop after this many (3)", common: true, in: ["rv-loop"] },
  until: {
    type: "choice",
    choices: ["clean"],
    help: "Allow 10 rounds by default",
    common: true,
    in: ["rv-loop"],
  },
} as const satisfies Table;

const OUTPUT = {
  format: {
    type: "choice",
    value: "name",
    choices: FORMAT_NAMES,
    help: `${FORMAT_NAMES.join(", ")} (text)`,
    common: true,
    in: ["merge"],
  },
  outputFormat: {
    type: "choice",
    choices: ["events-jsonl"],
    help: "Print only events, one JSON object a line",
    in: ["merge"],
  },
  stream: { type: "off", help: "Print the review only when it has ended", in: ["rv", "merge"] },
  detach: { type: "on", help: "Print {id, url?} and leave the review running; see `wait`" },
  dryRun: {
    type: "on",
    help: "Show the files, reviewers and estimated cost, and call no model",
    common: true,
  },
} as const satisfies Table;

const DASHBOARD = {
  ui: {
    type: "choice",
    choices: ["web"],
    help: "Watch the review in the dashboard",
    common: true,
    in: ["merge"],
  },
  uiUrlFile: { type: "path", help: "Write the dashboard's secret URL to this file", in: ["merge"] },
  uiTtl: {
    type: "count",
    value: "seconds",
    help: "Stop the server this long after its last review and page (900)",
    in: ["merge"],
  },
  uiOpen: { type: "off", help: "Do not open a browser", in: ["merge"] },
} as const satisfies Table;

/** By the heading under which help lists them. */
export const OPTION_GROUPS: Record<string, Table> = {
  Rounds: ROUNDS,
  Target: TARGET,
  Reviewer: REVIEWER,
  Panel: PANEL,
  Gate: GATE,
  Budget: BUDGET,
  "Session, for a single review": SESSION,
  Files: FILES,
  Output: OUTPUT,
  Dashboard: DASHBOARD,
};

/** What decides the review itself. The rest is about the command that asks for it. */
const REVIEW = { ...TARGET, ...REVIEWER, ...PANEL, ...GATE, ...BUDGET, ...SESSION, ...FILES };
const ALL = { ...ROUNDS, ...REVIEW, ...OUTPUT, ...DASHBOARD };

export type OptionKey = keyof typeof ALL;

export const OPTIONS: Record<OptionKey, Option> = ALL;
export const OPTION_KEYS = Object.keys(ALL) as OptionKey[];
export const REVIEW_KEYS = Object.keys(REVIEW) as (keyof typeof REVIEW)[];

type OneValue<Of extends Option> = Of extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Values[Of["type"]];

type Value<Of extends Option> = Of extends { repeatable: true } ? OneValue<Of>[] : OneValue<Of>;

/** An option that was not given is undefined. */
export type Options = { -readonly [Key in OptionKey]?: Value<(typeof ALL)[Key]> };
export type ReviewOptions = Pick<Options, keyof typeof REVIEW>;

export type KeyIn<Where extends Entrance> = {
  [Key in OptionKey]: (typeof ALL)[Key] extends { in: readonly (infer Listed)[] }
    ? Where extends Listed
      ? Key
      : never
    : never;
}[OptionKey];

/** All that a user gives for a review, before any default. */
export interface ReviewInput extends ReviewOptions {
  /** The `@paths`, without the `@`. */
  paths: string[];
  instructions: string;
  /** `pi-reviewer` has its own contract's defaults. */
  program?: "pi-reviewer";
}

/** Each of these options needs a saved session. */
export const SESSION_KEYS = [
  "keepSession",
  "continue",
  "name",
  "sessionDir",
  "sessionReceipt",
  "lifecycleReceipt",
] as const;

/** Each of these options names a whole git change. */
export const CHANGE_KEYS = ["branch", "staged", "uncommitted", "base", "pr", "commit"] as const;

export function namesChange(options: Record<string, unknown>): boolean {
  return CHANGE_KEYS.some((key) => options[key]);
}

export function wantsSession(options: ReviewOptions): boolean {
  return SESSION_KEYS.some((key) => options[key]);
}

export function keysIn<Where extends Entrance>(entrance: Where): KeyIn<Where>[] {
  return OPTION_KEYS.filter((key) => OPTIONS[key].in?.includes(entrance)) as KeyIn<Where>[];
}

/** The options among `keys` that have a value. */
export function pickOptions<Key extends OptionKey>(
  options: Options,
  keys: readonly Key[],
): Pick<Options, Key> {
  const given = keys.filter((key) => options[key] !== undefined);
  return Object.fromEntries(given.map((key) => [key, options[key]])) as Pick<Options, Key>;
}

/** The flag that sets an option, or that gives a toggle this value. */
export function flagOf(key: OptionKey, value?: unknown): string {
  const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return OPTIONS[key].type === "off" || value === false ? `--no-${name}` : `--${name}`;
}

export function takesValue(key: OptionKey): boolean {
  return !["on", "off", "toggle"].includes(OPTIONS[key].type);
}

/** The flags that give these options, each with its value if it takes one. */
export function toFlags(options: { [Key in OptionKey]?: unknown }): [string, string?][] {
  return OPTION_KEYS.flatMap((key) => {
    const { type } = OPTIONS[key];
    const values = [options[key] ?? []].flat();

    return values.flatMap((value): [string, string?][] => {
      if (type === "priority" && typeof value === "number") return [[flagOf(key), `P${value}`]];
      if (takesValue(key)) return [[flagOf(key), String(value)]];

      const isDefault = type !== "toggle" && value === (type === "off");
      return isDefault ? [] : [[flagOf(key, value)]];
    });
  });
}
