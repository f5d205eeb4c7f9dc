// The parsers of the commands that take a review's id.

import type { Command } from "commander";
import { COMMANDS } from "./commands.ts";
import { addUiFlags, type UiFlags } from "./dashboard-flags.ts";
import {
  addDetachFlag,
  addFormatFlag,
  addOutputFlags,
  type DetachFlag,
  type OutputFlags,
} from "./output-flags.ts";
import { createParser, text } from "./parser.ts";

export type RetryFlags = OutputFlags & DetachFlag & UiFlags;

export interface WaitFlags extends OutputFlags {
  timeout?: string;
}

const ID = "A review's id, or a unique prefix";

const WAIT_EPILOGUE = `
It prints in the format that the review was started with, unless you name another.

Exit codes:
  the review's own, or 124 if time ran out and the review is still running`;

export function createRetryParser(): Command {
  return addUiFlags(
    addDetachFlag(addOutputFlags(createParser(COMMANDS.retry).argument("<id>", ID))),
  );
}

export function createShowParser(): Command {
  return addFormatFlag(createParser(COMMANDS.show).argument("<id>", ID));
}

export function createStatusParser(): Command {
  return createParser(COMMANDS.status)
    .argument("[id]", ID)
    .option("--json", "Print an array or, with an id, an object");
}

export function createWaitParser(): Command {
  const parser = createParser(COMMANDS.wait)
    .argument("<id>", ID)
    .option("--timeout <duration>", "Stop waiting after this long, such as 90s or 5m", text)
    .addHelpText("after", WAIT_EPILOGUE);

  return addOutputFlags(parser);
}

export interface DismissFlags {
  reason?: string;
  undo?: true;
  shared?: true;
}

export function createDismissParser(): Command {
  return createParser(COMMANDS.dismiss)
    .argument("<review>", ID)
    .argument("<finding>", "Such as C2 on a panel, or F2 in a single review")
    .option("--reason <text>", "Why it is no defect, or not worth fixing", text)
    .option("--shared", "Also write it to .pi-review-dismissals.json, for you to commit")
    .option("--undo", "Take a dismissal back");
}

export interface PostFlags {
  pr?: string;
  yes?: true;
  dryRun?: true;
}

export function createPostParser(): Command {
  return createParser(COMMANDS.post)
    .argument("<id>", ID)
    .option("--pr <number|url>", "The pull request, if the review was not made with --pr", text)
    .option("-y, --yes", "Post without asking")
    .option("--dry-run", "Show what would be posted, and post nothing");
}

export function createCancelParser(): Command {
  return createParser(COMMANDS.cancel).argument("<id>", ID);
}
