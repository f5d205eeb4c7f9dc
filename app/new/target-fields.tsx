import { type ReactNode, useId } from "react";
import { Field, Group, VERBATIM } from "#app/_components/fields.tsx";
import { Path } from "#app/_components/meta-item.tsx";
import type { FormSetup, Revisions } from "#server/schema/review-form.ts";
import { type ChangeDraft, type Draft, takesFiles, withTarget } from "./draft.ts";
import { errorAt, type Refusal } from "./refusal.ts";

interface Props {
  draft: Draft;
  change: ChangeDraft;
  folders: FormSetup["folders"];
  revisions?: Revisions;
  refusal?: Refusal;
}

const TARGETS: Record<Draft["target"], { name: string; hint: string }> = {
  uncommitted: { name: "Uncommitted", hint: "Staged, unstaged and untracked changes." },
  base: { name: "Branch", hint: "All that differs from the merge base, committed or not." },
  pr: {
    name: "Pull request",
    hint: "One on GitHub or GitLab, against its own base. Your checkout stays as it is.",
  },
  commit: { name: "Commit", hint: "What one commit introduced." },
  files: { name: "Files", hint: "Each file whole. A folder is there to explore." },
  plan: { name: "Plan", hint: "A plan or design, judged against the code that it would change." },
  text: { name: "Instructions only", hint: "Reviewers find what to read from your words." },
};

const TEXT_AREA = "input field-sizing-content max-h-60 w-full";

export function TargetFields(props: Props): ReactNode {
  const { draft, change } = props;
  const isTextOnly = draft.target === "text";

  return (
    <Group title="What to review">
      <RepositoryField {...props} />
      <fieldset className="space-y-1">
        <legend className="label">Target</legend>
        <div className="flex flex-wrap gap-1.5">
          {Object.entries(TARGETS).map(([target, { name }]) => (
            <label
              key={target}
              className="button px-2.5 font-normal has-checked:border-accent has-checked:bg-accent/8"
            >
              <input
                type="radio"
                name="target"
                checked={draft.target === target}
                onChange={() => change(withTarget(draft, target as Draft["target"]))}
              />
              {name}
            </label>
          ))}
        </div>
        <p className="hint">{TARGETS[draft.target].hint}</p>
      </fieldset>
      <RevisionFields {...props} />
      {takesFiles(draft.target) && <PathsField {...props} name="files" />}
      {!isTextOnly && !takesFiles(draft.target) && (
        <div className="grid gap-3 sm:grid-cols-2">
          <PathsField {...props} name="narrowTo" />
          <PathsField {...props} name="exclude" />
        </div>
      )}
      <Field
        label={isTextOnly ? "Instructions" : "Instructions (optional)"}
        error={errorAt("instructions", props.refusal)}
      >
        {(control) => (
          <textarea
            {...control}
            required={isTextOnly}
            placeholder="What to look at hardest"
            value={draft.instructions}
            onChange={({ target }) => change({ instructions: target.value })}
            className={`${TEXT_AREA} min-h-14`}
          />
        )}
      </Field>
    </Group>
  );
}

function RepositoryField({ draft, change, folders, refusal }: Props): ReactNode {
  return (
    <div className="space-y-1.5">
      <Field label="Repository" error={errorAt("cwd", refusal)}>
        {(control) => (
          <input
            {...control}
            {...VERBATIM}
            placeholder="~/code/shop"
            value={draft.cwd}
            onChange={({ target }) => change({ cwd: target.value })}
            className="input font-mono"
          />
        )}
      </Field>
      {folders.length > 0 && (
        <div className="flex flex-wrap items-center gap-1.5">
          <span className="hint">Recent</span>
          {folders.map(({ path, name }) => (
            <button
              key={path}
              type="button"
              title={path}
              aria-pressed={path === draft.cwd}
              onClick={() => change({ cwd: path })}
              className="button button-small max-w-56 aria-pressed:border-accent"
            >
              {folders.some((other) => other.name === name && other.path !== path) ? (
                <Path path={path} />
              ) : (
                <span className="truncate">{name}</span>
              )}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

const PATH_FIELDS = {
  files: { label: "Files", placeholder: "One path a line" },
  narrowTo: { label: "Only these paths (optional)", placeholder: "One path a line" },
  exclude: {
    label: "Skip these files (optional)",
    placeholder: "One glob a line, such as docs/**",
  },
};

function PathsField(props: Props & { name: keyof typeof PATH_FIELDS }): ReactNode {
  const { draft, change, name } = props;
  const { label, placeholder } = PATH_FIELDS[name];

  return (
    <Field label={label} error={errorAt(name, props.refusal)}>
      {(control) => (
        <textarea
          {...control}
          {...VERBATIM}
          rows={1}
          required={name === "files"}
          placeholder={placeholder}
          value={draft[name]}
          onChange={({ target }) => change({ [name]: target.value })}
          className={`${TEXT_AREA} font-mono placeholder:font-sans`}
        />
      )}
    </Field>
  );
}

interface NameProps extends Props {
  name: "base" | "head" | "pr" | "commit";
  label: string;
  placeholder: string;
  options?: { value: string; label?: string }[];
}

/** The fields that name a git change. */
function RevisionFields(props: Props): ReactNode {
  const { branches = [], commits = [] } = props.revisions ?? {};

  switch (props.draft.target) {
    case "base": {
      const common = { ...props, options: branches.map((value) => ({ value })) };
      return (
        <div className="grid grid-cols-2 gap-3">
          <NameField
            {...common}
            name="base"
            label="Base branch"
            placeholder={branches[0] ?? "main"}
          />
          <NameField {...common} name="head" label="Head (optional)" placeholder="The work tree" />
        </div>
      );
    }
    case "pr":
      return <NameField {...props} name="pr" label="Number or URL" placeholder="12" />;
    case "commit": {
      const options = commits.map(({ id, subject }) => ({ value: id, label: subject }));
      return (
        <NameField {...props} name="commit" label="Revision" placeholder="HEAD" options={options} />
      );
    }
    default:
      return null;
  }
}

function NameField({
  draft,
  change,
  name,
  label,
  placeholder,
  options,
  refusal,
}: NameProps): ReactNode {
  const listId = useId();

  return (
    <Field label={label} error={errorAt(name, refusal)}>
      {(control) => (
        <>
          <input
            {...control}
            {...VERBATIM}
            list={options && listId}
            placeholder={placeholder}
            value={draft[name]}
            onChange={({ target }) => change({ [name]: target.value })}
            className="input font-mono"
          />
          <datalist id={listId}>
            {options?.map((option) => (
              <option key={option.value} {...option} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  );
}
