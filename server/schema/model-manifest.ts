import * as z from "zod";

const MAX_TEXT = 2048;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const textSchema = z.string().trim().min(1, "must not be blank").max(MAX_TEXT);
const limitSchema = z.int().positive();
const priceSchema = z.number().nonnegative();

/** One model on an OpenAI chat-completions server that Pi does not know. It never holds a key. */
export const modelManifestSchema = z.strictObject({
  version: z.literal(1),
  provider: z.strictObject({
    id: textSchema,
    baseUrl: textSchema.refine(
      isSafeUrl,
      "must be an HTTPS URL, or HTTP on loopback, with no user name or password",
    ),
    apiKeyEnv: textSchema
      .regex(/^[A-Z_][A-Z0-9_]*$/, "must be an upper-case variable's name, never the key itself")
      .optional(),
    compat: z
      .strictObject({
        supportsDeveloperRole: z.boolean().optional(),
        supportsReasoningEffort: z.boolean().optional(),
      })
      .optional(),
  }),
  model: z.strictObject({
    id: textSchema,
    name: textSchema.optional(),
    reasoning: z.boolean().optional(),
    thinkingFormat: z.enum(["deepseek", "qwen-chat-template"]).optional(),
    input: z
      .array(z.enum(["text", "image"]))
      .min(1)
      .optional(),
    contextWindow: limitSchema.optional(),
    maxTokens: limitSchema.optional(),
    /** In US dollars per million tokens. */
    cost: z
      .strictObject({
        input: priceSchema,
        output: priceSchema,
        cacheRead: priceSchema,
        cacheWrite: priceSchema,
      })
      .optional(),
  }),
});

export type ModelManifest = z.infer<typeof modelManifestSchema>;

function isSafeUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;

  const { protocol, hostname, username, password } = new URL(text);
  if (username || password) return false;
  return protocol === "https:" || (protocol === "http:" && LOOPBACK_HOST.test(hostname));
}
