// Carom's own files: its settings and its recovery copies. They are in IndexedDB, and in a map that the
// program can read without waiting.

class Store {
    files = new Map();

    // A browser may refuse storage, as it does to some frames. That is only told when something is to be kept.
    async load() {
        const result = (request) =>
            new Promise((resolve, reject) => {
                request.onsuccess = () => resolve(request.result);
                request.onerror = () => reject(request.error);
            });
        try {
            const opening = indexedDB.open("carom", 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
            this.database = await result(opening);
            const files = await result(this.database.transaction("files").objectStore("files").getAll());
            files.forEach((file) => this.files.set(file.path, file));
        } catch (error) {
            this.refusal = error;
        }
    }

    write(path, bytes) {
        const file = { path, bytes, written: Date.now() };
        this.files.set(path, file);
        return this.#change((table) => table.put(file));
    }

    async remove(path) {
        if (this.files.delete(path)) await this.#change((table) => table.delete(path));
    }

    #change(change) {
        return new Promise((resolve, reject) => {
            if (this.refusal) throw this.refusal;
            const transaction = this.database.transaction("files", "readwrite");
            transaction.oncomplete = resolve;
            transaction.onabort = () => reject(transaction.error);
            change(transaction.objectStore("files"));
            // At once, for the tab may be about to close.
            transaction.commit();
        });
    }
}
