// A post, and its replies side by side, each above its questions and its rank.
function drawRanks(cards, replies, closed, save) {
  const ranks = replies.map((reply) => reply.rank);
  const options = ranks.map((_, index) => ({ value: index + 1, text: String(index + 1) }));
  const sets = cards.map((card, index) => {
    const question = { name: `rank/${index}`, text: "Rank (1 is the best)", given: ranks[index], in_a_row: true, options };
    return drawQuestion(add(card, "div", "rank"), question, closed, (_, rank) => {
      // A reply that had this rank takes the one that is given up, so that no two are ever tied.
      if (ranks.includes(rank)) ranks[ranks.indexOf(rank)] = ranks[index];
      ranks[index] = rank;
      sets.forEach((set, each) => set.querySelectorAll("input").forEach((radio, at) => (radio.checked = ranks[each] === at + 1)));
      save("ranks", [...ranks]);
    });
  });
}

export default function ({ data, parentElement, setStateValue }) {
  const pane = freshPane(parentElement, `${data.id}/${data.closed}`);
  if (!pane) return;
  pane.classList.add("comparison");
  const save = saver(setStateValue);
  const post = add(pane, "div", "message post");
  add(post, "h3", "", "The post");
  add(post, "p", "", data.post);
  add(pane, "p", "quiet", data.instructions);
  const criteria = add(pane, "div", "quiet criteria");
  for (const [name, text] of data.criteria) add(add(criteria, "p"), "b", "", `${name}. `).after(text);
  const grid = add(pane, "div", "replies");
  const cards = data.replies.map((reply) => {
    const card = Object.assign(add(grid, "section", "reply"), { ariaLabel: reply.title });
    add(card, "h3", "", reply.title);
    addMessage(card, reply);
    const questions = add(card, "div");
    reply.questions.forEach((question) => drawQuestion(questions, question, data.closed, save));
    return card;
  });
  drawRanks(cards, data.replies, data.closed, save);
  drawQuestion(pane, data.comment, data.closed, save);
  pane.scrollIntoView(); // The button that led here is at the foot of the page.
}
