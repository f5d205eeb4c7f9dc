// After a change here, run `npx drizzle-kit generate --name <what-changed>`.

import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** libSQL stops reading text at a NUL, so all text that we did not write is stored as JSON. */
const json = (name: string) => text(name, { mode: "json" });

/** One short row a review, for lists to scan. Whatever can be large is in the other tables. */
export const reviews = sqliteTable(
  "reviews",
  {
    /** What other tables refer to. */
    key: integer("key").primaryKey(),
    id: text("id").notNull().unique(),
    startedAt: integer("started_at").notNull(),
    status: text("status").notNull(),
    mode: json("mode").$type<string>().notNull(),
    target: json("target").notNull(),
    reviewerCount: integer("reviewer_count").notNull(),
    models: json("models").$type<string[]>().notNull(),
    demo: integer("demo", { mode: "boolean" }).notNull(),
    /** It was run by `eval`, and is listed only on request. */
    evaluation: integer("evaluation", { mode: "boolean" }).notNull().default(false),
    /** The socket of the supervisor that ran it. */
    address: json("address").$type<string>().notNull(),
    imported: integer("imported", { mode: "boolean" }).notNull().default(false),
    /** Its row in `search`. It rises with `startedAt`, and is null until the review is indexed. */
    position: integer("position").unique(),
    repositoryId: json("repository_id").$type<string>(),

    loopId: text("loop_id").notNull(),
    round: integer("round").notNull(),
    /** A hash of the branch, mode and requested target, by which a later command finds the loop. */
    subject: text("subject").notNull(),
    /** Shared by the rounds of one `loop` command. */
    commandId: text("command_id"),

    // These are null until the review ends.
    reason: json("reason").$type<string>(),
    durationMs: integer("duration_ms"),
    actionableCount: integer("actionable_count"),
    advisoryCount: integer("advisory_count"),
    totalTokens: integer("total_tokens"),
    costTotal: real("cost_total"),
  },
  (table) => [
    // It holds all that the charts add up, so they never read the table.
    index("reviews_over_time").on(
      table.startedAt,
      table.demo,
      table.evaluation,
      table.repositoryId,
      table.status,
      table.totalTokens,
      table.costTotal,
    ),
    index("reviews_by_status").on(table.status, table.startedAt),
    index("reviews_by_loop").on(table.loopId, table.round),
    index("reviews_by_subject").on(table.subject),
    index("reviews_by_command").on(table.commandId),
  ],
);

const reviewKey = () =>
  integer("review_key")
    .notNull()
    .references(() => reviews.key, { onDelete: "cascade" });

/** The saved session that a review kept or continued. Only this very expression uses its index. */
export const SESSION_FILE = sql`request ->> '$.session.file'`;

export const details = sqliteTable(
  "details",
  {
    reviewKey: reviewKey().primaryKey(),
    request: json("request").notNull(),
    coverage: json("coverage").notNull(),
    record: json("record"),
    /** Where and when it was last posted. */
    posted: json("posted"),
  },
  () => [index("details_by_session").on(SESSION_FILE).where(sql`${SESSION_FILE} is not null`)],
);

/** A file's entry in `material` is either the entry itself or the hash of it in `contents`. */
export const materials = sqliteTable("materials", {
  reviewKey: reviewKey().primaryKey(),
  material: json("material").notNull(),
});

/** Reviewed text as compressed JSON, stored once however many reviews have it. */
export const contents = sqliteTable("contents", {
  hash: text("hash").primaryKey(),
  bytes: blob("bytes", { mode: "buffer" }).notNull(),
});

/** The contents that a review uses. Those that no review uses are deleted. */
export const reviewContents = sqliteTable(
  "review_contents",
  {
    reviewKey: reviewKey(),
    hash: text("hash").notNull(),
    /** These two are set for a whole file, and null for a part of the material. */
    path: json("path").$type<string>(),
    lines: integer("lines"),
  },
  (table) => [
    index("review_contents_by_review").on(table.reviewKey),
    index("review_contents_by_hash").on(table.hash),
  ],
);

export const events = sqliteTable(
  "events",
  {
    reviewKey: reviewKey(),
    seq: integer("seq").notNull(),
    event: json("event").notNull(),
  },
  (table) => [primaryKey({ columns: [table.reviewKey, table.seq] })],
);

/** A panel's clusters, or a single review's findings, with what the user decided about each. */
export const findings = sqliteTable(
  "findings",
  {
    reviewKey: reviewKey(),
    id: text("id").notNull(),
    triage: text("triage"),
    triageReason: json("triage_reason").$type<string>(),
    triagedAt: integer("triaged_at"),
    /** As in `reports`. */
    defect: text("defect"),

    // These are null for a finding that later reviews do not remember.
    /** The repository's id, or the directory outside one. */
    scope: json("scope").$type<string>(),
    identity: text("identity"),
    /** Its words and place. */
    memo: json("memo"),
  },
  (table) => [
    primaryKey({ columns: [table.reviewKey, table.id] }),
    index("findings_by_scope").on(table.scope, table.reviewKey).where(sql`scope is not null`),
    index("findings_by_triage")
      .on(table.defect, table.triagedAt, table.triage)
      .where(sql`triage is not null`),
  ],
);

/** What models answered to questions about a review's findings. */
export const answers = sqliteTable(
  "answers",
  {
    key: integer("key").primaryKey(),
    reviewKey: reviewKey(),
    answer: json("answer").notNull(),
  },
  (table) => [index("answers_by_review").on(table.reviewKey)],
);

