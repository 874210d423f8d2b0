/** Answer cells: their look, their Check button, and the line that a check finds at fault. */

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, DecorationSet, EditorView } from "@codemirror/view";
import { Cell, CodeCell } from "@jupyterlab/cells";
import { CodeMirrorEditor } from "@jupyterlab/codemirror";
import { Notebook, NotebookActions } from "@jupyterlab/notebook";
import { PanelLayout, Widget } from "@lumino/widgets";

import { answerNamed, button, forEachCell, label, outputs, source } from "./cells";
import { Runner } from "./runner";

const STAN = /^(?:[ \t]*(?:(?:#|\/\/).*)?\n)*[ \t]*%%stan\b/;
const FAULT = Decoration.line({
  class: "course-fault",
  attributes: { title: "The check found its fault in this line" },
});

const markLine = StateEffect.define<number | null>();
const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(markLine))?.value;
    if (line && line <= newDoc.lines) {
      return RangeSet.of(FAULT.range(newDoc.line(line).from));
    }
    return docChanged || line === null ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function decorateAnswers(notebook: Notebook, runner: Runner, shortcut: () => string): void {
  forEachCell(notebook, (cell) => {
    if (cell instanceof CodeCell) {
      colourStan(cell, notebook);
    }
    if (label(cell).solution) {
      cell.addClass("course-answer");
      const layout = cell.layout as PanelLayout;
      const input = layout.widgets.findIndex((part) => part.hasClass("jp-Cell-inputWrapper"));
      layout.insertWidget(input + 1, footer(cell, runner, shortcut()));
    }
  });
  NotebookActions.executed.connect((_, run) => {
    if (run.notebook === notebook) {
      markFaults(notebook, run.cell);
    }
  }, notebook);
}

/** Open the next hint, or then the solution, in the card of the exercise at the cursor. */
export function openNextHint(notebook: Notebook): void {
  const below = notebook.widgets.slice(notebook.activeCellIndex);
  const test = below.find((cell) => label(cell).grade);
  const next = test?.node.querySelector<HTMLDetailsElement>(".course-card details:not([open])");
  next?.toggleAttribute("open");
  next?.scrollIntoView({ block: "nearest" });
}

function footer(cell: Cell, runner: Runner, shortcut: string): Widget {
  const widget = new Widget();
  const note = document.createElement("span");
  widget.addClass("course-footer");
  widget.node.append(note);
  if (label(cell).grade) {
    note.textContent = "Your answer, which is marked by hand";
    return widget;
  }
  const check = button("Check", () =>
    runner.isRunning(cell) ? runner.stop() : void runner.run(cell),
  );
  check.classList.add("course-main");
  runner.changed.connect(() => {
    check.textContent = runner.isRunning(cell) ? "Stop" : "Check";
  }, widget);
  note.textContent = shortcut;
  widget.node.prepend(check);
  return widget;
}

function markFaults(notebook: Notebook, test: Cell): void {
  for (const { metadata } of outputs(test)) {
    const found = metadata["bayes-course"] as { exercise: string; line: number | null } | undefined;
    const answer = found && answerNamed(notebook, found.exercise);
    if (found && answer instanceof CodeCell && answer.editor instanceof CodeMirrorEditor) {
      if (!answer.editor.state.field(markedLine, false)) {
        answer.editor.injectExtension(markedLine);
      }
      const line = answer.model.isDirty ? null : found.line; // it is of the text that was run
      answer.editor.editor.dispatch({ effects: markLine.of(line) });
    }
  }
}

/** The notebook gives every code cell the kernel's language whenever it hears from the kernel. */
function colourStan(cell: CodeCell, notebook: Notebook): void {
  const choose = () => {
    if (STAN.test(source(cell))) {
      cell.model.mimeType = "text/x-stan";
    } else if (cell.model.mimeType === "text/x-stan") {
      cell.model.mimeType = notebook.codeMimetype;
    }
  };
  cell.model.mimeTypeChanged.connect(choose, cell);
  cell.model.contentChanged.connect(choose, cell);
  choose();
}
