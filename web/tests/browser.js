// Serves web/dist as a plain host would, from a folder that is not the root, and opens it in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Runs the desktop program, which CAROM names. */
export function native(...words) {
    const program = process.env.CAROM ?? here("../../target/release/carom");
    return execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "pipe"] });
}

/** `extra` maps further names in the site's folder to files. */
export async function serve(extra = {}) {
    const server = createServer(async (request, response) => {
        const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
        const body = await readFile(extra[name] ?? here(`../dist/${name}`)).catch(() => null);
        const type = { html: "text/html", mjs: "text/javascript" }[name.split(".").pop()] ?? "application/octet-stream";
        response.writeHead(body && request.url.startsWith("/course/week-3/") ? 200 : 404, { "Content-Type": type }).end(body);
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${server.address().port}/course/week-3/`;
}

export function launch(...flags) {
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const software = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
    return chromium.launch({ executablePath, args: [...software, ...flags] });
}

export const firstFrame = (page) => page.waitForFunction(() => performance.getEntriesByName("first frame").length > 0);

/** Lets the program draw some frames, however slow the machine is. */
export async function frames(page, count = 4) {
    for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}
