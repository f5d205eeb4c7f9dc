import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { loadConfiguration } from "#server/config/configuration.ts";
import { resolveUserPath } from "#server/config/paths.ts";
import { shortId } from "#server/report/wording.ts";
import { buildRequest } from "#server/request/build-request.ts";
import type { ReviewOptions } from "#server/request/options.ts";
import { planConsensus } from "#server/request/panel-plan.ts";
import { directoryOf } from "#server/request/plan-review.ts";
import {
  configurationWithRules,
  readNamedDismissals,
  readTeamRules,
  requestWithRules,
  type TeamRules,
  withDiscussion,
} from "#server/request/team-rules.ts";
import type { ReviewerReport } from "#server/schema/record.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { CoverageEntry, TargetSummary } from "#server/schema/target.ts";
import { MAX_MERGED_RESULTS } from "#server/schema/vocabulary.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import type { Imported } from "./imported.ts";
import { checkoutAround, resolvePaths } from "./paths.ts";
import { readResult } from "./read.ts";

type Input = Imported & { file: string };

/** `base` names the revision whose policy governs. */
type MergeOptions = ReviewOptions & { cwd: string };

/** Worst last. */
const COVERAGE_STATES = ["skipped", "reviewed", "unseen"];

/** A request whose reviewers are these files. Throws a UserError that names a wrong one. */
export async function planMerge(files: string[], given: ReviewOptions): Promise<ReviewRequest> {
  const options = { ...given, cwd: directoryOf(given.cwd) };
  const own = loadConfiguration(process.env);
  if (files.length > MAX_MERGED_RESULTS) throw wrongCount(files);

  const inputs = files.map((file) => ({ ...readResult(resolveUserPath(file)), file }));
  if (files.length < 2) throw wrongCount(files);
  assertIndependent(inputs);
  assertOneTarget(inputs);

  const checkout = await checkoutAround(options.cwd);
  const reports = resolvePaths(inputs, checkout).map(toReport);
  const rules = await readRules(inputs, options);
  const merged = { ...targetOf(inputs, checkout.root), trustedCommit: rules.commit };
  const job = { kind: "merge", reports, target: merged, coverage: coverageOf(inputs) } as const;

  // The reviewers are the merged files, so the policy's panel only decides how votes count.
  const configuration = configurationWithRules(rules, own);
  const team = rules.policy;
  const preset = team?.panel === undefined ? undefined : configuration.presets.panels[team.panel];
  const consensusModel = options.consensusModel ?? team?.consensusModel ?? preset?.consensusModel;
  const consensus = planConsensus(options, { preset, team }, reports.length);

  // Plan a panel of two, only to get the adjudicator's model and the defaults.
  const target = { paths: [], instructions: "" };
  const pair = { reviewers: 2, consensus: "any", minAgree: undefined } as const;
  const usual = buildRequest({ ...options, ...pair, target, consensusModel }, configuration);
  const mode = inputs.find(({ reviewMode }) => reviewMode)?.reviewMode ?? usual.mode.name;

  const request = requestWithRules(rules, {
    ...usual,
    mode: { name: mode, instructions: "" },
    reviewers: reports.map(({ reviewerId: id, role = "", model }) => ({
      id,
      role,
      model: model ?? undefined,
    })),
    consensus: { ...usual.consensus, ...consensus },
    job,
  });

  // A merge needs no forge. Without its replies, the gate is only stricter.
  return withDiscussion(rules, request).catch((error: unknown) => {
    if (!isUserError(error)) throw error;
    return { ...request, warnings: [`no reply dismisses a finding: ${error.message}`] };
  });
}

/** Reads the team's rules at `--base`, else at the commit that the reviews used, else at HEAD. */
async function readRules(inputs: Input[], options: MergeOptions): Promise<TeamRules> {
  const { cwd, base } = options;
  const recorded = inputs.find(({ target }) => target?.trustedCommit)?.target?.trustedCommit;
  const ref = base ?? recorded;
  if (ref === undefined) {
    const hadNone = inputs.some(({ target }) => target);
    return hadNone ? readNamedDismissals(options) : readTeamRules(options, { cwd });
  }

  const change = { kind: "base", ref, head: ref, untracked: false } as const;
  const rules = await readTeamRules(options, { cwd, change });
  if (base || rules.error?.code !== "usage") return rules;

  throw new UserError(
    `these reviews followed the team's files at ${shortId(ref)}, and that commit is not here.`,
    "Merge in a checkout with full history, or pass --no-policy --no-memory.",
  );
}

function wrongCount({ length }: string[]): UserError {
  return new UserError(
    `merge takes 2 to ${MAX_MERGED_RESULTS} files, and got ${length}.`,
    "Name one file for each reviewer.",
  );
}

/** One result must not vote twice. */
function assertIndependent(inputs: Input[]): void {
  const marks: Record<string, (input: Input) => string | undefined> = {
    "are the same file": ({ file }) => realpathSync(resolveUserPath(file)),
    "hold the same review": ({ id }) => id,
  };

  for (const [fault, markOf] of Object.entries(marks)) {
    for (const [mark, [one, other]] of Map.groupBy(inputs, markOf)) {
      if (!mark || !one || !other) continue;
      throw new UserError(`${one.file} and ${other.file} ${fault}.`, "Name each result once.");
    }
  }
}

/** Results on different code must not vote together. One HEAD may have many work trees. */
function assertOneTarget(inputs: Input[]): void {
  for (const [key, fault] of [
    ["headCommit", "name different commits"],
    ["baseCommit", "name different base commits"],
    ["fingerprint", "are reviews of different content"],
  ] as const) {
    const named = inputs.flatMap(({ file, target }) =>
      target?.[key] ? { file, hash: target[key] } : [],
    );
    const [one] = named;
    const other = named.find(({ hash }) => hash !== one?.hash);
    if (!one || !other) continue;

    const hashes = key === "fingerprint" ? "" : `: ${shortId(one.hash)} and ${shortId(other.hash)}`;
    throw new UserError(
      `${one.file} and ${other.file} ${fault}${hashes}.`,
      "Review the same change in each, with the same paths and exclusions.",
    );
  }
}

function toReport({ file, tool, run = {}, result }: Input, index: number): ReviewerReport {
  return {
    ...run,
    reviewerId: `r${index + 1}`,
    role: `${basename(file)}: a result of ${tool}`,
    model: run.model ?? null,
    durationMs: run.durationMs ?? 0,
    result,
  };
}

function targetOf(inputs: Input[], root: string): TargetSummary {
  const named = inputs.find(({ target }) => target)?.target;
  const merged = `${inputs.length} merged results`;

  return named
    ? { ...named, incremental: undefined, root, label: `${named.label}, ${merged}` }
    : { kind: "files", root, label: merged };
}

/** A file that any reviewer missed is unseen. */
function coverageOf(inputs: Input[]): CoverageEntry[] {
  const entries = inputs
    .flatMap(({ coverage = [] }) => coverage)
    .toSorted((a, b) => COVERAGE_STATES.indexOf(a.state) - COVERAGE_STATES.indexOf(b.state))
    .map(({ parts: _parts, ...entry }) => [entry.path, entry] as const);

  return [...new Map(entries).values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
