import { defineConfig } from "vite";

export default defineConfig({
  root: "src/dashboard",
  // Relative, so that a proxy can serve it under any path.
  base: "./",
  build: {
    outDir: "../../dist/dashboard",
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
  },
});
