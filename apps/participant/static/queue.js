// Gradio's client reads all events from one stream, which the server closes when none is pending. An event that joins
// just as it closes is never heard of again, and the page hangs. So the client learns that an event has joined only
// once the open stream has shown that it carries it, or has closed, in which case the client opens a new one.
(() => {
  const send = window.fetch;
  const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
  let stream = { over: true };

  // Gradio reports every failure alike, so the server's two refusals are picked out here.
  const tell = (why, shown) => document.querySelector(`[data-refusal=${why}]`)?.toggleAttribute("hidden", !shown);
  document.addEventListener("input", () => tell("too_long", false));

  async function copy(answer, into) {
    try {
      const text = (await answer).clone().body.pipeThrough(new TextDecoderStream());
      const write = (more) => {
        into.text += more;
        if (more.includes('"title":"not_saved"')) tell("not_saved", true);
      };
      await text.pipeTo(new WritableStream({ write }));
    } catch {
      // Gradio reports a broken stream itself.
    }
    await pause();
    into.over = true;
  }

  window.fetch = async (request, options) => {
    const [url, answer] = [String(request.url ?? request), send(request, options)];
    if (url.includes("/queue/data")) copy(answer, (stream = { text: "" }));
    const response = await answer;
    if (response.status === 401) location.reload(); // the link was revoked, and the page will say so
    if (url.includes("/queue/")) {
      if (response.status === 413) tell("too_long", true);
      if (url.includes("/join") || !response.ok) tell("not_saved", response.status === 503);
    }
    if (url.includes("/queue/join") && response.ok) {
      const { event_id } = await response.clone().json();
      while (!stream.over && !stream.text.includes(event_id)) await pause();
    }
    return response;
  };
})();
