// A post, and its replies side by side, each above its questions and its rank.
function drawRanks(cards, replies, closed) {
  const options = replies.map((_, index) => ({ value: index + 1, text: String(index + 1) }));
  const ranks = cards.map((card, index) => {
    const question = { name: replies[index].rank, text: "Rank (1 is the best)", in_a_row: true, options };
    // A reply that had this rank takes the one that is given up, so that no two are ever tied.
    const swap = (rank, givenUp) => ranks.find((each, at) => at !== index && each.given() === rank)?.choose(givenUp);
    return drawQuestion(add(card, "div", "rank"), question, closed, swap);
  });
}

function drawComparison(pane, data) {
  pane.classList.add("comparison");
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
    reply.questions.forEach((question) => drawQuestion(questions, question, data.closed));
    return card;
  });
  drawRanks(cards, data.replies, data.closed);
  drawQuestion(pane, data.comment, data.closed);
  pane.scrollIntoView(); // The button that led here is at the foot of the page.
}

export default function (component) {
  const pane = freshPane(component.parentElement, component.data);
  if (pane) drawComparison(pane, component.data);
  showStatus(component);
}
