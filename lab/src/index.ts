import { ILayoutRestorer, JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { INotebookTracker, NotebookActions, NotebookPanel } from "@jupyterlab/notebook";
import { CommandRegistry } from "@lumino/commands";
import { Debouncer, Poll } from "@lumino/polling";

import { decorateAnswers, openNextHint } from "./answers";
import { Course } from "./course";
import { CoursePanel } from "./panel";
import { Runner } from "./runner";
import { watchSliders } from "./sliders";
import { correctValidate } from "./validate";

const CHECK = "bayes-course:check";

function activate(
  app: JupyterFrontEnd,
  notebooks: INotebookTracker,
  palette: ICommandPalette | null,
  restorer: ILayoutRestorer | null,
): void {
  const course = new Course(app, notebooks);
  const panel = new CoursePanel(course);
  const runners = new WeakMap<NotebookPanel, Runner>();
  const soon = new Debouncer(() => course.load("view"), 250);
  const first = course.load("view");

  const shortcut = () => {
    const binding = app.commands.keyBindings.find(({ command }) => command === CHECK);
    return binding ? CommandRegistry.formatKeystroke(binding.keys) : "";
  };
  notebooks.widgetAdded.connect((_, notebook) => {
    const runner = new Runner(notebook);
    runners.set(notebook, runner);
    decorateAnswers(notebook.content, runner, shortcut);
    watchSliders(notebook, runner);
    notebook.content.modelContentChanged.connect(() => void soon.invoke());
    void notebook.context.ready.then(() => course.load("view"));
  });
  notebooks.currentChanged.connect(() => {
    panel.update();
    void soon.invoke();
  });
  NotebookActions.executed.connect(() => void soon.invoke());
  correctValidate();

  const add = (command: string, label: string, caption: string, execute: () => unknown) => {
    app.commands.addCommand(command, { label, caption, execute });
    palette?.addItem({ command, category: "Course" });
  };
  const here = (action: (runner: Runner, notebook: NotebookPanel) => unknown) => () => {
    const notebook = notebooks.currentWidget;
    const runner = notebook && runners.get(notebook);
    return notebook && runner && action(runner, notebook);
  };
  add(
    CHECK,
    "Check",
    "Run this answer, what it needs from above, and its check",
    here((runner, { content }) => content.activeCell && runner.run(content.activeCell)),
  );
  add(
    "bayes-course:run-to-here",
    "Run to here",
    "Run the cells above this one that the kernel has not run, stepping over unfinished answers",
    here((runner) => runner.runToHere()),
  );
  add(
    "bayes-course:hint",
    "Next hint",
    "Open the next hint in this exercise's card",
    here((_, { content }) => openNextHint(content)),
  );
  add("bayes-course:continue", "Continue", "Go to the next exercise", () => course.resume());

  app.shell.add(panel, "left", { rank: 50 });
  restorer?.add(panel, panel.id);
  void Promise.all([app.restored, first]).then(() => {
    if (course.view?.hasCourse) {
      app.shell.activateById(panel.id);
      new Poll({ factory: () => course.load("refresh"), frequency: { interval: 30_000 } });
    }
  });
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: "bayes-course:plugin",
  description: "Carries a student through the course.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette, ILayoutRestorer],
  activate,
};

export default plugin;
