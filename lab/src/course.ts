/** What the server says of the course, and the things that a student can do with it. */

import { JupyterFrontEnd } from "@jupyterlab/application";
import { Dialog, showDialog, showErrorMessage } from "@jupyterlab/apputils";
import { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import { Signal } from "@lumino/signaling";

import { forServer, reveal } from "./cells";
import { Entry, post, View } from "./server";

export class Course {
  readonly changed = new Signal<this, void>(this);
  view?: View;
  trouble = "";
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly notebooks: INotebookTracker,
  ) {}

  get currentPath(): string | undefined {
    return this.notebooks.currentWidget?.context.path;
  }

  /** A refresh also looks for new versions, releases and feedback. */
  async load(action: "view" | "refresh"): Promise<void> {
    try {
      await this.ask(action);
    } catch (error) {
      this.trouble = `The course could not be read. ${(error as Error).message}`;
      this.changed.emit();
    }
  }

  async open(path: string, cell?: number): Promise<void> {
    const panel: unknown = await this.app.commands.execute("docmanager:open", { path });
    if (panel instanceof NotebookPanel && cell !== undefined) {
      await panel.context.ready;
      await panel.revealed;
      await reveal(panel.content, cell);
    }
  }

  /** A notebook that is not begun opens at its top, since it is there to be read. */
  async resume(): Promise<void> {
    await this.load("view");
    const next = this.view?.next;
    const entry = this.view?.notebooks.find(({ path }) => path === next?.path);
    if (next && entry) {
      const isUnderWay = entry.isStarted || next.path === this.currentPath;
      await this.open(next.path, isUnderWay ? next.cell : undefined);
    }
  }

  async update(entry: Entry): Promise<void> {
    const body =
      "Your answers and your own cells are carried over, and outputs are cleared. " +
      "Your present copy is kept in the folder earlier-versions.";
    if (await this.confirm(entry, "Update", body)) {
      await this.act("update", entry.place, async () => {
        await Promise.all(this.openIn(entry).map((panel) => this.reload(panel)));
      });
    }
  }

  async handIn(entry: Entry): Promise<void> {
    const parts = this.view?.notebooks.filter(({ place }) => place === entry.place) ?? [];
    const left = parts.flatMap((part) => part.left);
    const body = left.length ? `Not done yet: ${left.join(", ")}.` : "Every exercise is done.";
    if (await this.confirm(entry, "Hand in", `${body} You can hand in again later.`)) {
      await this.act("hand-in", entry.place);
    }
  }

  async act(action: string, target: string, then?: () => Promise<void>): Promise<void> {
    try {
      await this.ask(action, target);
      await then?.();
    } catch (error) {
      await showErrorMessage("That did not work", error as Error);
    }
  }

  /** On a yes, the assignment's open notebooks are saved first. */
  private async confirm(entry: Entry, label: string, body: string): Promise<boolean> {
    const buttons = [Dialog.cancelButton(), Dialog.okButton({ label })];
    const { button } = await showDialog({ title: `${label}: ${entry.title}`, body, buttons });
    if (button.accept) {
      await Promise.all(this.openIn(entry).map(({ context }) => context.save()));
    }
    return button.accept;
  }

  /** One that the new version has dropped or renamed is closed. */
  private async reload(panel: NotebookPanel): Promise<void> {
    const { contents } = this.app.serviceManager;
    const file = await contents.get(panel.context.path, { content: false }).catch(() => null);
    if (file) {
      await panel.context.revert();
    } else {
      panel.dispose();
    }
  }

  private openIn({ path }: Entry): NotebookPanel[] {
    const folder = (file: string) => file.slice(0, file.lastIndexOf("/"));
    return this.notebooks.filter(({ context }) => folder(context.path) === folder(path));
  }

  /** One at a time, so that an old answer never lands on a new one. */
  private ask(action: string, target?: string): Promise<void> {
    const asked = this.queue.then(async () => {
      const panels = this.notebooks.filter(() => true);
      const open = Object.fromEntries(
        panels.map((one) => [one.context.path, forServer(one.content)]),
      );
      this.view = await post<View>(action, { open, target });
      this.trouble = this.view.problem;
      this.changed.emit();
    });
    this.queue = asked.catch(() => undefined);
    return asked;
  }
}
