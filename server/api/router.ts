import type { inferRouterOutputs } from "@trpc/server";
import * as z from "zod";
import { overruleSchema } from "#server/schema/evaluation.ts";
import { decisionFilterSchema, decisionQuerySchema } from "#server/schema/guard-log.ts";
import { orUserError } from "./errors.ts";
import { findingRouter } from "./finding-router.ts";
import { historyRouter } from "./history-router.ts";
import { reviewRouter } from "./review-router.ts";
import { settingsRouter } from "./settings-router.ts";
import { startRouter } from "./start-router.ts";
import { procedure, router } from "./trpc.ts";

const guardRouter = router({
  decisions: procedure
    .input(decisionQuerySchema.prefault({}))
    .query(async ({ ctx, input }) => (await ctx.service.history()).decisions(input)),

  suggestions: procedure
    .input(decisionFilterSchema.pick({ since: true }).prefault({}))
    .query(({ ctx, input }) => ctx.service.suggestRules(input.since)),
});

const evaluationRouter = router({
  list: procedure.query(async ({ ctx }) => (await ctx.service.history()).evaluations()),

  report: procedure
    .input(z.object({ id: z.string(), budget: z.number().min(0).optional() }))
    .query(({ ctx, input }) => ctx.service.evaluationReport(input.id, input.budget)),

  overrule: procedure
    .input(overruleSchema)
    .mutation(({ ctx, input }) => ctx.service.overrule(input)),
});

const postProcedure = procedure.input(z.object({ id: z.string() }));

const postRouter = router({
  preview: postProcedure.query(({ ctx, input }) => orUserError(ctx.service.previewPost(input.id))),

  /** Null if the review was never posted. */
  last: postProcedure.query(
    async ({ ctx, input }) => (await (await ctx.service.history()).get(input.id))?.posted ?? null,
  ),

  publish: postProcedure.mutation(({ ctx, input }) => orUserError(ctx.service.post(input.id))),
});

export const appRouter = router({
  evaluation: evaluationRouter,
  finding: findingRouter,
  guard: guardRouter,
  history: historyRouter,
  post: postRouter,
  review: reviewRouter,
  settings: settingsRouter,
  start: startRouter,
});

export type AppRouter = typeof appRouter;
export type RouterOutputs = inferRouterOutputs<AppRouter>;
