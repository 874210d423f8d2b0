// The marking page. A unit is an answer, or a group of code answers, that takes one decision.
// HTML comes only from the store, which has sanitised it. All else is set as text.

const $ = (id) => document.getElementById(id);
const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);
const shown = (number) => String(Math.round(100 * number) / 100);
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");
const numberIn = (field) => Number(field.value.replace(",", ".").replace("−", "-"));
const AHEAD = 3; // answers fetched before they are asked for

let data, question, unit, member, isEditing = false;

// Scores

const sumOf = (items) => Math.max(0, items.reduce((sum, item) => sum + item.points, 0));

function scoreOf({ entry }, { items, points }) {
  const ticked = items.filter((item) => entry.ticked.includes(item.id));
  const score = entry.typed ?? (ticked.length ? sumOf(ticked) : null);
  return score === null ? null : Math.min(score, points);
}

const isOpen = (u) => u.inDoubt || (u.needed && u.entry.typed === null && !u.entry.ticked.length);
const awaitsMarker = (u) => isOpen(u) && (u.inDoubt || u.automatic === null);
const from = (list, one) => [...list.slice(list.indexOf(one) + 1), ...list.slice(0, list.indexOf(one))];

// Saving: one change at a time and in order. After a failure the page takes no more.

const queue = [];
const refused = new Set(); // reasons, until the marker has dismissed them
let changes = 0;

function save(job) {
  changes += 1;
  if (queue.push(job) === 1) work();
  drawProgress();
}

