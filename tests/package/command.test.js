import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diagnose } from "aksplain";
import {
  FREE_CLUSTER,
  NATIVE,
  PODS_AND_NODE,
  STOPPED,
  STOPPED_CLUSTER,
  STOPPED_ERROR,
  STOPPED_RULE,
  STRICT_POLICY,
  scratchFolder,
  TODAY,
} from "./support.js";

const SCRIPT = join(import.meta.dirname, "../../dist/command/main.js");
const cwd = scratchFolder();
mkdirSync(join(cwd, "incident/later"), { recursive: true });
mkdirSync(join(cwd, "empty"));
writeFileSync(join(cwd, "incident/command.txt"), "$ az aks stop -g lab-rg -n lab\n");
writeFileSync(join(cwd, "incident/later/error.txt"), Buffer.from(`\ufeff${STOPPED_ERROR}`, "utf16le"));
writeFileSync(join(cwd, "incident/.hidden"), Buffer.from([0x1f, 0x8b]));
writeFileSync(join(cwd, "strict.toml"), STRICT_POLICY);
writeFileSync(join(cwd, "wrong.toml"), 'version = 1\nprofile = "producton"');
writeFileSync(join(cwd, "stopped.json"), STOPPED_CLUSTER);
symlinkSync(join(cwd, "incident"), join(cwd, "incident/circle"), "junction");

mkdirSync(join(cwd, "odd"));
writeFileSync(join(cwd, "odd/error.txt"), STOPPED);
writeFileSync(join(cwd, "odd/shot.png"), Buffer.from("\x89PNG", "latin1"));
symlinkSync(join(cwd, "nowhere"), join(cwd, "odd/dangling"), "junction");
symlinkSync(join(cwd, "incident"), join(cwd, "odd/elsewhere"), "junction");
spawnSync("mkfifo", [join(cwd, "odd/pipe")]);
writeFileSync(join(cwd, "huge.json"), "");
truncateSync(join(cwd, "huge.json"), 2_000_000_001);

const padded = (index) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: `web-${index}`, annotations: { note: "🔥".repeat(1000) } },
  status: { phase: "Running", reason: index === 1100 ? "CrashLoopBackOff" : undefined },
});
/** So large that it is read a page at a time. */
const LARGE = JSON.stringify(
  { kind: "List", items: Array.from({ length: 1200 }, (_, index) => padded(index)) },
  null,
  2,
);
writeFileSync(join(cwd, "large.json"), `\ufeff${LARGE}`);

function both(args, input = "") {
  const options = { cwd, input, encoding: "utf8", maxBuffer: 1e8 };
  const dated = args.includes("--today") ? args : ["--today", TODAY, ...args];
  return [spawnSync(process.execPath, [SCRIPT, ...dated], options), spawnSync(NATIVE, dated, options)];
}

for (const [status, args, input] of [
  [1, [], STOPPED],
  [1, ["incident"]],
  [1, ["odd"]],
  [1, ["large.json"]],
  [0, ["redact", "odd", "stopped.json"]],
  [1, [], `${"a long line\n".repeat(200_000)}${STOPPED}`],
  [0, ["redact"], "az login -u jo@contoso.com -p hunter2"],
  [0, ["redact", "--keep-identifiers"], "az login -u jo@contoso.com -p hunter2"],
  [1, ["incident/command.txt", "-", "--shell", "powershell", "--complete"], STOPPED_ERROR],
  [1, ["--format", "json", "incident/"]],
  [1, ["check", "--policy", "strict.toml", "--profile", "production"], FREE_CLUSTER],
  [3, ["schedule", "--pod", "shop/web"], PODS_AND_NODE],
  [1, ["preflight", "stopped.json", "--", "az", "aks", "stop", "-g", "lab-rg", "-n", "lab", "--tag", "it's late"]],
  [1, ["preflight", "--", "az aks stop -g lab-rg -n lab"], STOPPED_CLUSTER],
  [1, ["preflight", "--", ..."az aks create -g lab-rg -n lab --nodepool-name Not_Valid".split(" ")]],
  [3, ["check"], FREE_CLUSTER],
  [0, ["rules", "--format", "markdown"]],
  [0, ["--fail-on", "never"], STOPPED],
  [3, [], "good morning"],
  [0, ["rules"]],
  [0, ["rules", "quota", "exceeded"]],
  [0, ["rules", STOPPED_RULE]],
  [0, ["rules", "--format", "json"]],
  [0, ["--version"]],
]) {
  test(`aksplain ${args.join(" ")} prints what the native binary prints, and ends with ${status}`, () => {
    const [node, native] = both(args, input);
    assert.equal(node.stdout, native.stdout);
    assert.deepEqual([node.status, native.status], [status, status], node.stderr);
  });
}

for (const [args, message] of [
  [["missing.txt"], /cannot read missing\.txt/],
  [["empty"], /holds no files/],
  [["incident/.hidden"], /gzip/],
  [["--format", "yaml"], /format.*text, json/s],
  [["check", "--policy", "wrong.toml"], /wrong\.toml:2:\d+: .*producton/],
  [["check", "--policy", "none.toml"], /cannot read the policy none\.toml/],
  [["preflight", "stopped.json"], /az aks/],
  [["huge.json"], /2 GB/],
  [["--today", "31.12.2026"], /YYYY-MM-DD/],
  [["check", "--profile", "strict"], /not a profile/],
  [["check", "--pod", "web"], /--pod/],
  [["--nonsense"], /--nonsense/],
  [["rules", "no/such"], /no rule no\/such/],
]) {
  test(`aksplain ${args.join(" ")} is refused with its cause`, () => {
    for (const { status, stdout, stderr } of both(args)) {
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, message);
    }
  });
}

const { root } = JSON.parse(readFileSync(join(SCRIPT, "../../generated/command-line.json"), "utf8"));

test("each choice of each option means the same to both", () => {
  const choices = root.arguments.flatMap(({ long, choices }) => choices.map((choice) => [`--${long}`, choice]));
  assert.ok(choices.length >= 9);
  for (const args of choices) {
    const [node, native] = both(args, STOPPED);
    assert.deepEqual([node.stdout, node.status], [native.stdout, native.status], args.join(" "));
    assert.notEqual(node.status, 2, node.stderr);
  }
});

test("each command's help names the same flags in both", () => {
  for (const command of [[], ...root.commands.map(({ name }) => [name])]) {
    const [node, native] = both([...command, "--help"]).map(({ stdout }) => stdout.match(/^ +(-\w, )?--[\w-]+/gm));
    assert.deepEqual(node, native);
    assert.ok(node.length > 5);
  }
});

test("offsets in its JSON are string indexes", () => {
  const text = `🔥🔥\n${STOPPED}`;
  const [{ evidence }] = JSON.parse(both(["--format", "json"], text)[0].stdout).findings;
  assert.equal(text.slice(evidence[0].start, evidence[0].end), evidence[0].excerpt);
});

test("a large file, and its bytes, give the report of its text", async () => {
  const report = await diagnose({ name: "large.json", content: LARGE }, { today: TODAY });
  const [{ start, end, excerpt }] = report.findings[0].evidence;
  assert.equal(LARGE.slice(start, end), excerpt);
  assert.deepEqual(JSON.parse(both(["--format", "json", "large.json"])[0].stdout), report);
  assert.deepEqual(await diagnose({ name: "large.json", content: Buffer.from(LARGE) }, { today: TODAY }), report);
});

test("a closed pipe is no error", async () => {
  const child = spawn(process.execPath, [SCRIPT, "rules"], { stdio: ["ignore", "pipe", "inherit"] });
  child.stdout.destroy();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
