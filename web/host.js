// What the program asks of the page. src/platform/browser.rs is the other side.

const element = (id) => document.getElementById(id);
const store = new Store();
// The page as it was served, which is what a single-page copy starts from.
const pristine = document.documentElement.cloneNode(true);
// No more of a picked file is read. The program refuses one of over half this.
const MOST_READ = 128 << 20;

const news = [];
let wake = () => {};
let picked = {};
// The compressed program.
let program;

function tell(...words) {
    news.push(words);
    wake();
}

function download(name, contents) {
    const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([contents])) });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function openFile(file) {
    try {
        // The folder keeps its name apart from those in storage.
        picked = { path: `./${file.name}`, bytes: new Uint8Array(await file.slice(0, MOST_READ).arrayBuffer()) };
        tell("file", picked.path);
    } catch (error) {
        tell("problem", `cannot read ${file.name}: ${error.message}`);
    }
}

function toBase64(contents) {
    return new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = () => resolve(reader.result.split(",")[1]);
        reader.onerror = () => reject(reader.error);
        reader.readAsDataURL(new Blob([contents]));
    });
}

function fromBase64(text) {
    const letters = atob(text);
    return new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
}

// Says what has happened, and offers the work. Only the first cause is shown.
function stop(cause, detail = "") {
    if (!element("failure").hidden) return;
    const work = store.files.get(history.state?.copy);
    element("cause").textContent = cause;
    element("detail").textContent = detail;
    element("rescue").hidden = !work;
    element("kept").hidden = !work || Boolean(store.refusal);
    element("rescue").onclick = () => download("my-scene.toml", work.bytes);
    element("failure").hidden = false;
    element("loading").hidden = true;
}

const host = {
    read: (path, most) => (path === picked.path ? picked : store.files.get(path))?.bytes.subarray(0, most),
    write(path, view) {
        // The view is of the program's memory, which goes on changing.
        const bytes = view.slice();
        if (!path.startsWith("storage/")) return download(path.split("/").pop(), bytes);
        store.write(path, bytes).catch((error) => tell("problem", `This browser keeps nothing for Carom, so save your work: ${error.message}`));
    },
    remove: (path) => void store.remove(path).catch((error) => tell("problem", error.message)),
    stored: () => [...store.files.keys()],
    writtenAt: (path) => store.files.get(path).written,
    pick(extension) {
        const input = Object.assign(document.createElement("input"), { type: "file", accept: `.${extension}` });
        input.onchange = () => openFile(input.files[0]);
        input.click();
    },
    now: Date.now,
    async copy(text) {
        try {
            await navigator.clipboard.writeText(text);
        } catch {
            // A page on plain http has no clipboard, and some browsers lend it only during a click.
            prompt("Copy this link:", text);
        }
    },
    site: () => element("lesson").dataset.site ?? location.href.split("#")[0],
    remember: (fragment, copy) => history.replaceState({ copy }, "", location.href.split("#")[0] + fragment),
    takeNews: () => news.shift() ?? [],
    onNews(callback) {
        wake = callback;
    },
    isHidden: () => document.hidden,
    userAgent: () => navigator.userAgent,
    askForText(text) {
        element("keyboard").hidden = false;
        element("typed").value = text;
        element("typed").focus();
        element("typed").select();
    },
    // The lesson goes in as base64, so no text of its own can become part of the page.
    async downloadPage(name, scene, isEmbedded) {
        const page = pristine.cloneNode(true);
        const lesson = page.querySelector("#lesson");
        page.querySelector("#program").textContent = await toBase64(program);
        lesson.textContent = await toBase64(scene);
        Object.assign(lesson.dataset, { name, site: host.site(), options: isEmbedded ? "&embed" : "" });
        download(name.replace(/(\.toml)?$/, ".html"), `<!doctype html>\n${page.outerHTML}`);
    },
    fail: (detail) => stop("Something went wrong inside the program.", detail),
};
