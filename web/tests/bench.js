// Times a step of 10,000 balls in Chromium, beside one native thread and Rapier's SIMD build.

import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { firstFrame, launch, native, serve } from "./browser.js";

const [BALLS, ROUNDS] = [10_000, 3];

/** Balls of 0.2 to 0.3 m in rows `pitch` apart, in a block `aspect` times as wide as high. */
function lattice(aspect, pitch, speed) {
    let seed = 1;
    const random = (least, most) => least + ((most - least) * (seed = (48271 * seed) % 2147483647)) / 2147483647;
    const columns = Math.ceil(Math.sqrt(aspect * BALLS));
    const balls = Array.from({ length: BALLS }, (_, place) => ({
        position: [place % columns, Math.floor(place / columns)].map((cell) => (cell + 0.5) * pitch + random(-0.02, 0.02)),
        velocity: [random(-speed, speed), random(-speed, speed)],
        radius: random(0.2, 0.3),
    }));
    return { balls, width: columns * pitch, height: columns * pitch };
}

const block = lattice(3, 0.65, 1);
const WORKS = {
    gas: { ...lattice(1, 0.815, 5), gravity: 0, restitution: 1, friction: 0, steps: 300 },
    pile: { ...block, width: 1.3 * block.width, gravity: -9.81, restitution: 0.3, friction: 0.3, steps: 600 },
};

function sceneFile({ balls, width, height, gravity, restitution, friction }) {
    const bounces = ["floor", "wall", "ball"].map((side) => `${side}_restitution = ${restitution}\n`).join("");
    const table = ({ position, velocity, radius }) =>
        `[[balls]]\nposition = [${position}]\nvelocity = [${velocity}]\nradius = ${radius}\nmass = ${Math.PI * radius ** 2}\n`;
    const head = `[room]\nwidth = ${width}\nheight = ${height}\n[physics]\ngravity = [0, ${gravity}]\nfriction = ${friction}\n`;
    return head + bounces + balls.map(table).join("");
}

// These two run in the page.
function timeCarom([text, steps]) {
    const simulation = new wasm_bindgen.Simulation(text);
    const began = performance.now();
    for (let step = 0; step < steps; step++) simulation.step();
    const time = (performance.now() - began) / steps;
    simulation.free();
    return time;
}

async function timeRapier({ balls, width, height, gravity, restitution, friction, steps }) {
    const { default: rapier } = await import("./rapier.mjs");
    await rapier.init();
    const world = new rapier.World({ x: 0, y: gravity });
    const surface = (shape) => shape.setRestitution(restitution).setFriction(friction);
    for (const [x, y] of [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
        world.createCollider(surface(rapier.ColliderDesc.cuboid(width / 2, height / 2)).setTranslation((x + 0.5) * width, (y + 0.5) * height));
    }
    for (const { position, velocity, radius } of balls) {
        const body = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(...position).setLinvel(...velocity));
        world.createCollider(surface(rapier.ColliderDesc.ball(radius)), body);
    }
    const began = performance.now();
    for (let step = 0; step < steps; step++) world.step();
    const time = (performance.now() - began) / steps;
    world.free();
    return time;
}

const rapier = fileURLToPath(new URL("../node_modules/@dimforge/rapier2d-simd-compat/rapier.mjs", import.meta.url));
const [site, browser] = [await serve({ "rapier.mjs": rapier }), await launch()];
const page = await browser.newPage({ bypassCSP: true });
await page.goto(`${site}#empty`);
await firstFrame(page);
const loading = await page.evaluate(() => performance.getEntriesByName("first frame")[0].startTime);
console.log(`first frame after ${(loading / 1000).toFixed(1)} s`);
await page.waitForTimeout(3000);

for (const [name, work] of Object.entries(WORKS)) {
    const [text, path] = [sceneFile(work), join(mkdtempSync(join(tmpdir(), "carom-")), "scene.toml")];
    writeFileSync(path, text);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
        const summary = native("run", path, "--seconds", `${work.steps / 60}`, "--threads", "1", "--json");
        rounds.push([await page.evaluate(timeCarom, [text, work.steps]), JSON.parse(summary).ms_per_step, await page.evaluate(timeRapier, work)]);
    }
    const [own, desktop, peer] = [0, 1, 2].map((engine) => rounds.map((times) => times[engine]).sort((a, b) => a - b)[ROUNDS >> 1]);
    const ratios = `${(own / desktop).toFixed(2)} times native, ${(own / peer).toFixed(2)} times Rapier`;
    console.log(`${name}: ${own.toFixed(2)} ms a step; native ${desktop.toFixed(2)}; Rapier ${peer.toFixed(2)}; ${ratios}`);
}
await browser.close();
