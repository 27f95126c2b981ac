// Bundles `ticketq/client` as CommonJS, which Node, Jest and bundlers can all load. It runs after `tsc`.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { type BuildEnvironmentOptions, defineConfig, type Plugin, type Rolldown } from "vite";

export default defineConfig({
  plugins: [builtinsWithoutRequire(), importEntry(), declarations()],
  builder: {},
  logLevel: "warn",
  environments: {
    client: { build: commonJs("browser", "src/client/index.ts") },
    node: {
      resolve: { noExternal: true },
      // `ws` goes without its optional native add-ons: Next.js makes a missing one look installed.
      define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
      // Jest's jsdom environment hides this global.
      build: commonJs("node", "src/client/node.ts", {
        inject: { TextEncoder: ["node:util", "TextEncoder"] },
      }),
    },
  },
});

function commonJs(
  name: string,
  entry: string,
  transform?: Rolldown.InputOptions["transform"],
): BuildEnvironmentOptions {
  return {
    outDir: "dist/commonjs",
    emptyOutDir: false,
    emitAssets: true,
    target: "es2023",
    minify: false,
    lib: { entry, formats: ["cjs"] },
    license: { fileName: `${name}.licenses.md` },
    // An SDK takes spans only from a copy of the OpenTelemetry API that is no newer than its own.
    rolldownOptions: {
      input: entry,
      external: ["@opentelemetry/api"],
      transform,
      output: { entryFileNames: `${name}.cjs`, strict: true },
    },
  };
}

function forNode({ name }: { name: string }): boolean {
  return name === "node";
}

/** Loads Node's own modules without `require`, which is gone once a user bundles the client as ESM. */
function builtinsWithoutRequire(): Plugin {
  const prefix = "\0builtin:";
  return {
    name: "builtins-without-require",
    enforce: "pre",
    applyToEnvironment: forNode,
    resolveId: (id) => (isBuiltin(id) ? prefix + id : null),
    load(id) {
      if (!id.startsWith(prefix)) return null;
      return `module.exports = process.getBuiltinModule("${id.slice(prefix.length)}");`;
    },
  };
}

/** Gives `import` the copy that `require` gets, so that `instanceof` holds in a program that does both. */
function importEntry(): Plugin {
  return {
    name: "import-entry",
    applyToEnvironment: forNode,
    renderChunk(_code, { exports, fileName }) {
      const source = `export { ${exports.join(", ")} } from "./${fileName}";\n`;
      this.emitFile({ type: "asset", fileName: "node.mjs", source });
    },
  };
}

/** Copies the declarations into a CommonJS folder, since `module: node16` will not require an ES module's. */
function declarations(): Plugin {
  return {
    name: "declarations",
    applyToEnvironment: forNode,
    generateBundle() {
      this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "commonjs" }\n' });
      for (const fileName of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
        if (!/^(client|model)\b.*\.d\.ts$/.test(fileName)) continue;
        // TypeScript 5's default target knows neither `#private` nor `ErrorOptions`.
        const source = readFileSync(`dist/${fileName}`, "utf8")
          .replaceAll(/^ *#private;\r?\n/gm, "")
          .replaceAll(/\bErrorOptions\b/g, "{ cause?: unknown }");
        this.emitFile({ type: "asset", fileName, source });
      }
    },
  };
}