/** What the user has dismissed. A dismissal outlives the review in which it was made. */
export const dismissals = sqliteTable(
  "dismissals",
  {
    scope: json("scope").$type<string>().notNull(),
    identity: text("identity").notNull(),
    at: integer("at").notNull(),
    /** Set if it was imported: the repository's name, since its id differs between computers. */
    importedFor: json("imported_for").$type<string>(),
    entry: json("entry").notNull(),
  },
  (table) => [primaryKey({ columns: [table.scope, table.identity, table.at] })],
);

/** The findings that each branch's next review has to account for. They outlive their reviews too. */
export const openFindings = sqliteTable(
  "open_findings",
  {
    scope: json("scope").$type<string>().notNull(),
    /** A branch's name, a pull request's URL, or the directory where there is neither. */
    branch: json("branch").$type<string>().notNull(),
    identity: text("identity").notNull(),
    closed: text("closed"),
    /** The folder, repository and pull request of the review that last changed it. */
    checkout: json("checkout"),
    entry: json("entry").notNull(),
  },
  (table) => [primaryKey({ columns: [table.scope, table.branch, table.identity] })],
);

/**
 * One row for each reviewer of an ended review, demos aside. The migration makes it WITHOUT ROWID,
 * which drizzle cannot say, so that a model's rows lie together in order of time.
 */
export const seats = sqliteTable(
  "seats",
  {
    model: json("model").$type<string>().notNull(),
    startedAt: integer("started_at").notNull(),
    reviewKey: reviewKey(),
    /** Its place in the record's `reviewers`. */
    seat: integer("seat").notNull(),
    repositoryId: json("repository_id").$type<string>(),

    /** A retry kept its report. It counts as finished only if no earlier attempt is stored. */
    kept: integer("kept").notNull().default(0),
    finished: integer("finished").notNull(),
    failed: integer("failed").notNull(),
    stopped: integer("stopped").notNull(),
    /** Null unless it finished. */
    durationMs: integer("duration_ms"),
    totalTokens: integer("total_tokens").notNull(),
    costTotal: real("cost_total"),
  },
  (table) => [
    primaryKey({ columns: [table.model, table.startedAt, table.reviewKey, table.seat] }),
    index("seats_by_review").on(table.reviewKey),
  ],
);

/**
 * One row for each model that reported a defect in a review. It is WITHOUT ROWID too, so that the
 * reports of one defect lie together.
 */
export const reports = sqliteTable(
  "reports",
  {
    /** The same in all reviews of one repository. */
    defect: text("defect").notNull(),
    model: json("model").$type<string>().notNull(),
    reviewKey: reviewKey(),
    startedAt: integer("started_at").notNull(),
    repositoryId: json("repository_id").$type<string>(),
    /** The model's name without its provider. */
    modelId: json("model_id").$type<string>().notNull(),
    /** Whether another model reported it too. Null if none had a fair chance to. */
    agreed: integer("agreed"),
  },
  (table) => [
    primaryKey({ columns: [table.defect, table.model, table.reviewKey] }),
    index("reports_by_review").on(table.reviewKey),
  ],
);

/** How many reviews of each repository have each value of each filter. */
export const facets = sqliteTable(
  "facets",
  {
    kind: text("kind").notNull(),
    /** Empty outside a repository. */
    repositoryId: json("repository_id").$type<string>().notNull(),
    value: json("value").$type<string>().notNull(),
    label: json("label").$type<string>().notNull(),
    count: integer("count").notNull(),
    latestAt: integer("latest_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.kind, table.repositoryId, table.value] }),
    index("facets_by_time").on(table.kind, table.latestAt),
    index("facets_by_value").on(table.kind, table.value),
  ],
);

/** A cases file as it was last run, and its candidates. */
export const evaluations = sqliteTable("evaluations", {
  id: text("id").primaryKey(),
  at: integer("at").notNull(),
  entry: json("entry").notNull(),
});

/** What one candidate made of one case. Each has its own row, so that shards can run side by side. */
export const caseResults = sqliteTable(
  "case_results",
  {
    evaluationId: text("evaluation_id")
      .notNull()
      .references(() => evaluations.id, { onDelete: "cascade" }),
    change: json("change").$type<string>().notNull(),
    candidate: json("candidate").$type<string>().notNull(),
    entry: json("entry").notNull(),
  },
  (table) => [primaryKey({ columns: [table.evaluationId, table.change, table.candidate] })],
);

/** The shell commands that the guard reviewed or blocked. `key` rises as they are stored. */
export const guardDecisions = sqliteTable(
  "guard_decisions",
  {
    key: integer("key").primaryKey({ autoIncrement: true }),
    /** The host's own, which another session may use again. */
    id: json("id").$type<string>().notNull(),
    at: integer("at").notNull(),
    host: text("host").notNull(),
    shell: text("shell").notNull(),
    tier: text("tier").notNull(),
    outcome: text("outcome").notNull(),
    decidedBy: text("decided_by").notNull(),
    durationMs: integer("duration_ms").notNull(),
    costUsd: real("cost_usd"),
    judge: json("judge").$type<string>(),
    cwd: json("cwd").$type<string>().notNull(),
    behaviours: json("behaviours").$type<string[]>().notNull(),
    permitPrefixes: json("permit_prefixes").$type<string[]>(),
    reason: json("reason").$type<string>().notNull(),
    command: json("command").$type<string>().notNull(),
  },
  (table) => [index("guard_decisions_by_id").on(table.id)],
);

// One more table, `search`, is an FTS5 index, which drizzle cannot describe. The migration that
// makes it says what it holds.
