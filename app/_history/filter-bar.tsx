import { type ReactNode, useEffect, useRef } from "react";
import { BADGES } from "#app/_components/badge.tsx";
import { FilterSelect } from "#app/_components/filter-select.tsx";
import type { HistoryFacets } from "#server/schema/history-filter.ts";
import { type Filters, LISTED_STATUSES, RANGE } from "./filters.ts";
import { PERIODS } from "./periods.ts";
import { RepositoryFilter } from "./repository-filter.tsx";
import { SearchBox } from "./search-box.tsx";

const STATUS_CHOICES = LISTED_STATUSES.map((value) => ({ value, label: BADGES[value].label }));
const DATE_CHOICES = [...PERIODS, { value: RANGE, label: "Range" }];
const REFINE = { replace: true };

interface Props {
  filters: Filters;
  facets: HistoryFacets | undefined;
  /** `replace` is for a change that only refines the one before, as typing does. */
  onChange(changes: Filters, options?: { replace: boolean }): void;
}

export function FilterBar({ filters, facets, onChange }: Props): ReactNode {
  const selects = [
    { key: "branch", name: "Branch", any: "All branches", choices: facets?.branches },
    { key: "status", name: "Status", any: "Any status", choices: STATUS_CHOICES },
    { key: "mode", name: "Mode", any: "All modes", choices: facets?.modes },
    { key: "model", name: "Model", any: "All models", choices: facets?.models },
  ] as const;

  return (
    <search className="flex flex-wrap gap-2">
      <SearchBox
        placeholder="Search targets and findings"
        value={filters.q ?? ""}
        onChange={(q) => onChange({ q }, { replace: Boolean(filters.q && q) })}
      />
      <RepositoryFilter
        repositories={facets?.repositories ?? []}
        value={filters.repository}
        onChange={(repository) => onChange({ repository, branch: undefined })}
      />
      {selects.map(({ key, name, any, choices = [] }) => (
        <FilterSelect
          key={key}
          name={name}
          any={any}
          choices={choices}
          value={filters[key]}
          onChange={(value) => onChange({ [key]: value })}
        />
      ))}
      <FilterSelect
        name="Date"
        any="Any time"
        choices={DATE_CHOICES}
        value={filters.period}
        onChange={(period) => onChange({ period, from: undefined, to: undefined })}
      />
      {filters.evaluations && (
        <FilterSelect
          name="Evaluations"
          any="Left out"
          choices={[{ value: "only", label: "Only" }]}
          value={filters.evaluations}
          onChange={(evaluations) => onChange({ evaluations })}
        />
      )}
      {filters.period === RANGE && (
        <div className="flex flex-wrap gap-2">
          <Day name="From" value={filters.from} onChange={(from) => onChange({ from }, REFINE)} />
          <Day name="To" value={filters.to} onChange={(to) => onChange({ to }, REFINE)} />
        </div>
      )}
    </search>
  );
}

interface DayProps {
  name: string;
  value: string | undefined;
  onChange(date: string): void;
}

function Day({ name, value = "", onChange }: DayProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);

  // Setting the value while a date is half typed would wipe what is there.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);

  return (
    <label className="flex items-center gap-1.5 text-muted">
      {name}
      <input
        ref={input}
        type="date"
        max="9999-12-31"
        defaultValue={value}
        onChange={(event) => onChange(event.target.value)}
        className="input h-8"
      />
    </label>
  );
}
