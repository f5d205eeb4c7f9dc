// The commands take some of the command line's flags, and its parser reads them.

import type { Option } from "commander";
import { createReviewParser, type ReviewFlags } from "#cli/arguments/review-flags.ts";
import type { Labels } from "./labels.ts";

export type Flags = Partial<ReviewFlags>;
export type ReviewSlashCommand = "rv" | "rv-loop";

/** Each flag, in the order in which it is offered and written, and the one command that has it. */
const FLAGS: Partial<Record<keyof Flags, ReviewSlashCommand | "both">> = {
  uncommitted: "both",
  base: "both",
  head: "both",
  pr: "both",
  commit: "both",
  mode: "both",
  until: "rv-loop",
  maxRounds: "rv-loop",
  panel: "both",
  reviewers: "both",
  model: "both",
  thinking: "both",
  reviewerModel: "both",
  consensus: "both",
  minAgree: "both",
  consensusModel: "both",
  concurrency: "both",
  verify: "both",
  keepSession: "rv",
  continue: "rv",
  stream: "rv",
};

/** A review as the user asked for it. */
export interface Draft {
  command: ReviewSlashCommand;
  flags: Flags;
  /** As typed. */
  target: string;
}

export const CLI_OPTIONS = createReviewParser("loop").options;

export const SLASH_OPTIONS = Object.keys(FLAGS).flatMap(
  (key) => CLI_OPTIONS.find((option) => keyOf(option) === key) ?? [],
);

export function keyOf(option: Option): keyof Flags {
  return option.attributeName() as keyof Flags;
}

export function optionNamed(word: string): Option | undefined {
  return SLASH_OPTIONS.find(({ long }) => long === word);
}

export function optionsOf(command: ReviewSlashCommand): Option[] {
  return SLASH_OPTIONS.filter((option) => ["both", command].includes(`${FLAGS[keyOf(option)]}`));
}

export function describeOption({ long = "", description }: Option, labels: Labels): string {
  return labels.flags[long] ?? description;
}

/** The words that the parser reads as these flags. */
export function flagWords(flags: Flags): string[] {
  return SLASH_OPTIONS.flatMap((option) => {
    const { long = "", required, negate } = option;
    const value = flags[keyOf(option)];

    if (!required) return value === !negate ? [long] : [];
    return [value ?? []].flat().flatMap((one) => [long, String(one)]);
  });
}

export function namesChange({ uncommitted, base, pr, commit }: Flags): boolean {
  return Boolean(uncommitted || base || pr || commit);
}
