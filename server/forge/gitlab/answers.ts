// The parts of GitLab's answers that are used.

import * as z from "zod";
import { shaSchema, textSchema } from "#server/forge/answers.ts";

/** The names that GitLab gives to the accounts of access tokens and services. */
const BOT = /^(project|group)_\d+_bot|^service_account_/;

export const accountSchema = z
  .object({ id: z.number(), username: z.string(), bot: z.boolean().optional() })
  .transform(({ id, username, bot }) => ({ id, name: username, isBot: bot ?? BOT.test(username) }));

export const mergeRequestSchema = z.object({
  project_id: z.number().optional(),
  title: z.string(),
  description: textSchema,
  author: accountSchema.nullish(),
  sha: shaSchema.nullish(),
  source_branch: z.string(),
  target_branch: z.string(),
  /** Empty for a moment after it is opened. `start_sha` is the target branch's tip. */
  diff_refs: z
    .object({
      base_sha: shaSchema.nullable(),
      start_sha: shaSchema.nullable(),
      head_sha: shaSchema.nullable(),
    })
    .partial()
    .nullish(),
});

export const openMergeRequestsSchema = z.array(
  z.object({
    target_branch: z.string(),
    project_id: z.number().optional(),
    source_project_id: z.number().nullish(),
  }),
);

export const projectSchema = z.object({ id: z.number() });

export const diffsSchema = z.array(
  z.object({ old_path: z.string(), new_path: z.string(), diff: textSchema }),
);

export const discussionSchema = z.object({
  id: z.string(),
  notes: z.array(
    z.object({
      id: z.number(),
      body: textSchema,
      author: accountSchema.nullish(),
      created_at: z.string().optional(),
      system: z.boolean().optional(),
      internal: z.boolean().optional(),
      position: z
        .object({
          head_sha: z.string().nullish(),
          new_path: z.string().nullish(),
          old_line: z.number().nullish(),
          new_line: z.number().nullish(),
        })
        .nullish(),
    }),
  ),
});

export const noteSchema = z.object({ id: z.number() });

export const issuesSchema = z.array(
  z.object({
    /** An issue of an outside tracker has only an id and a title. */
    iid: z.number().optional(),
    project_id: z.number().optional(),
    title: z.string(),
    description: textSchema,
    confidential: z.boolean().optional(),
  }),
);

export const memberSchema = z.object({ access_level: z.number(), state: z.string().optional() });
