/** Running a cell together with what it needs from above. The server works out what that is. */

import { showErrorMessage } from "@jupyterlab/apputils";
import { Cell, CodeCell } from "@jupyterlab/cells";
import { KernelError, Notebook, NotebookActions, NotebookPanel } from "@jupyterlab/notebook";
import { Signal } from "@lumino/signaling";

import { Banner } from "./banner";
import { forServer, label, outputs, reveal } from "./cells";
import { Plan, post } from "./server";

interface Job {
  cell: Cell;
  isStopped: boolean;
}

interface Run {
  notebook: Notebook;
  cell: Cell;
  error?: KernelError | null;
}

export class Runner {
  readonly changed = new Signal<this, void>(this);
  private readonly banner = new Banner();
  private readonly jobs = new Set<Job>();
  private queue = Promise.resolve();

  constructor(private readonly panel: NotebookPanel) {
    panel.contentHeader.addWidget(this.banner);
    NotebookActions.executionScheduled.connect((_, run) => this.onScheduled(run), panel);
    NotebookActions.executed.connect((_, run) => this.onExecuted(run), panel);
    panel.sessionContext.connectionStatusChanged.connect((_, status) => {
      if (status === "connected") {
        this.offerToPickUp().catch(console.warn);
      }
    });
  }

  isRunning(cell: Cell): boolean {
    return [...this.jobs].some((job) => job.cell === cell);
  }

  /** What it needs, then the cell, and then its tests if it is an answer. */
  run(cell: Cell): Promise<void> {
    const { activeCell } = this.panel.content;
    return this.enqueue(cell, async (job) => {
      const { before, targets } = await this.plan(cell, false);
      const hintsOpen = targets.flatMap((one) => hints(one).filter((hint) => hint.open)).length;
      await this.catchUp(before, job);
      if (!job.isStopped) {
        await this.execute(targets);
      }
      for (const hint of targets.flatMap(hints).slice(0, hintsOpen)) {
        hint.open = true;
      }
      if (this.panel.content.activeCell === activeCell) {
        targets.at(-1)?.node.scrollIntoView({ block: "nearest" });
      }
    });
  }

  /** In a notebook that has just been opened, "here" is the cell that was run last. */
  runToHere(): Promise<void> {
    const { content } = this.panel;
    if (content.activeCellIndex === 0) {
      const counts = content.widgets.map(executionCount);
      void reveal(content, counts.indexOf(Math.max(...counts)));
    }
    const cell = content.activeCell;
    return cell
      ? this.enqueue(cell, async (job) => this.catchUp((await this.plan(cell, true)).before, job))
      : this.queue;
  }

  stop(): void {
    for (const job of this.jobs) {
      job.isStopped = true;
    }
    void this.panel.sessionContext.session?.kernel?.interrupt();
  }

  private onScheduled({ notebook, cell }: Run): void {
    if (notebook !== this.panel.content) {
      return;
    }
    if (!this.jobs.size) {
      this.banner.hide();
    }
    // With Jupyter's tag, Run All goes on past an answer that is half written.
    const tags = (cell.model.getMetadata("tags") ?? []) as string[];
    if (label(cell).solution && label(cell).checksum && !tags.includes("raises-exception")) {
      cell.model.setMetadata("tags", [...tags, "raises-exception"]);
    }
  }

  private onExecuted({ notebook, cell, error }: Run): void {
    if (notebook === this.panel.content && error?.errorName && !this.jobs.size) {
      this.explainError(cell).catch(console.warn);
    }
  }

  /** For a cell that was run in one of JupyterLab's own ways. */
  private async explainError(cell: Cell): Promise<void> {
    const { before } = await this.plan(cell, false, []);
    const { top, bottom } = cell.node.getBoundingClientRect();
    const view = this.panel.content.node.getBoundingClientRect();
    if (before.length) {
      const words = `That cell needs ${count(before)} above it that this kernel has not run.`;
      this.banner.say(words, "Run what it needs", () => void this.run(cell));
    } else if (bottom <= view.top || top >= view.bottom) {
      this.pointTo(cell, `${describe(cell)} stops with an error.`);
    }
  }

