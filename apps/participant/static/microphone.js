// Samples from the microphone, and the server's text for them.
(() => {
  const RATE = 16_000; // what the server takes
  // Samples are copied as they come. A MediaRecorder makes a Blob, which a browser may write to disk.
  const TAP = `registerProcessor("tap", class extends AudioWorkletProcessor {
    process([[samples]]) { if (samples) this.port.postMessage([samples, currentTime]); return true; }
  })`;

  // Call it while a press still counts as a gesture. What it returns hands each block of samples to its `onSamples`,
  // with the context's time at which it was heard.
  study.openMicrophone = async () => {
    const context = new AudioContext();
    let stream;
    function close() {
      stream?.getTracks().forEach((track) => track.stop());
      if (context.state !== "closed") context.close();
    }
    try {
      const module = URL.createObjectURL(new Blob([TAP], { type: "text/javascript" }));
      await context.audioWorklet.addModule(module).finally(() => URL.revokeObjectURL(module));
      const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
      // Last, because people start to speak as soon as the browser shows that the microphone is open.
      stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true, noiseSuppression: true } });
      context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
      context.resume();
      const microphone = { context, close, track: stream.getTracks()[0], onSamples: null };
      tap.port.onmessage = ({ data }) => microphone.onSamples?.(...data);
      return microphone;
    } catch (error) {
      close();
      throw error;
    }
  };

  // The name of the line that explains it.
  study.microphoneFault = ({ name }) =>
    ({ NotAllowedError: "refused", NotFoundError: "no_microphone", NotReadableError: "no_microphone" })[name];

  study.transcribe = async (blocks, sampleRate, seconds) => {
    const length = blocks.reduce((sum, block) => sum + block.length, 0);
    const buffer = new AudioBuffer({ length: Math.max(length, 128), sampleRate });
    blocks.reduce((start, block) => (buffer.copyToChannel(block, 0, start), start + block.length), 0);
    const context = new OfflineAudioContext(1, Math.floor(buffer.duration * RATE), RATE);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start();
    const samples = (await context.startRendering()).getChannelData(0);
    const body = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 32767);
    const response = await fetch("../study/speech", { method: "POST", body, signal: AbortSignal.timeout(seconds * 1000) });
    // The chat has given way, as to a changed consent, and the page does not know.
    if (response.status === 409) await study.ask({ action: "refresh" });
    if (!response.ok) throw new Error(response.statusText);
    return (await response.json()).text;
  };
})();
