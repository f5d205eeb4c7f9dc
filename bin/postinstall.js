import("../dist/postinstall.js").catch(() => {
  // A clone has not been built yet, or this Node is too old. Reviews then only start more slowly.
});
