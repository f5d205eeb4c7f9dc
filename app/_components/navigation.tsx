"use client";

import {
  ChartColumn,
  CircleDot,
  History,
  Keyboard,
  Plus,
  Settings,
  Shield,
  Target,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useShortcutListing, useShortcuts } from "#app/_hooks/use-shortcuts.ts";
import { Dialog } from "./dialog.tsx";

const PAGES = [
  { href: "/", name: "History", icon: History },
  { href: "/open", name: "Open findings", icon: CircleDot },
  { href: "/insights", name: "Insights", icon: ChartColumn },
  { href: "/evaluations", name: "Evaluations", icon: Target },
  { href: "/guard", name: "Guard", icon: Shield },
  { href: "/new", name: "New review", icon: Plus },
  { href: "/settings", name: "Settings", icon: Settings },
];

export function Navigation(): ReactNode {
  const pathname = usePathname();

  return (
    <div className="page-width flex h-11 items-center gap-3">
      <span className="mr-2 flex shrink-0 items-center gap-2 font-semibold">
        {/* next/image sets a style attribute, which the CSP forbids. */}
        <img src="/icon.svg" alt="" width={20} height={20} />
        <span className="max-md:sr-only">pi-review</span>
      </span>
      <nav aria-label="Main" className="flex flex-1 md:gap-1">
        {PAGES.map(({ href, name, icon: Icon }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={href === pathname ? "page" : undefined}
            title={name}
            className="nav-link"
          >
            <Icon className="icon min-[45rem]:max-lg:hidden" />
            <span className="max-[45rem]:sr-only">{name}</span>
          </Link>
        ))}
      </nav>
      <ShortcutsHelp />
    </div>
  );
}

const TITLE = "Keyboard shortcuts";

/** The button and the dialog that list the keys of the page that is open. */
function ShortcutsHelp(): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts({ "?": { label: "Show these shortcuts", run: () => setOpen(true) } });

  return (
    <>
      <button
        type="button"
        aria-label={TITLE}
        title={`${TITLE} (?)`}
        onClick={() => setOpen(true)}
        className="icon-button"
      >
        <Keyboard className="icon" />
      </button>
      <Dialog open={open} onClose={() => setOpen(false)} title={TITLE}>
        <KeyList />
      </Dialog>
    </>
  );
}

function KeyList(): ReactNode {
  const listing = useShortcutListing().toSorted(
    ([a], [b]) => Number(a === "?") - Number(b === "?"),
  );

  return (
    <dl className="divide-y divide-line">
      {listing.map(([key, label]) => (
        <div key={key} className="flex items-center justify-between gap-4 py-1.5">
          <dt>{label}</dt>
          <dd>
            <kbd className="key">{key}</kbd>
          </dd>
        </div>
      ))}
    </dl>
  );
}
