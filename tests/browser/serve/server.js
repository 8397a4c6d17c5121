// Starts a development server as a user would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs the command with `--port`. `answers(file)` waits until it serves that file. */
export async function startServer([program, ...words], { cwd, env }) {
  const port = await freePort();
  // With no display, `cargo xtask serve` opens no browser. Detached, it is a group to stop at once.
  const options = { cwd, env: { ...env, DISPLAY: "", WAYLAND_DISPLAY: "" }, detached: true, stdio: ["ignore", 2, 2] };
  const child = spawn(program, [...words, "--port", String(port)], options);
  const ended = once(child, "exit");
  const url = `http://127.0.0.1:${port}/`;
  return {
    url,
    async answers(file = "") {
      // Trunk serves nothing but errors after a build that failed, so those end the wait too.
      for (;;) {
        if (child.exitCode !== null) throw new Error(`${program} exited with ${child.exitCode}`);
        const response = await fetch(url + file).catch(() => undefined);
        if (response?.ok) return;
        if (response?.status === 404) throw new Error(`${program} serves no ${url}${file}`);
        await sleep(file ? 2000 : 200);
      }
    },
    async stop() {
      if (child.exitCode === null) process.kill(-child.pid);
      await ended;
    },
  };
}