  private enqueue(cell: Cell, work: (job: Job) => Promise<void>): Promise<void> {
    const job = { cell, isStopped: false };
    this.jobs.add(job);
    this.changed.emit();
    this.queue = this.queue.then(async () => {
      try {
        this.banner.hide();
        await work(job);
      } catch (error) {
        this.banner.hide();
        void showErrorMessage("The cell could not be run", error as Error);
      }
      this.jobs.delete(job);
      this.changed.emit();
    });
    return this.queue;
  }

  private async catchUp(cells: Cell[], job: Job): Promise<void> {
    const unfinished: Cell[] = [];
    for (const [done, cell] of cells.entries()) {
      const words = `Running earlier cells: ${done + 1} of ${cells.length}`;
      this.banner.say(words, "Stop", () => this.stop(), done / cells.length);
      if (!job.isStopped && !(await this.execute([cell]))) {
        job.isStopped ||= !hasError(cell); // the kernel has gone
        unfinished.push(cell);
      }
    }
    this.banner.hide();
    const [first] = unfinished;
    if (first && job.isStopped) {
      this.pointTo(first, "Stopped before the earlier cells had all run.");
    } else if (first) {
      const more = unfinished.length > 1 ? `, as were ${count(unfinished.slice(1))} more` : "";
      this.pointTo(first, `${describe(first)} stops with an error, and was stepped over${more}.`);
    }
  }

  private async execute(cells: Cell[]): Promise<boolean> {
    const { content, sessionContext } = this.panel;
    const { mode } = content;
    const focused = document.activeElement as HTMLElement | null;
    const done = NotebookActions.runCells(content, cells, sessionContext);
    content.mode = mode; // running leaves the editor, and the student is not done with it
    requestAnimationFrame(() => focused?.focus({ preventScroll: true }));
    return done;
  }

  private async plan(cell: Cell, everything: boolean, failed?: number[]) {
    const history = await this.history();
    const cells = [...this.panel.content.widgets];
    const plan = await post<Plan>("plan", {
      path: this.panel.context.path,
      cells: forServer(this.panel.content),
      position: cells.indexOf(cell),
      failed: failed ?? cells.flatMap((one, position) => (hasError(one) ? [position] : [])),
      history,
      everything,
    });
    const at = (positions: number[]) => positions.flatMap((position) => cells[position] ?? []);
    return { before: at(plan.before), targets: at(plan.targets) };
  }

  /** The kernel is asked, since it may have outlived this page. */
  private async history(): Promise<string[]> {
    await this.panel.sessionContext.ready;
    const reply = await this.panel.sessionContext.session?.kernel?.requestHistory({
      hist_access_type: "range",
      session: 0,
      start: 1,
      stop: 0,
      raw: true,
      output: false,
    });
    return reply?.content.status === "ok"
      ? reply.content.history.map(([, , code]) => String(code))
      : [];
  }

  private async offerToPickUp(): Promise<void> {
    const isNew = !(await this.history()).length;
    const cells = this.panel.content.widgets;
    const wasRun = cells.some(executionCount);
    if (isNew && wasRun && !this.jobs.size && cells.some((cell) => label(cell).solution)) {
      const words = "The kernel is new, so it has none of this notebook's variables yet.";
      this.banner.say(words, "Run to here", () => void this.runToHere());
    }
  }

  private pointTo(cell: Cell, words: string): void {
    const { content } = this.panel;
    this.banner.say(words, "Show it", () => {
      this.banner.hide();
      void reveal(content, content.widgets.indexOf(cell));
    });
  }
}

function executionCount(cell: Cell): number {
  return (cell instanceof CodeCell && cell.model.executionCount) || 0;
}

function hints(cell: Cell): HTMLDetailsElement[] {
  return [...cell.node.querySelectorAll<HTMLDetailsElement>(".course-hint")];
}

function hasError(cell: Cell): boolean {
  const isMisused = (text: unknown) => String(text).startsWith("UsageError"); // as by %check
  return outputs(cell).some((one) => one.type === "error" || isMisused(one.toJSON().text));
}

function count(cells: Cell[]): string {
  return cells.length === 1 ? "1 cell" : `${cells.length} cells`;
}

function describe(cell: Cell): string {
  const { solution, grade_id = "" } = label(cell);
  return solution ? `Your answer to ${grade_id.replace(/_answer$/, "")}` : "A cell";
}
