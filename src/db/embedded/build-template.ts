// The step of `npm run build` that makes the template.
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { create } from "tar";
import { migrationScript } from "../migrate.ts";
import { templatePath } from "./template.ts";

await using folder = await mkdtempDisposable(join(tmpdir(), "ticketq-template-"));
const db = await PGlite.create({ dataDir: folder.path });
await db.exec(await migrationScript());
await db.close();
await create({ cwd: folder.path, file: templatePath, gzip: true, portable: true }, ["."]);
