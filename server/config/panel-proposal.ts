// Proposes a panel of different model families from the models that a user can call.

import { familyOf } from "#server/report/model-family.ts";
import { type Priority, rankModels } from "./priorities.ts";

interface Candidate {
  provider: string;
  id: string;
  contextWindow: number;
  /** US dollars for a million tokens. */
  cost: { input: number; output: number };
}

const PANEL_SIZE = 3;

/** One model of each family that is strong enough to review, and not its dearest. */
const PREFERRED: Priority[] = [
  "claude-sonnet",
  "sonnet",
  "-terra",
  "gemini-3.1-pro",
  "gemini-pro",
  "deepseek-v4",
  "glm-5",
  "kimi-k",
  "grok-4",
  "minimax-m",
  "mistral-large",
].map((idContains) => ({ idContains }));

/** Less leaves no room to read around a change. */
const SMALLEST_CONTEXT = 32_000;

/** What one reviewer is assumed to use on a change of 500 lines, over all its turns. */
export const TYPICAL_TOKENS = { input: 60_000, output: 6000 };

/**
 * At most three models, each of another family. `own` is the user's list of priorities, and `usual`
 * Pi's default model, which stands for a provider that has none of the preferred ones.
 */
export function proposeModels<Model extends Candidate>(
  models: Model[],
  { own = [], usual }: { own?: Priority[]; usual?: Model },
): Model[] {
  const ranked = rankModels(models, [...own, ...PREFERRED]);
  const preferred = ranked.flatMap(({ model, suggestion }) => (suggestion ? model : []));

  // A local server, or a provider whose names are unknown.
  const known = new Set(preferred.map(({ provider }) => provider));
  const others = models
    .filter(({ provider }) => !known.has(provider))
    .sort((a, b) => Number(b === usual) - Number(a === usual) || b.contextWindow - a.contextWindow);

  const roomy = others.filter(
    (model) => model === usual || model.contextWindow >= SMALLEST_CONTEXT,
  );
  const candidates = [
    ...preferred,
    ...(preferred.length + roomy.length > 0 ? roomy : others.slice(0, 1)),
  ];

  const byFamily = Map.groupBy(candidates, ({ id }) => familyOf(id));
  return [...byFamily.values()].flatMap(([first]) => first ?? []).slice(0, PANEL_SIZE);
}

/** 0 for a model with no price. */
export function typicalCost({ cost }: Candidate, tokens = TYPICAL_TOKENS): number {
  return (tokens.input * cost.input + tokens.output * cost.output) / 1e6;
}
