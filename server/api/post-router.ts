import * as z from "zod";
import { orRefusal } from "./errors.ts";
import { procedure, router } from "./trpc.ts";

const postProcedure = procedure.input(z.object({ id: z.string() }));

export const postRouter = router({
  preview: postProcedure.query(({ ctx, input }) => orRefusal(ctx.service.previewPost(input.id))),

  publish: postProcedure.mutation(({ ctx, input }) => orRefusal(ctx.service.post(input.id))),
});
