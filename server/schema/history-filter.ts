import * as z from "zod";
import { STATUSES } from "./vocabulary.ts";

/** A review must pass every part. Letter case does not count, and a blank part filters nothing. */
export const historyFilterSchema = z.object({
  /** Words of the target or the findings. Any text will do. */
  search: z.string().optional(),
  /** A repository's id, its name, or the absolute path of a checkout. */
  repository: z.string().optional(),
  branch: z.string().optional(),
  status: z.enum([...STATUSES, "running"]).optional(),
  mode: z.string().optional(),
  /** Any reviewer's model, with or without its provider. */
  model: z.string().optional(),
  /** Only the reviews that `eval` ran, which are otherwise left out. */
  evaluations: z.boolean().optional(),
  /** Started at or after this, in epoch milliseconds. */
  since: z.int().optional(),
  /** Started before this, in epoch milliseconds. */
  until: z.int().optional(),
});

export type HistoryFilter = z.infer<typeof historyFilterSchema>;

export interface Facet {
  /** What to give the filter. */
  value: string;
  /** What to show: a repository's name, and otherwise the value. */
  label: string;
  /** Only for a repository whose name another has too. */
  path?: string;
  /** Of reviews. */
  count: number;
}

/** The values that each filter can take, the most recently used first. */
export type HistoryFacets = Record<"repositories" | "branches" | "modes" | "models", Facet[]>;
