// Listens to one turn of the participant's: finds the stretches of sound, and has each written down while the next is
// heard. Loudness only says when to cut. The server's detector says whether a stretch is speech.
(() => {
  // In seconds. Some sound before a stretch is kept, because a word begins softly.
  const [FRAME, BEFORE, SHORTEST, GAP, LONG, LONGEST, MEMORY] = [0.03, 0.5, 0.12, 1.2, 12, 29, 4];
  const [QUIETEST, ABOVE_THE_ROOM] = [0.002, 2];
  const [TRIES, RETRY_SECONDS, TIMEOUT_SECONDS] = [3, 2, 70];
  let queue = Promise.resolve(); // the server takes one recording of a person's at a time

  study.Listener = class {
    texts = [];
    pending = 0;
    hasFailed = false;
    noises = 0;
    seconds = 0;
    #loudAt = -Infinity;
    #wordsAt = 0;
    #noiseAt = 0;
    #loudFor = 0;
    #beganAt = 0;
    #blocks = [];
    #levels = [];
    #frame = { energy: 0, length: 0 };

    constructor(microphone) {
      this.microphone = microphone;
      this.rate = microphone.context.sampleRate;
      // On a busy device, samples that are still on their way hold its own voice, which would be added to the answer.
      const now = microphone.context.currentTime;
      microphone.onSamples = (block, at) => at < now || this.#take(block);
    }

    // Whether someone may be speaking, or what they said is still being written down.
    get isBusy() {
      return this.#loudFor > 0 || this.pending > 0;
    }

    get isHearing() {
      return this.#loudFor >= SHORTEST;
    }

    // How long nobody is known to have spoken. A noisy room is always busy, and then the server's word counts.
    get wordlessFor() {
      return (this.isBusy ? this.#noiseAt : this.seconds) - this.#wordsAt;
    }

    // Resolves once all that was heard is written down.
    stop() {
      this.microphone.onSamples = null;
      this.#cut();
      return queue;
    }

    #take(block) {
      this.#blocks.push(block);
      this.seconds += block.length / this.rate;
      for (const sample of block) this.#frame.energy += sample * sample;
      if ((this.#frame.length += block.length) < FRAME * this.rate) return;
      const [level, seconds] = [Math.sqrt(this.#frame.energy / this.#frame.length), this.#frame.length / this.rate];
      this.#frame = { energy: 0, length: 0 };
      // The room's own level is that of the quietest moments lately, which speech has too, between its words.
      this.#levels = [...this.#levels.slice(-MEMORY / FRAME), level];
      const room = [...this.#levels].sort((a, b) => a - b)[Math.floor(this.#levels.length / 10)];
      if (level > Math.max(QUIETEST, room * ABOVE_THE_ROOM)) {
        if (!this.#loudFor) this.#beganAt = this.seconds;
        this.#loudFor += seconds;
        this.#loudAt = this.seconds;
      }
      const [length, gap] = [this.seconds - this.#beganAt, this.seconds - this.#loudAt];
      if (!this.#loudFor) this.#blocks = this.#blocks.slice((-BEFORE * this.rate) / block.length);
      else if (gap > (length > LONG || !this.isHearing ? GAP / 4 : GAP) || length > LONGEST) this.#cut();
    }

    #cut() {
      const [blocks, endedAt, wasHearing] = [this.#blocks, this.#loudAt, this.isHearing];
      this.#loudFor = 0;
      if (!wasHearing) return;
      this.#blocks = [];
      this.pending++;
      queue = queue.then(async () => {
        const text = await this.#written(blocks);
        if (text) this.texts.push(text);
        if (text === "") [this.noises, this.#noiseAt] = [this.noises + 1, endedAt];
        else this.#wordsAt = endedAt;
        this.hasFailed ||= text === null;
        this.pending--;
      });
    }

    // Null if it cannot be done.
    async #written(blocks) {
      for (let tries = 1; ; tries++) {
        const text = await study.transcribe(blocks, this.rate, TIMEOUT_SECONDS).catch(() => null);
        if (text !== null || tries === TRIES) return text;
        await new Promise((resolve) => setTimeout(resolve, RETRY_SECONDS * 1000));
      }
    }
  };
})();
