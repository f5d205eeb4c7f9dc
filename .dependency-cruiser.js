/** What each folder of `server` may import, beside `schema`, `report`, `secrets` and `user-error`. */
const SERVER_IMPORTS = {
  config: [],
  history: ["config"],
  pi: ["config", "claude-code/models"],
  "claude-code": ["config", "pi", "runtime/feed", "runtime/scratch"],
  demo: ["config", "pi", "request"],
  pipeline: ["config", "pi", "claude-code"],
  forge: ["pipeline"],
  request: ["config", "history", "pipeline", "forge"],
  runtime: ["config", "history", "pi", "demo", "pipeline", "request"],
  triage: ["config", "history", "pi", "pipeline", "request"],
  eval: ["config", "history", "pi", "pipeline", "request", "runtime"],
  guard: ["config", "history", "pi", "pipeline"],
  api: ["history"],
};

/** Plain data, from which every layer derives its keys. */
const OPTIONS_TABLE = "request/options.ts";

function forbid(name, from, to) {
  return { name, severity: "error", from, to };
}

export default {
  forbidden: [
    forbid("no-cycle", {}, { circular: true }),
    forbid("app-imports-server", { path: "^app/" }, { path: "^(cli|db|e2e|scripts)/" }),
    forbid("cli-imports-server", { path: "^cli/" }, { path: "^(app|db|e2e|scripts)/" }),
    forbid("server-imports-db", { path: "^server/" }, { path: "^(app|cli|e2e|scripts)/" }),
    forbid("db-stands-alone", { path: "^db/" }, { path: "^(app|cli|server|e2e|scripts)/" }),
    forbid("only-history-imports-db", { pathNot: "^(db|server/history)/" }, { path: "^db/" }),
    forbid("only-pi-imports-pi", { pathNot: "^server/pi/" }, { path: "@earendil-works/" }),
    forbid("only-app-imports-react", { pathNot: "^app/" }, { path: "node_modules/react(-dom)?/" }),
    forbid("browser-safe", { path: "^server/(schema|report)/" }, { dependencyTypes: ["core"] }),
    forbid(
      "schema-stands-alone",
      { path: "^server/schema/" },
      { path: `^server/(?!schema/|${OPTIONS_TABLE})` },
    ),
    ...Object.entries({ ...SERVER_IMPORTS, report: [], secrets: [] }).map(([folder, allowed]) => {
      const names = [
        folder,
        ...allowed,
        "schema",
        "report",
        "secrets",
        "user-error",
        OPTIONS_TABLE,
      ].join("|");
      return forbid(
        `${folder}-order`,
        { path: `^server/${folder}/` },
        { path: `^server/(?!${names})` },
      );
    }),
  ],
  options: {
    parser: "swc",
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.(test|fixture)\\.ts$" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
  },
};
