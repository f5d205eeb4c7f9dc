// Flags that the command line cannot take together. What depends on presets, such as whether there
// is a panel, is checked where the request is planned.

import {
  type OptionKey,
  type Options,
  pickOptions,
  SESSION_KEYS,
  toFlags,
} from "#server/request/options.ts";
import { UserError } from "#server/user-error.ts";

interface Conflict {
  keys: readonly OptionKey[];
  when(flags: Options, command: string): unknown;
  /** Follows the flag's name. */
  reason: string;
  /** Comes before ", or drop" and the flag's name. */
  fix: string;
}

const CONFLICTS: Conflict[] = [
  {
    keys: ["maxRounds", "until"],
    when: (_flags, command) => command !== "loop",
    reason: "can only be used with loop",
    fix: "Begin with `pi-review loop`",
  },
  {
    keys: SESSION_KEYS,
    when: (_flags, command) => command === "loop",
    reason: "cannot be used with loop, whose rounds each start afresh",
    fix: "Run one review without `loop`",
  },
  {
    keys: ["verifyModel"],
    when: ({ verify }) => verify === false,
    reason: "cannot be used with --no-verify",
    fix: "Drop --no-verify",
  },
  {
    keys: ["dismissals"],
    when: ({ memory }) => memory === false,
    reason: "cannot be used with --no-memory",
    fix: "Drop --no-memory",
  },
  {
    keys: ["head"],
    when: ({ base, pr }) => !base && !pr,
    reason: "needs --base or --pr",
    fix: "Name the branch to compare it with",
  },
  {
    keys: ["branch", "staged", "uncommitted", "commit"],
    when: ({ pr }) => pr,
    reason: "cannot be used with --pr, which names a whole change and its base",
    fix: "Drop --pr",
  },
  {
    keys: ["base"],
    when: ({ pr, head }) => pr && !head,
    reason: "cannot be used with --pr, which names a whole change and its base",
    fix: "Add --head to name both of its commits",
  },
  {
    keys: ["consensusModel"],
    when: ({ adjudicator }) => adjudicator === false,
    reason: "cannot be used with --no-adjudicator",
    fix: "Drop --no-adjudicator",
  },
  {
    keys: ["progressLog"],
    when: ({ stream }) => stream === false,
    reason: "cannot be used with --no-stream",
    fix: "Drop --no-stream",
  },
  {
    keys: ["outputFormat"],
    when: ({ format = "text" }) => format !== "text",
    reason: "cannot be used with --format, since each takes all of stdout",
    fix: "Read the record in the last event and drop --format",
  },
  {
    keys: ["outputFormat"],
    when: ({ dryRun }) => dryRun,
    reason: "cannot be used with --dry-run, which prints no review",
    fix: "Use --format json",
  },
  {
    keys: ["format"],
    when: ({ dryRun, format = "" }) => dryRun && !["text", "json", "record"].includes(format),
    reason: "must be text or json with --dry-run, which prints no review",
    fix: "Use --format json",
  },
  {
    keys: ["history"],
    when: ({ detach }) => detach,
    reason: "cannot be used with --detach, whose result is read from history",
    fix: "Drop --detach",
  },
  {
    keys: ["dryRun"],
    when: ({ detach }) => detach,
    reason: "cannot be used with --detach, since it starts no review",
    fix: "Drop --detach",
  },
  {
    keys: ["detach"],
    when: ({ maxRounds }, command) => command === "loop" && maxRounds !== 1,
    reason: "needs --max-rounds 1 in a loop, since the id that it prints names one round",
    fix: "Give --max-rounds 1 and run the command again after each fix",
  },
  {
    keys: ["uiUrlFile", "uiTtl", "uiOpen"],
    when: ({ ui }) => !ui,
    reason: "needs --ui web",
    fix: "Add --ui web",
  },
];

export function rejectConflicts(flags: Options, command: string): void {
  for (const { keys, when, reason, fix } of CONFLICTS) {
    const [[flag] = []] = toFlags(pickOptions(flags, keys));

    if (flag && when(flags, command)) {
      throw new UserError(`${flag} ${reason}.`, `${fix}, or drop ${flag}.`);
    }
  }
}
