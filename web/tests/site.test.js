// The built site in real Chromium, used as a visitor uses it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { firstFrame, frames, launch, native, serve } from "./browser.js";

const [site, browser, folder] = [await serve(), await launch(), mkdtempSync(join(tmpdir(), "carom-"))];
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

// A page cannot look inside its canvas, so the few buttons that have no key are found by their places.
const SIZE = { width: 1000, height: 600 };
const BUTTONS = { share: [867, 21], save: [834, 21], open: [801, 21], onePage: [445, 459] };
const linkTo = (text) => `${site}#scene=${deflateSync(text).toString("base64url")}`;
const BARE = 'title = "Bare"\n[window]\npaused = true\n';

async function visit(address, options = {}) {
    const context = options.context ?? (await browser.newContext({ viewport: SIZE, ...options }));
    context.setDefaultTimeout(60_000);
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const page = await context.newPage();
    page.on("request", (request) => assert.ok([site, "file:", "blob:", "data:"].some((own) => request.url().startsWith(own))));
    await page.goto(address);
    await firstFrame(page);
    await frames(page);
    return page;
}

const titled = (page, title) => page.waitForFunction((title) => document.title === `${title} - Carom`, title);
const count = (text, table) => text.split(`[[${table}]]`).length - 1;

async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key).then(() => frames(page));
}

async function drag(page, ...points) {
    await page.mouse.move(...points[0]).then(() => frames(page, 2));
    if (points.length === 1) return page.mouse.click(...points[0]).then(() => frames(page));
    await page.mouse.down().then(() => frames(page, 2));
    for (const point of points.slice(1)) await page.mouse.move(...point).then(() => frames(page, 2));
    await page.mouse.up().then(() => frames(page));
}

async function downloaded(page, act) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
}

async function saved(page) {
    await drag(page, BUTTONS.save);
    return readFileSync(await downloaded(page, () => press(page, "Enter")), "utf8");
}

/** Draws a line and sets a ball down. */
async function build(page) {
    await press(page, "l");
    await drag(page, [450, 300], [600, 350], [700, 400]);
    await press(page, "a");
    await drag(page, [800, 250]);
}

test("the site is two files of at most 6 MB", () => {
    const dist = new URL("../dist/", import.meta.url);
    const sizes = readdirSync(dist).map((name) => readFileSync(new URL(name, dist)).length);
    assert.ok(sizes.length === 2 && sizes[0] + sizes[1] <= 6e6, `${sizes}`);
});

test("a named scene plays, and gives a picture and a clip", async () => {
    const page = await visit(`${site}#stairs`);
    await titled(page, "Stairs");
    const before = await page.screenshot();
    await frames(page, 10);
    assert.notDeepEqual(await page.screenshot(), before);
    const picture = readFileSync(await downloaded(page, () => press(page, "p")));
    assert.ok(picture.toString("latin1", 1, 4) === "PNG" && picture.length > 3000);
    await press(page, "v").then(() => frames(page, 10));
    assert.equal(readFileSync(await downloaded(page, () => press(page, "v"))).toString("latin1", 0, 6), "GIF89a");
    await press(page, "1");
    assert.equal(page.url(), `${site}#room`);
    await page.goto(`${site}#hanging-cradle`);
    await titled(page, "Hanging cradle");
});

test("impacts sound after the first key, until they are muted", async () => {
    const page = await visit(`${site}#gas`);
    await page.evaluate(() => {
        window.peaks = [];
        const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (time) {
            peaks.push(this.buffer.getChannelData(0).reduce((peak, sample) => Math.max(peak, sample)));
            return start.call(this, time);
        };
    });
    await press(page, "g");
    await page.waitForFunction(() => peaks.length > 3);
    assert.ok((await page.evaluate(() => peaks)).every((peak) => peak > 0 && peak < 1));
    await press(page, "q");
    const heard = await page.evaluate(() => peaks.length);
    await frames(page, 30);
    assert.deepEqual(await page.evaluate(() => [peaks.length, speaker.context]), [heard, null]);
});

