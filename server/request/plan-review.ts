// Turns a user's input, from any entrance, into the request that a worker runs.

import { statSync } from "node:fs";
import {
  BUILT_IN_CONFIGURATION,
  type Configuration,
  loadConfiguration,
} from "#server/config/configuration.ts";
import { resolveUserPath } from "#server/config/paths.ts";
import { readSettings } from "#server/config/settings.ts";
import type { GitChange, ReviewRequest, TargetRequest } from "#server/schema/request.ts";
import { MAX_INSTRUCTION_LENGTH } from "#server/schema/vocabulary.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { UserError } from "#server/user-error.ts";
import { planBranch } from "./branch.ts";
import { buildRequest } from "./build-request.ts";
import {
  CHANGE_KEYS,
  flagOf,
  OPTIONS,
  type OptionKey,
  pickOptions,
  REVIEW_KEYS,
  type ReviewInput,
} from "./options.ts";
import { planOutputFiles, withSession } from "./session.ts";
import {
  configurationWithRules,
  readTeamRules,
  requestWithRules,
  withDiscussion,
} from "./team-rules.ts";

/** Throws a UserError for a wrong option, setting or policy. */
export async function planReview(given: ReviewInput): Promise<ReviewRequest> {
  // The input is stored too, as the request's options.
  const instructions = maskSecrets(given.instructions);
  const title = given.title && maskSecrets(given.title);
  const input = withAbsolutePaths({ ...given, instructions, title });
  const own = ownConfiguration(input);
  const cwd = directoryOf(input.cwd);
  const target = await planTarget(input, cwd);

  const rules = await readTeamRules(input, { cwd, change: target.change });
  const request = buildRequest({ ...input, cwd, target }, configurationWithRules(rules, own));

  const ruled = await withDiscussion(rules, requestWithRules(rules, request));
  const planned = await withSession({ ...ruled, options: input }, input);
  return { ...planned, output: planOutputFiles(input) };
}

/** A stored request under the team's policy and dismissals as they are now. */
export async function withFreshTeamRules(stored: ReviewRequest): Promise<ReviewRequest> {
  const { sharedDismissals: _old, ...request } = stored;
  const { cwd, target, memory, options, job } = request;

  const rules = await readTeamRules(options ?? { memory }, { cwd, change: target.change });
  const isSamePolicy = rules.commit === target.trustedCommit || rules.error;
  if (isSamePolicy) return withDiscussion(rules, requestWithRules(rules, request));

  if (!options) {
    throw new UserError(
      "the team's files may have changed since this review, and its own options are not stored.",
      "Start a new review.",
    );
  }

  const { policyExclude: _globs, trustedCommit: _commit, ...ownTarget } = target;
  const configuration = configurationWithRules(rules, ownConfiguration(options));
  const planned = buildRequest({ ...options, cwd, target: ownTarget }, configuration);
  return withDiscussion(rules, requestWithRules(rules, { ...planned, options, job }));
}

/** Fetches the pull request, if one is named, and finds the base for `--branch`. */
export async function planTarget(
  input: ReviewInput,
  cwd: string,
  signal?: AbortSignal,
): Promise<TargetRequest> {
  const { paths, exclude, allowEmpty, pr, head, base } = input;
  const target = {
    paths,
    instructions: prepareInstructions(input.instructions),
    exclude,
    allowEmpty,
  };
  if (pr === undefined) {
    const change = gitChangeOf(input);
    return { ...target, change: input.branch ? await planBranch(cwd, signal) : change };
  }
  if (!pr) throw new UserError("no pull request was given.", "Give its number or URL.");

  const { fetchPullRequest } = await import("#server/forge/pull-request.ts");
  return {
    ...target,
    change: await fetchPullRequest(pr, { cwd, env: process.env, signal, head, base }),
  };
}

export function gitChangeOf(input: ReviewInput): GitChange | undefined {
  const { uncommitted, staged, base, head, commit, title, program } = input;
  const named = CHANGE_KEYS.filter((key) => input[key]).map((key) => flagOf(key));
  if (named.length > 1) {
    throw new UserError(
      `${named.join(" and ")} each name a whole change, and cannot be combined.`,
      "Keep one of them.",
    );
  }
  if (title !== undefined && commit === undefined) {
    throw new UserError("--title needs --commit.", "Add --commit <rev>, or drop --title.");
  }

  const untracked = program !== "pi-reviewer";
  if (base) return { kind: "base", ref: base, untracked, ...(head && { head }) };
  if (commit) return { kind: "commit", rev: commit, title };
  if (staged) return { kind: "staged" };
  return uncommitted ? { kind: "uncommitted" } : undefined;
}

/** Instructions or a question, trimmed and with secrets masked. */
export function prepareInstructions(text: string): string {
  const words = text.trim();
  if (words.length <= MAX_INSTRUCTION_LENGTH) return maskSecrets(words);

  throw new UserError(
    `the instructions are ${words.length} characters long, and the limit is ${MAX_INSTRUCTION_LENGTH}.`,
    "Put them in a file and name it as @path, or pipe them in with `-`.",
  );
}

export function directoryOf(cwd = "."): string {
  const directory = resolveUserPath(cwd);
  if (isDirectory(directory)) return directory;

  throw new UserError(`--cwd names ${directory}, which is no directory.`, "Check the path.");
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** `pi-reviewer` shares the settings, and not the presets. */
function ownConfiguration({ program }: ReviewInput): Configuration {
  if (program !== "pi-reviewer") return loadConfiguration(process.env);
  return { ...BUILT_IN_CONFIGURATION, settings: readSettings(process.env) };
}

/** The input is stored, and another process may plan it again from another directory. */
function withAbsolutePaths(input: ReviewInput): ReviewInput {
  const { paths, instructions, program } = input;
  const options = Object.entries(pickOptions(input, REVIEW_KEYS)).map(([key, value]) => {
    if (OPTIONS[key as OptionKey].type !== "path") return [key, value];

    const absolute = [value].flat().map((path) => resolveUserPath(`${path}`));
    return [key, Array.isArray(value) ? absolute : absolute[0]];
  });

  return { ...Object.fromEntries(options), paths, instructions, program };
}
