import { PACKAGE_DIRECTORY } from "#server/config/installation.ts";
import { saveSnapshot } from "#server/config/snapshot.ts";

saveSnapshot(PACKAGE_DIRECTORY);
