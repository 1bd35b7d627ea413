// Builds the wasm file, and the JavaScript that calls it.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { Failure, ROOT, run, together, which } from "./process.js";
import { installWasmBindgen, installWasmToolchain, WASM_TARGET } from "./setup.js";

/** Just above its size, so that it cannot grow unseen. */
const GZIPPED_LIMIT = 1_900_000;
/** The toolchain for wasm may be another compiler, and two compilers must not share a folder. */
const TARGET_FOLDER = join(ROOT, "target/wasm");
const PACK_FOLDER = join(TARGET_FOLDER, "pack");

/**
 * @param {string} folder where `aksplain.wasm`, `bindings.js` and `bindings.d.ts` are written
 * @param {boolean} quick whether to leave it unoptimised
 */
export async function buildWasm(folder, quick) {
  const profile = quick ? "dev" : "wasm";
  // On a new machine wasm-bindgen takes longest, and the engine can be compiled meanwhile.
  const bindgen = installWasmBindgen();
  const toolchain = installWasmToolchain();
  const compile = ["cargo", "build", "--package", "aksplain-wasm", "--profile", profile, "--target", WASM_TARGET];
  await together([bindgen, toolchain.then((path) => run(compile, { env: environment(path) }))]);

  const path = (await bindgen) + delimiter + (await toolchain);
  // Where wasm-opt is missing, wasm-pack must be let download it.
  const mode = which("wasm-opt", path) ? "no-install" : "normal";
  const pack = ["wasm-pack", "--log-level", "error", "build", "bindings", "--mode", mode];
  const output = ["--target", "no-modules", "--no-pack", "--out-dir", PACK_FOLDER, "--out-name", "bindings"];
  await run([...pack, ...(quick ? ["--dev"] : ["--profile", profile]), ...output], { env: environment(path) });

  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "aksplain.wasm"), readFileSync(join(PACK_FOLDER, "bindings_bg.wasm")));
  writeFactory(folder);
}

export function checkSize() {
  const size = gzipSync(readFileSync(join(ROOT, "dist/aksplain.wasm")), { level: 9 }).length;
  const figures = `${Math.ceil(size / 1000)} KB gzipped, of ${GZIPPED_LIMIT / 1000} KB allowed`;
  if (size > GZIPPED_LIMIT) throw new Failure(`aksplain.wasm is too large: ${figures}`);
  console.error(`aksplain.wasm: ${figures}`);
}

/** @param {string} path */
function environment(path) {
  // Paths in the published file would name the machine that built it.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const flags = [
    `--remap-path-prefix=${join(cargoHome, "registry", "src")}=`,
    "-Ctarget-feature=+simd128",
    // Built for size, hardly any small function would be inlined, and every large one with one caller would. The engines
    // make up for neither, and compile a function only as a whole.
    "-Cllvm-args=-inline-threshold=45",
    "-Cllvm-args=-inline-max-stacksize=16",
  ];
  return {
    PATH: path,
    CARGO_TARGET_DIR: TARGET_FOLDER,
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  };
}

/**
 * wasm-bindgen's script serves one instance for good. Inside a function, it can serve a new one after a trap.
 * @param {string} folder
 */
function writeFactory(folder) {
  const generated = (/** @type {string} */ name) => readFileSync(join(PACK_FOLDER, name), "utf8");
  const script = `export function createBindings() {\n${generated("bindings.js")}\nreturn wasm_bindgen;\n}\n`;
  const types = `${generated("bindings.d.ts")}\nexport function createBindings(): typeof wasm_bindgen;\n`;
  writeFileSync(join(folder, "bindings.js"), script);
  writeFileSync(join(folder, "bindings.d.ts"), types);
}
