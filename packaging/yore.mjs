#!/usr/bin/env node
// Runs the yore binary that npm installed for this platform, and ends as it does.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { isatty } from "node:tty";

/** @param {string} message */
function fail(message) {
  process.stderr.write(`yore: ${message}\n`);
  process.exit(1);
}

function findBinary() {
  const name = `yore-memory-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/${process.platform === "win32" ? "yore.exe" : "yore"}`);
  } catch {
    return fail(`the package ${name}, which has the program, is not installed: install yore-memory again with ` +
      "optional dependencies. There are builds for Linux, macOS and Windows, on x64 and arm64.");
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));

// A terminal sends Ctrl-C to both processes, and yore takes a second signal as an order to die at once.
process.on("SIGINT", () => isatty(0) || isatty(2) || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
