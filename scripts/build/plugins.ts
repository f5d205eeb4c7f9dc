// What keeps the start of each process close to Node's own.

import { isBuiltin } from "node:module";
import { relative } from "node:path";
import type { Plugin } from "esbuild";
import { inProject, projectRoot } from "../project.ts";

/** Importing `node:fs` reads all its exports, and so loads streams and more. This does not. */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(build): void {
    build.onResolve({ filter: /./ }, ({ kind, path }) => {
      if (!isBuiltin(path)) return undefined;

      // A chunk made of the stand-in would have no named exports.
      return kind === "dynamic-import" ? { path, external: true } : { path, namespace: "builtin" };
    });
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

/** They are more than half of zod, and its English messages are imported by themselves. */
export const withoutZodLocales: Plugin = {
  name: "without-zod-locales",
  setup(build): void {
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "" }));
  },
};

/** Leaves out what the hook loads with `import()`, which must be an entry of the main build. */
export function deferTo(entries: Record<string, string>): Plugin {
  return {
    name: "defer-to-entries",
    setup(build): void {
      build.onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;

        const source = await build.resolve(path, { kind: "import-statement", resolveDir });
        const entry = Object.entries(entries).find(([, file]) => inProject(file) === source.path);
        if (entry) return { path: `./${entry[0]}.js`, external: true };

        return { errors: [{ text: `the hook loads ${path} lazily, so it must be an entry.` }] };
      });
    },
  };
}

/**
 * The bundler makes a chunk for each set of lazy imports that reach a module, and each chunk costs
 * time to load. With every lazy import reaching `front`, all that those need shares one.
 */
export function inOneChunk(front: string[]): Plugin {
  return {
    name: "in-one-chunk",
    setup(build): void {
      build.onResolve({ filter: /\.ts$/ }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;

        const source = await build.resolve(path, { kind: "import-statement", resolveDir });
        return { path: relative(projectRoot, source.path), namespace: "lazy" };
      });
      build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
        const quoted = (file: string): string => JSON.stringify(inProject(file));
        const imports = front.map((file) => `import ${quoted(file)};`).join("");
        return { contents: `${imports} export * from ${quoted(path)};`, resolveDir: projectRoot };
      });
    },
  };
}
