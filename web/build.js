// Builds the page into dist/, which any static host can serve. With --serve, it serves it too.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build, context } from "esbuild";

process.chdir(import.meta.dirname);

function cargo(words) {
  // The folder is named, because a user's own setting would hide the module from the next step.
  const env = { ...process.env, CARGO_TARGET_DIR: "target" };
  execFileSync("cargo", words.split(" "), { stdio: "inherit", env });
}

cargo("build --locked --release --target wasm32-unknown-unknown");
cargo("run --locked --package bindgen target/wasm32-unknown-unknown/release/dlx_web.wasm bindings");

// The page imports the module's address, and these types are of its contents.
rmSync("bindings/dlx_web_bg.wasm.d.ts");

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["page/index.html", "page/style.css", "page/main.ts", "page/worker.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy", ".wasm": "file", ".xlsx": "binary", ".toml": "text", ".dlx": "text" },
});

if (process.argv.includes("--serve")) {
  const server = await context({});
  const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1" });
  console.log(`The page is at http://127.0.0.1:${port}/`);
}
