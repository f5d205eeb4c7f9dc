// The fields that both forges' answers have.

import * as z from "zod";

export const textSchema = z
  .string()
  .nullish()
  .transform((text) => text ?? "");

export const shaSchema = z.string().regex(/^[0-9a-f]{40,64}$/);
