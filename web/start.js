// Loads the program, starts it, and hands it what happens on the page.

async function fetchProgram() {
    if (element("program").textContent) return new Blob([fromBase64(element("program").textContent)]);
    const bar = document.querySelector("progress");
    const response = await fetch(bar.dataset.program);
    if (!response.ok) throw new Error(`${bar.dataset.program}: ${response.status} ${response.statusText}`);
    const counter = new TransformStream({
        transform(chunk, stream) {
            bar.value += chunk.length;
            stream.enqueue(chunk);
        },
    });
    return new Response(response.body.pipeThrough(counter)).blob();
}

// The page unpacks it, so that the host need not compress anything.
async function loadProgram() {
    program = await fetchProgram();
    const unpacked = program.stream().pipeThrough(new DecompressionStream("gzip"));
    await wasm_bindgen({ module_or_path: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }) });
}

function tellAddress() {
    const copy = store.files.has(history.state?.copy) ? [history.state.copy] : [];
    const { textContent, dataset } = element("lesson");
    tell("address", (location.hash || "#") + (dataset.options ?? ""), ...copy);
    if (textContent && !location.hash && copy.length === 0) {
        picked = { path: `./${dataset.name}`, bytes: fromBase64(textContent) };
        tell("file", picked.path);
    }
}

// Carom takes plain keys, and undo, redo and select all. In a frame, Tab goes on to the rest of the page.
function isOwnKey({ key, ctrlKey, metaKey, altKey }) {
    if (altKey || /^F\d/.test(key)) return false;
    return ctrlKey || metaKey ? /^[zya]$/i.test(key) : key !== "Tab" || self === top;
}

function listen() {
    const [room, typed] = [element("room"), element("typed")];
    const keep = (event) => event.cancelable && event.preventDefault();
    room.addEventListener("keydown", (event) => isOwnKey(event) && keep(event));
    room.addEventListener("pointerdown", () => room.focus());
    ["contextmenu", "wheel", "touchend"].forEach((kind) => room.addEventListener(kind, keep, { passive: false }));
    room.addEventListener("webglcontextlost", () => stop("The browser has taken the graphics away from this page."));

    addEventListener("dragover", keep);
    addEventListener("drop", (event) => {
        keep(event);
        if (event.dataTransfer.files.length > 0) openFile(event.dataTransfer.files[0]);
    });
    addEventListener("hashchange", tellAddress);
    addEventListener("visibilitychange", () => wake());
    // Running out of memory is a trap, and no panic.
    addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && host.fail(String(error)));

    const finishTyping = (event) => {
        keep(event);
        room.focus();
    };
    element("keyboard").onsubmit = finishTyping;
    typed.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && finishTyping(event));
    typed.onblur = () => {
        element("keyboard").hidden = true;
        tell("typed", typed.value);
    };
}

function hasWebGl2() {
    const context = document.createElement("canvas").getContext("webgl2");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    return Boolean(context);
}

async function start() {
    element("reload").onclick = () => location.reload();
    element("afresh").onclick = () => {
        host.remember("");
        location.reload();
    };
    await store.load();
    if (!hasWebGl2()) return stop("Carom needs WebGL2, which this browser lacks or has turned off.");
    try {
        await loadProgram();
    } catch (error) {
        return stop("The program could not be loaded. Check the connection, or try a newer browser.", String(error));
    }
    listen();
    tellAddress();
    // From its first frame on, the program puts its window's title in this attribute.
    new MutationObserver(() => {
        const title = element("room").getAttribute("alt");
        if (!title.endsWith(" - Carom")) return;
        document.title = title;
        if (element("loading").hidden) return;
        element("loading").hidden = true;
        performance.mark("first frame");
        if (self === top) element("room").focus();
    }).observe(element("room"), { attributeFilter: ["alt"] });
    wasm_bindgen.play();
}

start();
