import { installHook } from "#cli/hosts/git/install.ts";
import type { HookName } from "#cli/hosts/git/launcher.ts";
import { attempt, exitCodeOf, tell } from "#cli/hosts/install/step.ts";
import { plainLine } from "#cli/output/plain-text.ts";
import { createPrompter, type Prompter } from "#cli/output/prompts.ts";
import { printErr, warn } from "#cli/output/streams.ts";
import { alignColumns } from "#cli/output/table.ts";
import { TYPICAL_TOKENS, typicalCost } from "#server/config/panel-proposal.ts";
import { readSettings, saveReviewers } from "#server/config/settings.ts";
import { signInAdvice } from "#server/pi/advice.ts";
import { nameOf } from "#server/pi/model-names.ts";
import type { PiModel } from "#server/pi/model-types.ts";
import { chooseModel } from "#server/pi/models.ts";
import {
  listConnectedProviders,
  proposePanel,
  SUBSCRIPTION_LOGINS,
} from "#server/pi/panel-choice.ts";
import { openRuntime, type PiRuntime } from "#server/pi/runtime.ts";
import { formatTokens, formatTypicalCosts } from "#server/report/wording.ts";
import { repositoryAt } from "#server/request/checkout.ts";
import { MAX_REVIEWERS } from "#server/schema/vocabulary.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import { COMMANDS } from "./arguments/commands.ts";
import { createParser, parse } from "./arguments/parser.ts";
import { installInAgents } from "./install.ts";
import { signIn } from "./login.ts";

interface Flags {
  yes?: true;
  provider?: string[];
}

const HOOK_CHOICES: { id: HookName | "none"; label: string }[] = [
  { id: "post-commit", label: "After each commit, in the background" },
  { id: "pre-push", label: "Before each push, which a finding stops" },
  { id: "pre-commit", label: "Before each commit, which a finding stops" },
  { id: "none", label: "Only when I ask" },
];

export async function run(words: string[]): Promise<number> {
  const parser = createParser(COMMANDS.setup)
    .option(
      "-y, --yes",
      "Take the proposals: the panel, the skill, the MCP server and the post-commit hook",
    )
    .option("--provider <names...>", "The providers that may get your code");
  const flags = parse<Flags>(parser, words);
  if (!flags) return 0;

  // A broken settings file is reported before any question.
  readSettings(process.env);
  const pi = await openRuntime(warn);
  const prompter = flags.yes ? undefined : createPrompter();

  try {
    const providers = await chooseProviders(pi, flags, prompter);
    const models = await choosePanel(pi, await proposePanel(pi, providers), prompter);
    if (models) tell(`Saved ${models.join(", ")} in ${saveReviewers(process.env, models)}`);

    const steps = [...(await offerSkill(prompter)), ...(await offerHook(prompter))];
    tell(
      "Run `pi-review` in a repository to review its branch, and `pi-review findings` to see what is open.",
    );
    return exitCodeOf(steps);
  } finally {
    prompter?.close();
  }
}

/** With no prompter, the proposals stand. */
async function chooseProviders(
  pi: PiRuntime,
  flags: Flags,
  prompter?: Prompter,
): Promise<string[]> {
  const connected = await listConnectedProviders(pi);
  const named = flags.provider?.flatMap((word) => word.toLowerCase().split(","));

  const missing = named?.find((name) => !connected.some(({ id }) => id.toLowerCase() === name));
  if (missing)
    throw new UserError(`no credentials for the provider "${missing}".`, signInAdvice(missing));
  if (named) return connected.map(({ id }) => id).filter((id) => named.includes(id.toLowerCase()));

  const chosen: string[] = [];
  for (const { id, isProposed } of connected) {
    const question = `You have credentials for ${id}. May your code be sent there?`;
    if ((await prompter?.confirm(question, isProposed)) ?? isProposed) chosen.push(id);
  }

  const wantsMore = async (): Promise<boolean | undefined> =>
    chosen.length === 0 || prompter?.confirm("Connect another provider?", false);
  while (await wantsMore()) {
    printTable("With a subscription, sign in to:", SUBSCRIPTION_LOGINS);
    if (!prompter) {
      const fix = "Set a provider's key, run `pi-review login`, or name one with --provider.";
      throw new UserError("no provider is connected.", fix);
    }
    chosen.push((await signIn(pi, prompter)).id);
  }
  return chosen;
}

/** Undefined if the user keeps their settings. */
async function choosePanel(
  pi: PiRuntime,
  proposed: PiModel[],
  prompter?: Prompter,
): Promise<[string, ...string[]] | undefined> {
  const [first, ...others] = proposed.map(nameOf);
  if (!first)
    throw new UserError("those providers list no model.", "Run `pi-review models` to check.");

  printPanel(proposed);
  if (!prompter || (await prompter.confirm("Save this as your default?", true)))
    return [first, ...others];

  for (;;) {
    const typed = await prompter.ask(
      "Your own models, with spaces between, or nothing to keep your settings",
    );
    if (!typed) return undefined;

    const models = await findModels(pi, typed.split(/[\s,]+/).filter(Boolean)).catch(
      (error: unknown) => {
        if (!isUserError(error)) throw error;
        warn(error.message);
      },
    );
    if (models) return choosePanel(pi, models, prompter);
  }
}

async function findModels(pi: PiRuntime, names: string[]): Promise<PiModel[]> {
  if (names.length > MAX_REVIEWERS) {
    throw new UserError(`a panel has at most ${MAX_REVIEWERS} reviewers.`, "Name fewer.");
  }

  const models: PiModel[] = [];
  for (const name of names) models.push((await chooseModel(pi, name)).model);
  return models;
}

function printPanel(models: PiModel[]): void {
  const { each, total } = formatTypicalCosts(
    models.map((model) => ({ name: nameOf(model), typicalCost: typicalCost(model) })),
  );
  const { input, output } = TYPICAL_TOKENS;

  const rows = models.map((model, index) => [nameOf(model), each[index] ?? ""]);
  printTable(models.length > 1 ? "The panel:" : "The reviewer:", rows);
  printErr(
    `A review of 500 changed lines: ${total}, at ${formatTokens(input)} tokens in and ${formatTokens(output)} out for each reviewer.\n`,
  );
  if (models.length === 1)
    printErr("A panel needs a second model family. Connect another provider to get one.\n");
}

function printTable(title: string, rows: string[][]): void {
  const lines = alignColumns(rows.map((row) => row.map(plainLine)));
  printErr(`\n${[title, ...lines].join("\n  ")}\n`);
}

async function offerSkill(prompter?: Prompter): Promise<boolean[]> {
  const question =
    "Give Pi, Claude Code, Codex and Cursor the skill and the MCP server, so that they can ask for reviews?";
  return ((await prompter?.confirm(question, true)) ?? true) ? installInAgents({}) : [];
}

async function offerHook(prompter?: Prompter): Promise<boolean[]> {
  const repository = await repositoryAt(process.cwd());
  if (!repository) return [];

  const choice = await prompter?.choose(
    `When should ${repository.name} be reviewed?`,
    HOOK_CHOICES,
  );
  const hook = choice?.id ?? "post-commit";
  return hook === "none"
    ? []
    : [await attempt(`install ${hook}`, () => installHook(hook, repository))];
}
