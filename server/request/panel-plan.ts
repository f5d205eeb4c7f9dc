import { parseModelSpec, suitsProvider } from "#server/config/model-spec.ts";
import { genericSeat, type PanelPreset, type PanelSeat } from "#server/config/panels.ts";
import type { Policy } from "#server/config/policy.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import { type ConsensusPolicy, MAX_REVIEWERS, POLICY_FILE } from "#server/schema/vocabulary.ts";
import { UserError } from "#server/user-error.ts";
import { flagOf, type ReviewOptions } from "./options.ts";

export interface PanelPlan {
  seats: PanelSeat[];
  consensus: Pick<ReviewRequest["consensus"], "policy" | "threshold" | "adjudicator">;
  concurrency: number;
}

export const DEFAULT_QUORUM = 2;

const PANEL_ONLY = [
  "reviewerModel",
  "consensus",
  "minAgree",
  "consensusModel",
  "concurrency",
] as const;

/** The votes that each policy needs in a panel of this size. */
export const THRESHOLDS: Record<ConsensusPolicy, (size: number, minAgree: number) => number> = {
  any: () => 1,
  quorum: (_size, minAgree) => minAgree,
  majority: (size) => Math.floor(size / 2) + 1,
  unanimous: (size) => size,
};

/** What decides a panel's consensus where no flag does. The team's policy beats the preset. */
interface Defaults {
  preset?: PanelPreset;
  team?: Pick<Policy, "consensus" | "minAgree">;
}

export function planPanel(options: ReviewOptions, { preset, team }: Defaults): PanelPlan {
  const seats = preset?.reviewers ?? genericSeats(options.reviewers ?? 1);
  if (seats.length === 1) return planSingle(options, seats);

  const consensus = planConsensus(options, { preset, team }, seats.length);
  const concurrency = options.concurrency ?? preset?.concurrency ?? seats.length;

  return {
    seats: assignModels(seats, options.reviewerModel ?? []),
    consensus,
    concurrency: withinPanel("--concurrency", concurrency, seats.length),
  };
}

export function planConsensus(
  options: ReviewOptions,
  { preset, team = {} }: Defaults,
  size: number,
): PanelPlan["consensus"] {
  const teams = team.minAgree === undefined ? team.consensus : "quorum";
  const policy = options.consensus ?? teams ?? preset?.consensus ?? "quorum";
  if (options.minAgree !== undefined && policy !== "quorum") {
    throw new UserError(
      `--min-agree applies only to the quorum policy, not to ${policy}.`,
      "Drop --min-agree, or pass --consensus quorum.",
    );
  }

  const minAgree = options.minAgree ?? team.minAgree ?? preset?.minAgree ?? DEFAULT_QUORUM;
  const threshold = THRESHOLDS[policy](size, minAgree);
  if (options.minAgree === undefined && threshold > size) {
    throw new UserError(
      `${POLICY_FILE} needs ${minAgree} reviewers to agree, but the panel has ${size}.`,
      `Seat more reviewers, or pass --min-agree ${size}.`,
    );
  }

  return {
    policy,
    threshold: withinPanel("--min-agree", threshold, size),
    adjudicator: options.adjudicator === false ? false : undefined,
  };
}

/** The first flag given that means nothing without a panel. */
export function panelOnlyFlag(options: ReviewOptions): string | undefined {
  const key = PANEL_ONLY.find((name) => options[name] !== undefined);
  return key && flagOf(key);
}

function planSingle(options: ReviewOptions, seats: PanelSeat[]): PanelPlan {
  const flag = panelOnlyFlag(options);
  if (flag) {
    throw new UserError(
      `${flag} needs a panel, and this is a single review.`,
      `Add --reviewers 3 or --panel code-experts, or drop ${flag}.`,
    );
  }

  const adjudicator = options.adjudicator === false ? false : undefined;
  return { seats, consensus: { policy: "any", threshold: 1, adjudicator }, concurrency: 1 };
}

function genericSeats(count: number): PanelSeat[] {
  if (count > MAX_REVIEWERS) {
    throw new UserError(
      `--reviewers is ${count}, above the limit.`,
      `Give a number from 1 to ${MAX_REVIEWERS}.`,
    );
  }
  if (count === 1) return [{ id: "r1", role: "Reviewer" }];

  return Array.from({ length: count }, (_, index) => genericSeat(index));
}

function withinPanel(flag: string, count: number, size: number): number {
  if (count <= size) return count;

  throw new UserError(
    `${flag} is ${count}, but the panel has ${size} reviewers.`,
    `Give a number from 1 to ${size}.`,
  );
}

function assignModels(seats: PanelSeat[], assignments: string[]): PanelSeat[] {
  const ids = seats.map(({ id }) => id);
  const specs = new Map<string, string>();

  for (const assignment of assignments) {
    const [, id, spec] = /^([^=]+)=(.+)$/.exec(assignment) ?? [];
    if (!id || !spec) {
      throw new UserError(
        `--reviewer-model got "${assignment}", which is not <id>=<model>.`,
        `Write it like ${ids[0]}=provider/id.`,
      );
    }
    if (!ids.includes(id)) {
      throw new UserError(`unknown reviewer "${id}".`, `Choose from ${ids.join(", ")}.`);
    }
    specs.set(id, spec);
  }

  return seats.map((seat) => {
    const { model, thinking = seat.thinking } = parseModelSpec(specs.get(seat.id));
    if (model === undefined) return seat;

    const provider = suitsProvider(model, seat.provider) ? seat.provider : undefined;
    // The code must not reach another model than the one that the user chose.
    return { ...seat, provider, model, thinking, fallback: undefined };
  });
}
