// The parts of GitHub's answers that are used.

import * as z from "zod";
import { shaSchema, textSchema } from "#server/forge/answers.ts";

const pageSchema = z.url({ protocol: /^https?$/ }).optional();

export const accountSchema = z
  .object({ login: z.string().default(""), type: z.string().optional() })
  .transform(({ login, type }) => ({ name: login, isBot: type === "Bot" }));

const sideSchema = z.object({ sha: shaSchema, ref: z.string() });

export const pullSchema = z.object({
  html_url: pageSchema,
  title: z.string(),
  body: textSchema,
  user: accountSchema.nullish(),
  head: sideSchema,
  base: sideSchema.extend({ repo: z.object({ clone_url: z.string().optional() }).nullish() }),
});

export const openPullsSchema = z.array(z.object({ base: z.object({ ref: z.string() }) }));

export const filesSchema = z.array(
  z.object({
    filename: z.string(),
    previous_filename: z.string().optional(),
    patch: z.string().optional(),
  }),
);

/** A review, a comment on the diff, or a comment in the conversation. */
export const postSchema = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  body: textSchema,
  html_url: pageSchema,
  user: accountSchema.nullish(),
  created_at: z.string().optional(),
  updated_at: z.string().optional(),
  submitted_at: z.string().nullish(),
  state: z.string().optional(),
  in_reply_to_id: z.number().nullish(),
  path: z.string().optional(),
  /** Where it stands in today's diff. An outdated comment has no line. */
  line: z.number().nullish(),
  start_line: z.number().nullish(),
  side: z.string().nullish(),
});

export const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: textSchema,
  repository_url: z.string().optional(),
});

export const permissionSchema = z.object({ permission: z.string() });

export const editorSchema = z.object({
  data: z
    .object({ node: z.object({ editor: z.object({ login: z.string() }).nullish() }).nullish() })
    .nullish(),
  /** GraphQL reports a failure, such as its rate limit, here and with status 200. */
  errors: z.array(z.object({ message: textSchema })).nullish(),
});

export type PostAnswer = z.infer<typeof postSchema>;
