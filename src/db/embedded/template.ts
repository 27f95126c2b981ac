import { fileURLToPath } from "node:url";

/**
 * An empty data directory with every migration applied, from which each embedded database starts. `npm run build`
 * makes it, since that takes several seconds and most of a gigabyte. The path is the same from src/ and from dist/.
 */
export const templatePath: string = fileURLToPath(
  new URL("../../../dist/empty-database.tar.gz", import.meta.url),
);
