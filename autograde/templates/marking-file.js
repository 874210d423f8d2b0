// The store of an assistant's file: the browser keeps each mark, until all are saved as one file.

const keyOf = (...parts) => JSON.stringify(["bayes-course", share.header.class, ...parts]);
const unitKey = (unit) => keyOf(unit.target, unit.imported);
const read = (key) => JSON.parse(localStorage.getItem(key));
const write = (key, value) => localStorage.setItem(key, JSON.stringify(value));
const kept = () => share.questions.flatMap((q) => q.units.flatMap((u) => read(unitKey(u)) ?? []));

const store = {
  async load() {
    const questions = structuredClone(share.questions);
    for (const unit of questions.flatMap((question) => question.units)) {
      unit.was = unit.entry;
      unit.entry = read(unitKey(unit))?.entry ?? unit.was;
      unit.inDoubt &&= !read(unitKey(unit));
    }
    return { questions, students: share.students };
  },

  async show(alias) {
    const { pieces, places } = share.work[alias];
    return { pieces: pieces.map((number) => share.pieces[number]), places };
  },

  async mark(unit, entry) {
    try {
      const last = read(keyOf("last")) ?? { browser: newId(), number: 0 };
      last.number += 1;
      write(keyOf("last"), last);
      write(unitKey(unit), { target: unit.target, was: unit.was, entry, ...last });
    } catch (error) {
      throw new Error(`This browser does not let the page keep your marks (${error.name}).`);
    }
    return {};
  },

  status() {
    const sent = read(keyOf("sent", share.file)) ?? 0;
    const count = kept().filter((mark) => mark.number > sent).length;
    return `✓ Kept in this browser${count ? `; ${count} not yet in a saved file` : ""}`;
  },
};

document.getElementById("download").onclick = (event) => {
  const text = JSON.stringify({ ...share.header, marks: kept() });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  const download = `${share.file}-marks.json`;
  Object.assign(document.createElement("a"), { href, download, target: "_self" }).click();
  write(keyOf("sent", share.file), read(keyOf("last"))?.number ?? 0);
  event.target.blur();
  drawProgress();
};