test("a lesson outlasts a reload and a closed tab, and its link opens it anywhere", async () => {
    const page = await visit(linkTo(BARE));
    await build(page);
    await titled(page, "*Bare");
    await page.reload().then(() => titled(page, "*Bare"));
    await frames(page);
    await drag(page, BUTTONS.share);
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(link.startsWith(`${site}#scene=`) && link.length < 2000, link);
    await page.close();

    const next = await visit(`${site}#empty`, { context: page.context() });
    const kept = await next.evaluate(() => [...store.files.values()].map((file) => new TextDecoder().decode(file.bytes)).join());
    await next.close();
    const shared = await saved(await visit(link));
    for (const text of [kept, shared]) assert.deepEqual([count(text, "segments"), count(text, "balls")], [1, 1]);
    assert.equal(JSON.parse(native("run", link, "--seconds", "1", "--json")).balls, 1);
});

test("a picked file opens, and undo takes an edit back", async () => {
    const page = await visit(`${site}#empty`);
    writeFileSync(join(folder, "mine.toml"), `\ufeff${BARE}[[pegs]]\r\nposition = [1, 1]\r\n`);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), drag(page, BUTTONS.open)]);
    await chooser.setFiles(join(folder, "mine.toml"));
    await titled(page, "mine.toml");
    await build(page);
    await press(page, "Control+z");
    const text = await saved(page);
    assert.deepEqual(["pegs", "segments", "balls"].map((table) => count(text, table)), [1, 1, 0]);
});

test("one finger uses the tool, a long press selects, a field brings up the keyboard, and two fingers zoom", async () => {
    const page = await visit(linkTo(BARE), { hasTouch: true });
    const device = await page.context().newCDPSession(page);
    const touch = async (type, ...points) => {
        await device.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
        await frames(page, 2);
    };
    const tap = (x, y) => page.touchscreen.tap(x, y).then(() => frames(page));
    await tap(500, 300);
    await tap(800, 300);
    await touch("touchStart", [500, 300]);
    await page.waitForTimeout(900).then(() => frames(page));
    await touch("touchEnd");

    await tap(140, 298);
    assert.deepEqual(await page.evaluate(() => [document.activeElement.id, document.activeElement.value]), ["typed", "1"]);
    await page.keyboard.type("7.5");
    await press(page, "Enter");

    await touch("touchStart", [620, 400], [680, 400]);
    await touch("touchMove", [610, 400], [690, 400]);
    await touch("touchMove", [560, 400], [740, 400]);
    await touch("touchEnd");
    const text = await saved(page);
    assert.deepEqual([...text.matchAll(/^mass = (.*)$/gm)].map((found) => found[1]), ["7.5", "1.0"]);
    assert.ok(Number(text.match(/^zoom = (.*)$/m)[1]) > 2, text);
});

test("a bad link leaves a working program, and says what is wrong", async () => {
    const good = linkTo(BARE);
    const bad = [
        [good.slice(0, -9), "cut off or damaged"],
        [`${site}#scene=%%%`, "cut off or damaged"],
        [`${site}#scene=${"A".repeat(200_000)}`, "too long"],
        [linkTo(" ".repeat(9e6)), "more than the 1 MiB"],
        [linkTo("[room]\nwidth = -1"), "line 2: room.width"],
        [`${site}#stares`, "did you mean `stairs`"],
    ];
    const page = await visit(bad[0][0]);
    await titled(page, "Room");
    await page.goto(good).then(() => titled(page, "Bare"));
    await page.mouse.move(5, 590).then(() => frames(page));
    const pictures = [await page.screenshot()];
    for (const [link, message] of bad.slice(1)) {
        await page.evaluate((link) => (location.href = link), link).then(() => frames(page, 6));
        const picture = await page.screenshot();
        assert.ok(pictures.every((earlier) => !earlier.equals(picture)), `no message of its own for ${message}`);
        pictures.push(picture);
        if (link.length < 100_000) assert.throws(() => native("run", link, "--seconds", "0"), ({ stderr }) => stderr.includes(message));
    }
    await page.goto(linkTo("[[scatter]]\ncount = 2000000\nmax_fill = 0.1")).then(() => frames(page));
    await build(page);
    await titled(page, "*Bare");
});

test("the single page plays offline from disk, and a title stays text", async () => {
    const title = "</script><img src=x onerror=alert(1)> & “é”";
    const page = await visit(linkTo(`title = "${title}"\n[window]\npaused = true\n[[balls]]\nposition = [3, 4]`));
    await titled(page, title);
    await drag(page, BUTTONS.share);
    const path = await downloaded(page, () => drag(page, BUTTONS.onePage));
    await page.close();
    assert.ok(!readFileSync(path, "utf8").includes("onerror=alert"));
    const offline = await visit(pathToFileURL(path).href, { offline: true });
    const text = await saved(offline);
    assert.ok(text.includes(title) && count(text, "balls") === 1);
});

