import { once } from "node:events";
import { homedir } from "node:os";
import type {
  DashboardService,
  FindingService,
  ReviewLookup,
} from "#server/api/dashboard-service.ts";
import { readGuardSettings } from "#server/guard/settings.ts";
import { suggestRules } from "#server/guard/suggest-rules.ts";
import type { History, HistoryReader } from "#server/history/history.ts";
import { addressOf } from "#server/runtime/attach.ts";
import { endInterrupted } from "#server/runtime/interrupted.ts";
import { cancelRemote, eventBatches, followRemote } from "#server/runtime/remote.ts";
import type { EvaluationReport } from "#server/schema/evaluation-report.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { RuleSuggestion } from "#server/schema/guard-log.ts";
import type { Material, WholeFile } from "#server/schema/target.ts";
import type { Lifetime } from "./lifetime.ts";
import type { RoundFollowers } from "./round-followers.ts";
import type { Run, Runs } from "./runs.ts";
import type { BrowserStartService } from "./start-service.ts";

interface Dependencies {
  runs: Runs;
  lifetime: Lifetime;
  followers: RoundFollowers;
  history(): Promise<History>;
}

const CANCELLED = "cancelled from the dashboard";

export function createService({
  runs,
  lifetime,
  followers,
  history,
}: Dependencies): DashboardService {
  const openHistory = async (): Promise<History> => {
    const opened = await history();
    await endInterrupted(opened);
    return opened;
  };

  // Loaded on demand, so that issuing a URL does not wait for zod and the git code.
  let loading: Promise<BrowserStartService> | undefined;
  const startService = (): Promise<BrowserStartService> => {
    loading ??= import("./start-service.ts").then(
      (loaded) => new loaded.BrowserStartService({ runs, lifetime, service }),
    );
    return loading;
  };

  let findings: Promise<FindingService> | undefined;

  const service: DashboardService = {
    history: openHistory,

    async find(id): Promise<ReviewLookup | undefined> {
      const run = runs.get(id);
      if (run) return lookUp(run);

      const review = await (await openHistory()).get(id);
      return review && { state: "opened", review };
    },

    async material(id): Promise<Material | undefined> {
      return runs.get(id)?.supervisor?.opened?.material ?? (await history()).material(id);
    },

    async listFiles(id): Promise<{ path: string; lines: number }[]> {
      const files = runs.get(id)?.supervisor?.wholeFiles;
      return files?.map(({ path, lines }) => ({ path, lines })) ?? (await history()).listFiles(id);
    },

    async file(id, path): Promise<WholeFile | undefined> {
      const files =
        runs.get(id)?.supervisor?.wholeFiles ?? (await (await history()).files(id, path));
      return files.find((file) => file.path === path);
    },

    async *follow(id, afterSeq, signal): AsyncGenerator<ReviewEvent[]> {
      const run = runs.get(id);
      if (run) {
        const supervisor = await run.started;
        if (supervisor) yield* eventBatches(supervisor.notices, afterSeq, signal);
        return;
      }

      let seen = afterSeq;
      const address = await addressOf(await history(), id);
      for await (const batch of address ? followRemote(address, seen, signal) : []) {
        yield batch;
        if (batch.at(-1)?.type === "panel.completed") return;
        seen = batch.at(-1)?.seq ?? seen;
      }
      if (signal?.aborted) return;

      const rest = await (await openHistory()).events(id, seen);
      if (rest.length > 0) yield rest;
    },

    async start(input): Promise<{ id: string }> {
      if (input.from !== "cli") return (await startService()).start(input);

      const { id } = await runs.start(input.ticket, input.request);
      return { id };
    },

    startService,

    findingService(): Promise<FindingService> {
      findings ??= import("./finding-service.ts").then((loaded) =>
        loaded.createFindingService(service, lifetime),
      );
      return findings;
    },

    settingsService: async () => (await import("./settings-service.ts")).settingsService,

    previewPost: async (id) => (await import("./post-review.ts")).previewPost(id, service),

    post: async (id) => (await import("./post-review.ts")).post(id, service),

    async evaluationReport(name, budgetUsd): Promise<EvaluationReport> {
      const { findEvaluation } = await import("#server/eval/stored.ts");
      const { buildReport } = await import("#server/eval/report.ts");
      return buildReport(await findEvaluation(await history(), { name }), budgetUsd);
    },

    async overrule(change): Promise<void> {
      await (await import("#server/eval/stored.ts")).overrule(await history(), change);
    },

    async suggestRules(since): Promise<RuleSuggestion[]> {
      const { rules } = readGuardSettings({
        cwd: homedir(),
        env: process.env,
        projectTrusted: false,
      });
      return suggestRules(await service.history(), { since, permitted: rules.permit });
    },

    async cancel(id): Promise<void> {
      const run = runs.get(id);
      if (run) return (await run.started)?.send({ type: "cancel", reason: CANCELLED });

      const address = await addressOf(await history(), id);
      if (address) await cancelRemote(address, CANCELLED);
    },

    markFollowed: (id) => followers.markFollowed(id),

    watch: (signal) => watchHistory({ runs, history: openHistory }, signal),
  };

  return service;
}

function lookUp({ supervisor, withdrawn }: Run): ReviewLookup {
  if (withdrawn) {
    const reason = "the command ended before this review began.";
    return { state: "refused", userError: { code: "usage", reason, fix: "Run it again." } };
  }

  const demo = supervisor?.request.demo;
  if (supervisor?.userError) return { state: "refused", userError: supervisor.userError, demo };
  if (!supervisor?.opened) return { state: "starting", demo };

  const { material: _, ...opening } = supervisor.opened;
  const last = supervisor.events.at(-1);
  const record = last?.type === "panel.completed" ? last.meta : undefined;

  return { state: "opened", review: { ...opening, record } };
}

/** Other processes write to the history too, and SQLite has no change notifications. */
const POLL_MS = 1000;

/** Yields at once, and then whenever a review starts, ends, is imported or is deleted. */
async function* watchHistory(
  { runs, history }: { runs: Runs; history(): Promise<HistoryReader> },
  signal?: AbortSignal,
): AsyncGenerator<void> {
  let changes = 0;
  const count = (): number => changes++;
  runs.on("change", count);

  try {
    for (let known = ""; !signal?.aborted; ) {
      const current = `${changes} ${await fingerprint(history)}`;
      if (current !== known) yield;
      known = current;

      await once(runs, "change", { signal: AbortSignal.timeout(POLL_MS) }).catch(() => {});
    }
  } finally {
    runs.off("change", count);
  }
}

async function fingerprint(history: () => Promise<HistoryReader>): Promise<string> {
  try {
    const opened = await history();
    const reviews = [...(await opened.list({ limit: 1 })), ...(await opened.unfinished())];
    return [await opened.size(), ...reviews.map(({ id }) => id)].join();
  } catch {
    // The page's own query reports the error.
    return "unreadable";
  }
}
