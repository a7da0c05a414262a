import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

// The fonts enter through CSS, which the list of bundled licences does not see.
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    for (const font of ["inter", "jetbrains-mono"]) {
      const source = readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: "asset", fileName: `licenses/${font}.txt`, source });
    }
  },
};

export default defineConfig({
  // Relative addresses let a game mount the workbench under any path.
  base: "./",
  plugins: [fontLicenses],
  build: {
    outDir: "../internal/server/assets",
    emptyOutDir: true,
    target: "es2023",
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses/libraries.txt" },
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      output: { entryFileNames: "app.js", assetFileNames: "[name][extname]" },
    },
  },
});
