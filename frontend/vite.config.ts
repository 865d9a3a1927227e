import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The mode names the entry: src/console or src/chat. Each is built alone, so
// that the relay's listener never serves a byte of the operator's console.
export default defineConfig(({ mode: entry }) => ({
  root: `src/${entry}`,
  base: "./",
  plugins: [react()],
  build: {
    outDir: `../../dist/${entry}`,
    emptyOutDir: true,
    // Older WebKit, as in the window on long-term Linux releases and macOS 12.
    target: ["es2022", "safari15"],
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
}));
