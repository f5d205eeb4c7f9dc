import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { clip } from "#server/report/wording.ts";
import type { ConsensusPolicy } from "#server/schema/vocabulary.ts";
import { messageOf, UserError } from "#server/user-error.ts";
import { parseModelSpec } from "./model-spec.ts";
import { configHome } from "./paths.ts";
import { nameSchema, shortPanelsSchema, thinkingWordSchema } from "./preset-schemas.ts";
import { readUserJson } from "./user-file.ts";

const settingsSchema = z.strictObject({
  version: z.literal(1).default(1),
  /** Says that the credentials are Pi's, as they always are. */
  auth: z.literal("pi").optional(),
  model: nameSchema.regex(/^[^/]+\/./, "must be written as provider/id").optional(),
  thinking: thinkingWordSchema.optional(),
  /** The panel that reviews when no flag says who does. */
  panel: nameSchema.optional(),
  panels: shortPanelsSchema.optional(),
  verify: z.union([z.boolean(), z.stringbool()], "must be true or false").optional(),
  verifyModel: nameSchema.optional(),
  incremental: z.union([z.boolean(), z.stringbool()], "must be true or false").optional(),
  /** US dollars. */
  maxCost: z.coerce
    .number("must be a number")
    .min(0.0001, "must be above zero")
    .max(1e6)
    .optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The settings that `config set` can change. */
export const SETTING_KEYS = [
  "model",
  "thinking",
  "panel",
  "verify",
  "verifyModel",
  "incremental",
  "maxCost",
] as const;
export type SettingKey = (typeof SETTING_KEYS)[number];

/** The name under which `setup` saves a panel. */
const OWN_PANEL = "setup";

export const DEFAULT_SETTINGS: Settings = { version: 1 };

/** The settings file in use: ours, else pi-reviewer's. */
export function findSettingsFile(env: NodeJS.ProcessEnv): string | undefined {
  return [ownFile(env), ...earlierFiles(env)].find((path) => existsSync(path));
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const path = findSettingsFile(env);
  if (path === undefined) return DEFAULT_SETTINGS;

  return readUserJson({ path, source: "XDG_CONFIG_HOME" }, settingsSchema);
}

/** Changes or removes one setting, and saves them all to our own file. */
export function changeSetting(
  env: NodeJS.ProcessEnv,
  key: SettingKey,
  value: string | undefined,
): Settings {
  const changed = settingsSchema.safeParse({ ...readSettings(env), [key]: value });
  if (!changed.success) {
    throw new UserError(
      `cannot set ${key} to "${clip(value ?? "", 80)}": it ${changed.error.issues[0]?.message}.`,
      "Give another value.",
    );
  }

  writeSettings(env, changed.data);
  return changed.data;
}

/**
 * Makes these models the ones that review by default. The first also adjudicates, and reviews alone,
 * so that no code goes to Pi's default model. Returns the file.
 */
export function saveReviewers(
  env: NodeJS.ProcessEnv,
  models: [string, ...string[]],
  { name = OWN_PANEL, consensus }: { name?: string; consensus?: ConsensusPolicy } = {},
): string {
  const { panels, ...settings } = readSettings(env);
  const [model] = models;
  if (models.length === 1)
    return writeSettings(env, { ...settings, model, panel: undefined, panels });

  const panel = { reviewers: models, consensus, consensusModel: parseModelSpec(model).model };
  return writeSettings(env, {
    ...settings,
    model,
    panel: name,
    panels: { ...panels, [name]: panel },
  });
}

function writeSettings(env: NodeJS.ProcessEnv, settings: Settings): string {
  const path = ownFile(env);
  changeFile(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, formatSettings(settings), { mode: 0o600 });
  });

  return path;
}

export function deleteSettings(env: NodeJS.ProcessEnv, { earlierToo = false } = {}): void {
  for (const path of [ownFile(env), ...(earlierToo ? earlierFiles(env) : [])]) {
    changeFile(path, () => rmSync(path, { force: true }));
  }
}

export function formatSettings(settings: Settings): string {
  return `${JSON.stringify(settings, null, 2)}\n`;
}

function changeFile(path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    throw new UserError(
      `cannot change ${path}: ${messageOf(error).split(",")[0]}.`,
      "Check its folder's permissions, or set XDG_CONFIG_HOME to another.",
    );
  }
}

function ownFile(env: NodeJS.ProcessEnv): string {
  return join(configHome(env), "pi-review", "config.json");
}

function earlierFiles(env: NodeJS.ProcessEnv): string[] {
  const folders = [configHome(env), configHome({ ...env, XDG_CONFIG_HOME: undefined })];
  return folders.map((folder) => join(folder, "pi-reviewer", "config.json"));
}
