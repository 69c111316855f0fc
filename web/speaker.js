// Plays the samples that the program makes. src/platform/browser.rs is the other side.

// The silence, in ms, after which the device is let go.
const LONGEST_SILENCE = 5000;

const speaker = {
    context: null,
    rest: null,
    now: () => speaker.context?.currentTime ?? 0,
    play(start, samples, sampleRate) {
        // A browser allows no sound until the user has done something on the page.
        if (!self.AudioContext || navigator.userActivation?.hasBeenActive === false) return;
        const context = (speaker.context ??= new AudioContext({ sampleRate }));
        clearTimeout(speaker.rest);
        speaker.rest = setTimeout(speaker.hush, LONGEST_SILENCE);
        // While its clock stands still, sounds would pile up and then all come at once.
        if (context.state !== "running") return void context.resume().catch(() => {});
        const buffer = new AudioBuffer({ length: samples.length, sampleRate });
        buffer.copyToChannel(samples, 0);
        const source = new AudioBufferSourceNode(context, { buffer });
        source.connect(context.destination);
        source.start(start);
    },
    hush() {
        speaker.context?.close();
        speaker.context = null;
    },
};

// Some browsers start a sound only from within a click.
addEventListener("click", () => speaker.context?.resume().catch(() => {}));
