/** @type {import("next").NextConfig} */
export default {
  // Only for its trace of the files of Next that the server needs; see scripts/build/next-runtime.ts.
  output: "standalone",
  poweredByHeader: false,
  // Compression gains nothing on loopback, and would hold back server-sent events.
  compress: false,
  // `tsc` checks the whole project, not only the pages.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  // A page that nobody opens need not be in memory.
  experimental: { preloadEntriesOnStart: false },
  agentRules: false,
  // A lock file in a parent directory would otherwise be taken for the project's root.
  turbopack: { root: import.meta.dirname },
  // A missing review's page arrives with no icon link, so the browser asks here.
  rewrites: () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
};
