// Files, standard input and the clock, for the engine. It calls these from wasm, so none of them waits on a promise.

import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { isatty } from "node:tty";

const STANDARD_INPUT = 0;
const CHUNK_BYTES = 1 << 20;
/** Longer lines are hard to read, however wide the window. */
const WIDEST = 140;
const CUT_SHORT = "it was cut short while it was read";

/** What a path leads to. With neither a size nor a folder, it is a pipe, a socket or a device. */
interface Found {
  fileSize: number | undefined;
  realFolder: string | undefined;
  isLink: boolean;
}

/** Throws for a size that passes the engine's limit. */
type CheckSize = (bytes: number) => void;

export function machine(checkSize: CheckSize): object {
  const { isTTY, columns } = process.stdout;
  return {
    entry: (path: string) => withReason(() => entry(path)),
    list: (folder: string) => withReason(() => readdirSync(folder)),
    read: (path?: string) =>
      withReason(() => (path === undefined ? readStandardInput(checkSize) : readFile(path, checkSize))),
    open: (path: string) => withReason(() => open(path)),
    inputIsTerminal: isatty(STANDARD_INPUT),
    colour: wantsColour(),
    width: isTTY ? Math.min(columns || WIDEST, WIDEST) : undefined,
    today: new Date().toISOString().slice(0, 10),
  };
}

function wantsColour(): boolean {
  const { NO_COLOR, CLICOLOR_FORCE } = process.env;
  return !NO_COLOR && (Boolean(CLICOLOR_FORCE) || (process.stdout.isTTY === true && process.stdout.hasColors()));
}

function withReason<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    // Node words it as `EACCES: permission denied, open 'PATH'`, and the engine names the path itself.
    throw (error as Error).message.replace(/^E[A-Z]+: (.*?), .*/s, "$1");
  }
}

function entry(path: string): Found | undefined {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink === undefined) return undefined;
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error("it is a link to nothing");
  return {
    fileSize: found.isFile() ? found.size : undefined,
    realFolder: found.isDirectory() ? realpathSync(path) : undefined,
    isLink,
  };
}

/** A large file, which the engine reads a part at a time. */
function open(path: string): object {
  const file = openSync(path, "r");
  const atFirst = fstatSync(file);
  const read = (start: number, into: Uint8Array): void => {
    for (let done = 0; done < into.length; ) {
      const count = readSync(file, into, done, into.length - done, start + done);
      if (count === 0) throw new Error(CUT_SHORT);
      done += count;
    }
  };
  // A file that has only grown, as a watch's does, still holds what was read.
  const checkUnchanged = (): void => {
    const now = fstatSync(file);
    if (now.size < atFirst.size) throw new Error(CUT_SHORT);
    if (now.size === atFirst.size && now.mtimeMs !== atFirst.mtimeMs)
      throw new Error("it was changed while it was read");
  };
  return {
    size: atFirst.size,
    read: (start: number, into: Uint8Array) => withReason(() => read(start, into)),
    checkUnchanged: () => withReason(checkUnchanged),
    close: () => closeSync(file),
  };
}

function readFile(path: string, checkSize: CheckSize): Uint8Array {
  const file = openSync(path, "r");
  try {
    const before = fstatSync(file);
    const bytes = readStream(file, before.size, checkSize);
    const after = fstatSync(file);
    // Some files of the system state a size that they do not have.
    const hasChanged = after.size !== before.size || after.mtimeMs !== before.mtimeMs;
    if (hasChanged && Math.min(after.size, bytes.length) < before.size) {
      throw new Error(CUT_SHORT);
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}

function readStandardInput(checkSize: CheckSize): Uint8Array {
  if (isatty(STANDARD_INPUT)) {
    const keys = process.platform === "win32" ? "Ctrl-Z and Enter" : "Ctrl-D";
    console.error(`Paste what az or kubectl printed, then press ${keys} on a new line.`);
    console.error("A terminal cuts very long lines, so give large output as a file: npx aksplain FILE. See --help.");
  }
  return readStream(STANDARD_INPUT, 0, checkSize);
}

/** Stops at the limit, since a pipe or a device may never end. */
function readStream(file: number, expected: number, checkSize: CheckSize): Uint8Array {
  checkSize(expected);
  const full: Buffer[] = [];
  let [chunk, used, total] = [Buffer.allocUnsafe(expected + 1), 0, 0];
  for (let count = readSome(file, chunk); count > 0; count = readSome(file, chunk.subarray(used))) {
    used += count;
    total += count;
    checkSize(total);
    if (used < chunk.length) continue;
    full.push(chunk);
    [chunk, used] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
  }
  const last = chunk.subarray(0, used);
  return full.length > 0 ? Buffer.concat([...full, last]) : last;
}

function readSome(file: number, into: Uint8Array): number {
  for (;;) {
    try {
      return readSync(file, into);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows ends a pipe with an error.
      if (code === "EOF") return 0;
      // The program before us may have left the pipe or the terminal in a mode that does not wait.
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}
