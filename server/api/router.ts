import type { inferRouterOutputs } from "@trpc/server";
import { guardRouter } from "./guard-router.ts";
import { historyRouter } from "./history-router.ts";
import { postRouter } from "./post-router.ts";
import { reviewRouter } from "./review-router.ts";
import { startRouter } from "./start-router.ts";
import { router } from "./trpc.ts";

export const appRouter = router({
  guard: guardRouter,
  history: historyRouter,
  post: postRouter,
  review: reviewRouter,
  start: startRouter,
});

export type AppRouter = typeof appRouter;
export type RouterOutputs = inferRouterOutputs<AppRouter>;
