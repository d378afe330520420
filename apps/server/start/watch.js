// Until the simulated study is made, or has failed. Where a page has nothing else to show, it then loads again.
(async function look() {
  const [shown, address] = [document.querySelector("#progress"), location.pathname.match(/.*\/start\/\w+\//)[0]];
  if (shown.dataset.progress !== "preparing") return;
  shown.dataset.progress = await fetch(`${address}progress`).then((answer) => answer.json()).catch(() => "preparing");
  if (shown.dataset.progress === "preparing") setTimeout(look, 1000);
  else if (shown.closest(".not-ready")) location.reload();
})();
