/** The lessons' widgets: honest about their kernel, open to the keyboard, and able to answer. */

import { Cell, CodeCell } from "@jupyterlab/cells";
import { NotebookPanel } from "@jupyterlab/notebook";
import { KernelMessage } from "@jupyterlab/services";
import { Signal } from "@lumino/signaling";
import { PanelLayout, Widget } from "@lumino/widgets";

import { answerNamed, button, forEachCell, outputs, source } from "./cells";
import { Runner } from "./runner";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const CONTROLS = ".course-explorer *, .course-card summary, .course-button";
const PATIENCE = 400; // milliseconds for which the kernel may be busy with a redraw

export function watchSliders(panel: NotebookPanel, runner: Runner): void {
  const { content, sessionContext } = panel;
  const live = new Set<string>(); // the widgets that this kernel has
  const liveChanged = new Signal<NotebookPanel, void>(panel);
  let timer = 0;

  const forget = () => {
    live.clear();
    liveChanged.emit();
  };
  const ask = async () => {
    const reply = await sessionContext.session?.kernel?.requestCommInfo({});
    if (reply?.content.status === "ok") {
      Object.keys(reply.content.comms).forEach((id) => live.add(id));
      liveChanged.emit();
    }
  };
  sessionContext.kernelChanged.connect(forget);
  sessionContext.connectionStatusChanged.connect((_, status) => {
    forget();
    if (status === "connected") {
      ask().catch(console.warn);
    }
  });
  sessionContext.statusChanged.connect((_, status) => {
    clearTimeout(timer);
    if (status === "busy") {
      timer = window.setTimeout(() => content.addClass("course-busy"), PATIENCE);
    } else {
      content.removeClass("course-busy");
    }
    if (["restarting", "autorestarting", "dead"].includes(status)) {
      forget();
    }
  });
  sessionContext.iopubMessage.connect((_, message) => {
    if (KernelMessage.isCommOpenMsg(message)) {
      live.add(message.content.comm_id);
    } else if (KernelMessage.isCommMsgMsg(message)) {
      const { answer, line } = (message.content.data.content ?? {}) as Record<string, string>;
      const isOurs = message.parent_header.session === sessionContext.session?.kernel?.clientId;
      const cell = answer && isOurs ? answerNamed(content, answer) : undefined;
      if (cell && answer && line) {
        fillIn(cell, answer, line);
        void runner.run(cell);
      }
    }
  });

  forEachCell(content, (cell) => {
    if (cell instanceof CodeCell) {
      let still: Widget | undefined;
      const show = () => {
        const pictures = outputs(cell).map(({ data }) => {
          const view = data[WIDGET] as { model_id: string } | undefined;
          return view && !live.has(view.model_id) && (data["image/png"] as string | undefined);
        });
        cell.outputArea.widgets.forEach((output, index) => output.setHidden(!!pictures[index]));
        still?.dispose();
        const png = pictures.find(Boolean);
        if (png) {
          still = stillPicture(png, () => void runner.run(cell));
          (cell.layout as PanelLayout).addWidget(still);
        }
      };
      cell.model.outputs.changed.connect(show, cell);
      liveChanged.connect(show, cell);
      show();
    }
  });
  new MutationObserver(() => nameSliders(content.node)).observe(content.node, {
    childList: true,
    subtree: true,
    attributeFilter: ["aria-valuenow"],
  });
  content.node.addEventListener("keydown", keepKeysInControls);
}

/** What stands in for a widget that the kernel does not have. */
function stillPicture(png: string, start: () => void): Widget {
  const widget = new Widget();
  const picture = new Image();
  const starter = button("Start the sliders", start);
  picture.src = `data:image/png;base64,${png}`;
  picture.alt = "A still picture of the sliders' plot";
  starter.classList.add("course-main");
  widget.addClass("course-still");
  widget.node.append(starter, picture);
  return widget;
}

/** In place of a plain assignment, or else after whatever the student has written. */
function fillIn(cell: Cell, name: string, line: string): void {
  const text = source(cell);
  const assignment = new RegExp(
    `^${name} *= *(\\{[^{}]*\\}|[^\\n([{]*)[ \\t]*$(?![^]*^${name}\\b)`,
    "m",
  );
  const filled = assignment.test(text) ? text.replace(assignment, () => line) : `${text}\n${line}`;
  cell.model.sharedModel.setSource(filled.trimStart());
}

function nameSliders(notebook: HTMLElement): void {
  for (const handle of notebook.querySelectorAll(".noUi-handle:not([aria-label])")) {
    const label = handle.closest(".widget-slider")?.querySelector(".widget-label");
    handle.ariaLabel = label?.textContent ?? null;
  }
  for (const handle of notebook.querySelectorAll(".course-log .noUi-handle")) {
    handle.ariaValueText = `about ${Number((10 ** Number(handle.ariaValueNow)).toPrecision(2))}`;
  }
}

/** The notebook takes arrows, letters and Enter for its own shortcuts. */
function keepKeysInControls(event: KeyboardEvent): void {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
  if (isPlain && event.key !== "Escape" && (event.target as Element).matches(CONTROLS)) {
    event.stopPropagation();
  }
}
