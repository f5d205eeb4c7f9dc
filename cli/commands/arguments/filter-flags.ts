// Each flag has the name of the part of HistoryFilter that it sets.

import { existsSync, realpathSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { resolveUserPath } from "#server/config/paths.ts";
import { STATUSES } from "#server/schema/vocabulary.ts";
import { periodEnd, periodStart } from "./dates.ts";
import { oneOf, text } from "./parser.ts";

export function addFilterFlags(parser: Command): Command {
  return parser
    .optionsGroup("Only the reviews with:")
    .option("--search <text>", "These words in the target or the findings", searchText)
    .option("--repository <name>", "This repository, by name, path or id", repository)
    .option("--branch <name>", "This branch", text)
    .option(
      "--status <status>",
      `${STATUSES.join(", ")} or running`,
      oneOf([...STATUSES, "running"]),
    )
    .option("--mode <name>", "This mode", text)
    .option("--model <name>", "This model as a reviewer", text)
    .option("--evaluations", "An evaluation that ran them");
}

export function addPeriodFlags(parser: Command): Command {
  return parser
    .option("--since <when>", "A start on or after this date, or age (7d)", periodStart)
    .option("--until <when>", "A start on or before this date, or age", periodEnd);
}

/** A name has no slash. History holds real paths, and the folder may be gone. */
function repository(value: string): string {
  if (!/[\\/]|^[.~]\.?$/.test(text(value))) return value;

  const path = resolveUserPath(value);
  return existsSync(path) ? realpathSync(path) : path;
}

/** May begin with `--`, as code does. A blank value is refused, since it would match everything. */
function searchText(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError("Its value is missing.");
}
