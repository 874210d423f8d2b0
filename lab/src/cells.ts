/** Reading a notebook's cells, and getting to one. */

import { Cell, CodeCell } from "@jupyterlab/cells";
import { Notebook } from "@jupyterlab/notebook";

interface Label {
  grade_id?: string;
  solution?: boolean;
  grade?: boolean;
  checksum?: string;
}

export function label(cell: Cell): Label {
  return (cell.model.getMetadata("nbgrader") ?? {}) as Label;
}

export function source(cell: Cell): string {
  return cell.model.sharedModel.getSource();
}

export function outputs(cell: Cell) {
  const list = cell instanceof CodeCell ? cell.model.outputs : undefined;
  return list ? Array.from({ length: list.length }, (_, index) => list.get(index)) : [];
}

/** As the server reads them: in a notebook file's form, less the outputs. */
export function forServer(notebook: Notebook): object[] {
  return notebook.widgets.map((cell) => ({
    cell_type: cell.model.type,
    source: source(cell),
    metadata: { nbgrader: label(cell) },
  }));
}

export function answerNamed(notebook: Notebook, name: string): Cell | undefined {
  const answers = notebook.widgets.filter((cell) => label(cell).solution);
  return (
    answers.find((cell) => label(cell).grade_id === `${name}_answer`) ??
    answers.find((cell) => source(cell).split(/\W+/).includes(name))
  );
}

/** Calls back for each cell there is or will be, once it has its editor. */
export function forEachCell(notebook: Notebook, callback: (cell: Cell) => void): void {
  const seen = new WeakSet<Cell>();
  const sweep = () => {
    for (const cell of notebook.widgets.filter((cell) => !seen.has(cell))) {
      seen.add(cell);
      void cell.ready.then(() => cell.isDisposed || callback(cell));
    }
  };
  notebook.model?.cells.changed.connect(sweep);
  sweep();
}

/** Scroll to a cell, with the question above it in view, and put the cursor in it. */
export async function reveal(notebook: Notebook, position: number): Promise<void> {
  notebook.activeCellIndex = position;
  notebook.deselectAll();
  await notebook.scrollToItem(position, "center");
  await notebook.activeCell?.ready;
  notebook.mode = "edit";
  notebook.activeCell?.editor?.focus();
}

export function button(text: string, action: () => void): HTMLButtonElement {
  const element = document.createElement("button");
  element.className = "course-button";
  element.textContent = text;
  element.onclick = action;
  return element;
}
