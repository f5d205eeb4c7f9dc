// A command whose first word chooses an action, each with its own flags and help.

import type { Command } from "commander";
import { alignColumns } from "#cli/output/table.ts";
import { COMMANDS, type CommandName } from "./commands.ts";
import { type CommandEntry, createParser, nearest, parse, syntaxError } from "./parser.ts";

export interface Action extends CommandEntry {
  /** Its result adds the options to the parser, and resolves to the exit code. */
  load(): Promise<(parser: Command, words: string[]) => Promise<number>>;
}

export async function runAction(
  command: CommandName,
  actions: Record<string, Action>,
  words: string[],
): Promise<number> {
  const [name = "", ...rest] = words;
  const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (action) return (await action.load())(createParser(action), rest);

  const rows = Object.entries(actions).map(([action, { summary }]) => ["", action, summary]);
  const parser = createParser(COMMANDS[command])
    .allowExcessArguments()
    .addHelpText(
      "after",
      `\nCommands, each with its own --help:\n${alignColumns(rows).join("\n")}`,
    );
  if (!parse(parser, words)) return 0;

  const meant = nearest(name, Object.keys(actions));
  throw syntaxError(
    parser,
    `unknown ${command} command "${name}"`,
    meant && `Did you mean "${meant}"?`,
  );
}