async function work() {
  while (queue.length) {
    try {
      await queue[0].run();
      queue.shift();
      fail([...refused]);
    } catch (error) {
      if (error.isFinal) {
        refused.add(`${queue.shift().label}: ${error.message}`);
        fail([...refused]);
      } else {
        const lost = [...new Set(queue.map((job) => job.label))];
        fail([error.message, "Trying again. If you close this page, these are lost:", ...lost]);
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
  }
  $("dismiss").hidden = false;
  drawProgress();
  drawWho();
}

function fail(reasons) {
  const lines = reasons.map((textContent) => Object.assign(document.createElement("p"), { textContent }));
  $("reasons").replaceChildren(...lines);
  $("dismiss").hidden = true;
  $("page").inert = lines.length > 0;
  $("failure").hidden = !lines.length;
}

function enter(change) {
  const marked = unit;
  const entry = (unit.entry = { ...unit.entry, ...change });
  unit.inDoubt = false;
  if (queue.length > 1 && queue.at(-1).unit === unit) queue.pop(); // as while a comment is typed
  const comment = entry.comment && `, with the comment “${entry.comment}”`;
  save({
    unit,
    label: `${question.label}, ${titleOf(unit)}${comment}`,
    async run() {
      const { totals = {} } = await store.mark(marked, entry);
      marked.saved = entry;
      for (const alias in totals) if (data.students[alias]) data.students[alias].total = totals[alias];
    },
  });
  drawMarks();
}

function changeItem(item, text, points) {
  const owner = question;
  save({
    label: `${owner.label}, the item “${text || item.text}”`,
    async run() {
      const was = item.text ? [item.text, item.points] : null;
      const reply = await store.item({ question: owner.key, id: item.id, was, text, points });
      Object.assign(item, { text, points }, reply.items.find((one) => one.id === item.id));
      owner.items = reply.items;
      tell(reply.notes);
      if (!text || !isEditing) drawItems();
      drawMarks();
      if (reply.notes.length) setTimeout(refresh); // for the totals
    },
  });
}

// Loading

const cache = new Map();

function workOf({ alias }) {
  const key = alias + data.students[alias].version;
  if (!cache.has(key)) cache.set(key, store.show(alias));
  const found = cache.get(key);
  found.catch(() => cache.delete(key));
  if (cache.size > 50) cache.delete(cache.keys().next().value);
  return found;
}

// Formgrader, a regrade or another marker may have changed anything.
async function refresh() {
  if (queue.length || !$("failure").hidden) return;
  const before = changes;
  let fresh;
  try {
    fresh = await store.load();
  } catch (error) {
    return tell([error.message]);
  }
  if (changes !== before) return;
  const [key, alias] = new URLSearchParams(location.hash.slice(1)).values();
  data = fresh;
  for (const one of data.questions.flatMap((q) => q.units)) one.saved = one.entry;
  const first =
    data.questions.find((q) => q.key === key) ??
    data.questions.find((q) => q.units.some(awaitsMarker)) ??
    data.questions[0];
  $("question").replaceChildren(...data.questions.map((q) => new Option(q.label)));
  $("people")?.replaceChildren(...Object.values(data.students).map((s) => new Option(nameOf(s))));
  if (data.notes?.length) tell(data.notes);
  open(first, alias);
}

// Moving

function open(next, alias) {
  const isAnother = next.key !== question?.key;
  if (isAnother && question) tell([]);
  question = next;
  $("question").selectedIndex = data.questions.indexOf(question);
  for (const part of ["context", "task", "model"]) $(part).innerHTML = question[part];
  $("earlier").hidden = !question.context;
  if (isAnother || !isEditing) drawItems();
  const theirs = (one) => one.members.find((m) => m.alias === alias);
  const found = question.units.find(theirs) ?? question.units.find(isOpen) ?? question.units[0];
  go(found, theirs(found));
}

async function go(next, chosen = next.members[0]) {
  const isAnother = chosen.alias !== member?.alias || next.target.question !== unit.target.question;
  if (isAnother) document.activeElement.blur();
  [unit, member] = [next, chosen];
  const place = new URLSearchParams({ question: question.key, answer: member.alias });
  history.replaceState(null, "", `#${place}`);
  drawMarks();
  drawWho();
  if (isAnother) {
    $("answer").textContent = "Loading…";
    $("rest").textContent = "";
    $("work").scrollTop = document.documentElement.scrollTop = 0;
  }
  try {
    const { pieces, places } = await workOf(member);
    if (chosen !== member) return;
    const own = places[question.key];
    $("answer").innerHTML = own.map((at) => pieces[at]).join("") || "<p>Nothing was found.</p>";
    if ($("whole").open) $("rest").innerHTML = pieces.filter((_, at) => !own.includes(at)).join("");
    $("answer").dataset.alias = member.alias;
  } catch (error) {
    if (chosen === member) $("answer").textContent = error.message;
  }
  const later = from(question.units, unit);
  for (const one of [...later.filter(isOpen).slice(0, AHEAD), ...later.slice(0, 1)]) workOf(one.members[0]);
}

function step(by) {
  go(question.units.at((question.units.indexOf(unit) + by) % question.units.length));
}

// Going on from written answers to code takes a second press, since a slip there marks a group.
function nextUnmarked() {
  const offer = "All written answers are marked. Press n again to give credit for wrong code.";
  const wasOffered = $("notice").textContent === offer;
  tell([]);
  const here = from(question.units, unit).find(isOpen);
  if (here) return go(here);
  if (isOpen(unit)) return tell([`This is the last of ${question.label} to mark.`]);
  const others = from(data.questions, question);
  const written = others.find((q) => q.units.some(awaitsMarker));
  const next = written ?? others.find((q) => q.units.some(isOpen));
  if (!next) return tell(["All done.", $("download") ? "Press Save marks, and send that file." : ""]);
  if (!(written || question.isCode || wasOffered)) return tell([offer]);
  const done = question.label;
  open(next);
  tell([`${done} is done. This is ${next.label}.`]);
}

function markAlone() {
  const target = { question: question.key, ...member, group: "" };
  const alone = { ...unit, target, members: [member], saved: unit.entry };
  unit.members = unit.members.filter((one) => one !== member);
  question.units.splice(question.units.indexOf(unit) + 1, 0, alone);
  changes += 1;
  go(alone);
}

// Drawing

const nameOf = (student) => (student.name ? `${student.name} (${student.id})` : student.id);
const tell = (lines) => ($("notice").textContent = lines.join(" "));

function titleOf(one) {
  const count = one.members.length;
  const place = `${question.units.indexOf(one) + 1} of ${question.units.length}`;
  if (!question.isCode) return `Answer ${place}`;
  const size = !one.target.group ? "marked on its own" : count > 1 ? `${count} answers` : "1 answer";
  return `${one.title}: ${size} (${place})`;
}

function drawWho() {
  const student = data.students[member.alias];
  const count = unit.members.length;
  $("title").textContent = titleOf(unit);
  $("members").hidden = count < 2;
  $("alone").hidden = !store.item;
  $("who").textContent = [
    count > 1 && `Showing ${unit.members.indexOf(member) + 1} of ${count}`,
    $("names")?.checked && `${nameOf(student)} · Total ${student.total} of ${shown(data.outOf)}`,
  ].filter(Boolean).join(" · ");
}

function drawProgress() {
  const left = (q) => q.units.filter(isOpen).length;
  const words = (q) => (q.isCode ? `${left(q)} undecided` : `${left(q)} to mark`);
  data.questions.forEach((q, at) => {
    $("question").options[at].text = `${q.label} (${left(q) ? words(q) : "done"})`;
  });
  $("progress").textContent = data.leftOut ? `Not here: ${data.leftOut}` : "";
  $("saving").textContent = queue.length ? "Saving…" : $("failure").hidden ? store.status() : "Not saved";
}

function drawItems() {
  $("items").replaceChildren(...question.items.map(isEditing ? editor : tickBox));
  if (!question.items.length && !isEditing) $("items").textContent = "No items, so a number key gives that many points.";
  $("add").hidden = !isEditing;
  $("edit")?.setAttribute("aria-pressed", isEditing);
}

function tickBox(item, at) {
  const row = copyOf("item");
  const [box, key, text, points] = row.children;
  [key.textContent, key.hidden] = [at + 1, at > 8];
  text.innerHTML = item.html;
  points.textContent = shown(item.points);
  box.onchange = () => toggle(item);
  return row;
}

function editor(item) {
  const row = copyOf("editor");
  const [text, points, remove] = row.querySelectorAll("textarea, input, button");
  [text.value, points.value] = [item.text, item.points];
  row.onchange = () => {
    const isNumber = points.value.trim() && Number.isFinite(numberIn(points));
    if (isNumber && text.value.trim()) changeItem(item, text.value.trim(), numberIn(points));
    else if (item.text || !isNumber) refuse("An item needs a text, and a number of points.");
  };
  remove.onclick = () => changeItem(item, "", 0);
  return row;
}

function drawMarks() {
  const { entry, automatic, extra, inDoubt } = unit;
  const score = scoreOf(unit, question);
  $("items").querySelectorAll("[type=checkbox]").forEach((box, at) => {
    box.checked = entry.ticked.includes(question.items[at]?.id);
  });
  if (document.activeElement !== $("score")) $("score").value = score === null ? "" : shown(score);
  if ($("comment").value.trim() !== entry.comment.trim()) $("comment").value = entry.comment;
  $("score").placeholder = automatic === null ? "–" : shown(automatic);
  $("points").textContent = shown(question.points);
  $("basis").textContent = [
    entry.typed !== null && entry.ticked.length && "typed, in place of the items' sum",
    automatic !== null && `automatic score ${shown(automatic)}`,
    extra && `and ${shown(extra)} extra credit`,
    inDoubt && "to be confirmed",
  ].filter(Boolean).join(", ");
  drawProgress();
}

function refuse(reason) {
  fail([...refused.add(reason)]);
  $("dismiss").hidden = queue.length > 0;
}

// Keys and buttons

function toggle({ id }) {
  const { ticked } = unit.entry;
  enter({ typed: null, ticked: ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id] });
}

function type(score) {
  if (score === null || (score >= 0 && score <= question.points)) enter({ typed: score });
  else refuse(`The score must be a number from 0 to ${question.points}.`);
}

function pressNumber(number) {
  if (!question.items.length) type(number);
  else if (number <= question.items.length) toggle(question.items[number - 1]);
}

function giveFull() {
  const earning = question.items.filter((item) => item.points > 0);
  if (shown(sumOf(earning)) !== shown(question.points) || !earning.length) type(question.points);
  else enter({ typed: null, ticked: earning.map((item) => item.id) });
}

// The comment goes only once the score has. A code answer with neither rejoins its group.
function clear() {
  enter(scoreOf(unit, question) === null ? { comment: "" } : { typed: null, ticked: [] });
  if (question.isCode && !unit.target.group) save({ label: "", run: () => setTimeout(refresh) });
}

const KEYS = {
  n: nextUnmarked,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  0: () => enter({ typed: 0, ticked: [] }),
  f: giveFull,
  x: clear,
  s: () => $("score").select(),
  c: () => $("comment").focus(),
  m: () => go(unit, from(unit.members, member)[0]),
  w: () => ($("whole").open = !$("whole").open),
  q: () => open(from(data.questions, question)[0] ?? question),
};
const BUTTONS = { next: "n", previous: "ArrowLeft", following: "ArrowRight", zero: 0, full: "f", clear: "x", member: "m" };
for (const id in BUTTONS) $(id).onclick = () => KEYS[BUTTONS[id]]();

document.onkeydown = (event) => {
  const { key, target } = event;
  if (!data || !$("failure").hidden || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) target.blur();
    return;
  }
  const action = /^[1-9]$/.test(key) ? () => pressNumber(Number(key)) : KEYS[key] ?? KEYS[key.toLowerCase()];
  if (action && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) action();
  }
};

