// Once the server stops admitting this browser, Streamlit would leave the page on the screen. A reload clears it.
window.signInWatch ??= setInterval(async () => {
  if (document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  const answer = await fetch(new URL("_stcore/health", location)).catch(() => null);
  if (answer?.status === 401) location.reload();
}, 1000);