test("an embedded scene has no editor, and keeps nothing", async () => {
    const page = await visit(`${linkTo(BARE)}&embed`);
    await press(page, "3", "l");
    await drag(page, [450, 300]);
    await titled(page, "*Bare");
    assert.deepEqual(await page.evaluate(() => [host.stored(), location.hash.endsWith("&embed")]), [[], true]);
});

test("the browser keeps its shortcuts, and a paused or hidden page rests", async () => {
    const page = await visit(`${site}#room`);
    await page.evaluate(() => {
        window.taken = [];
        element("room").addEventListener("keydown", (event) => event.defaultPrevented && taken.push(event.key));
        const draw = WebGL2RenderingContext.prototype.drawElementsInstanced;
        WebGL2RenderingContext.prototype.drawElementsInstanced = function (...given) {
            window.draws = (window.draws ?? 0) + 1;
            return draw.apply(this, given);
        };
    });
    const rests = async () => {
        await page.waitForTimeout(2500).then(() => frames(page));
        const before = await page.evaluate(() => draws);
        await frames(page, 20);
        return before === (await page.evaluate(() => draws));
    };
    const hide = (hidden) => page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, hidden);
    assert.ok(await hide(true).then(rests));
    assert.ok(!(await hide(false).then(rests)));
    await press(page, "Control+l", "Control+s", "Control+d", "Control+=", "F1", "Control+z", "Space");
    assert.deepEqual(await page.evaluate(() => taken), ["z", " "]);
    assert.ok(await rests());
});

test("after a lost context the page says so and offers the work, and so it does with no WebGL2", async () => {
    const page = await visit(linkTo(BARE));
    await build(page);
    await page.evaluate(() => element("room").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
    await page.getByText("taken the graphics away").waitFor();
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.getByRole("button", { name: "Reload" }).click();
    await page.getByText("needs WebGL2").waitFor();
    const path = await downloaded(page, () => page.getByRole("button", { name: "Download your work" }).click());
    assert.equal(count(readFileSync(path, "utf8"), "segments"), 1);
});

test("chaotic scenes give the same bits as on the desktop", async () => {
    const page = await visit(`${site}#empty`);
    const chaos = `[physics]\nfriction = 0.3\nair_density = 1.2\nair_drag = 0.05
        [[scatter]]\ncount = 400\nradius = [0.02, 0.18]\nradius_shape = 25\nspeed = [0, 6]
        [[paths]]\npoints = [[4, 1], [8, 1], [6, 3]]\nclosed = true\nmotion = { spin = 1.3, swing = 20 }
        [[arcs]]\ncentre = [2, 3]\nradius = 1\ndegrees = [180, 320]
        [[links]]\nkind = "rod"\nfrom = 0\nto = [6, 7]
        [[links]]\nkind = "string"\nfrom = 1\nto = 0
        [[links]]\nkind = "spring"\nfrom = 2\nto = 1\nstiffness = 30`;
    const radii = "[[scatter]]\ncount = 200000\nmax_fill = 0.1\nradius = [0.001, 0.5]\nradius_shape = 2\nspeed = 3";
    const builtIn = ["many-balls", "drum", "galton", "rings", "heap", "avalanche"].map((name) => [native("scenes", name), name === "avalanche" ? 0.5 : 5]);
    for (const [text, seconds] of [[chaos, 20], [radii, 0.1], ...builtIn]) {
        writeFileSync(join(folder, "scene.toml"), text);
        const wanted = native("run", join(folder, "scene.toml"), "--seconds", `${seconds}`, "--csv", "-").trim().split("\n");
        const found = await page.evaluate(([text, seconds]) => {
            const simulation = new wasm_bindgen.Simulation(text);
            for (let step = 0; step < 60 * seconds; step++) simulation.step();
            return simulation.table();
        }, [text, seconds]);
        const rows = found.trim().split("\n").slice(1);
        const different = rows.filter((row, place) => row !== wanted[wanted.length - rows.length + place]);
        assert.ok(rows.length > 0 && different.length === 0, `${different.length} of ${rows.length} balls differ in ${text.slice(0, 40)}`);
    }
});