$("score").onchange = ({ target }) => type(target.value.trim() ? numberIn(target) : null);
$("score").onblur = () => drawMarks();
$("comment").oninput = ({ target }) => enter({ comment: target.value });
$("question").onchange = ({ target }) => open(data.questions[target.selectedIndex]);
$("whole").ontoggle = () => go(unit, member);
$("alone").onclick = markAlone;
$("add").onclick = () => {
  const row = $("items").appendChild(editor({ id: newId(), text: "", points: Math.min(1, question.points) }));
  row.firstElementChild.focus();
};
$("dismiss").onclick = () => {
  refused.clear();
  fail([]);
  drawItems();
  refresh();
};
if (store.item) {
  $("edit").onclick = () => {
    isEditing = !isEditing;
    drawItems();
    drawMarks();
  };
  $("names").onchange = ({ target }) => {
    $("find").hidden = !target.checked;
    drawWho();
  };
  $("find").onchange = ({ target }) => {
    const found = Object.entries(data.students).find(([, s]) => [nameOf(s), s.id, s.name].includes(target.value));
    if (found && target.value) open(question, found[0]);
    target.value = "";
  };
}
addEventListener("focus", refresh);
addEventListener("beforeunload", (event) => {
  document.activeElement.blur(); // which enters a score that is being typed
  if (queue.length) event.preventDefault();
});
refresh();
