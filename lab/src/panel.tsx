/** The course panel. */

import { LabIcon, ReactWidget } from "@jupyterlab/ui-components";
import * as React from "react";

import { Course } from "./course";
import { Entry, Question } from "./server";

const ICON = new LabIcon({
  name: "bayes-course:panel",
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="16">
    <path class="jp-icon3" fill="#616161" d="M1 21v-2c6 0 5-16 10-16s5 16 12 16v2z"/></svg>`,
});

// The sign and the words carry the meaning; the colour only repeats it.
const STATES: Record<Question["state"], [string, string]> = {
  passed: ["✓", "correct"],
  failed: ["✗", "not yet"],
  recorded: ["●", "recorded"],
  written: ["●", "written"],
  unchecked: ["◐", "not checked"],
  blank: ["○", "to do"],
};

export class CoursePanel extends ReactWidget {
  constructor(private readonly course: Course) {
    super();
    this.id = "bayes-course-panel";
    this.title.icon = ICON;
    this.title.caption = "Course";
    this.node.role = "region";
    this.node.ariaLabel = "Course";
    this.addClass("course-panel");
    course.changed.connect(() => this.update());
  }

  protected render(): React.JSX.Element {
    const { course } = this;
    const { view, trouble, currentPath = "" } = course;
    const notebooks = view?.notebooks ?? [];
    const next = notebooks.find(({ path }) => path === view?.next?.path);
    const isListed = notebooks.some(({ path }) => path === currentPath);
    const sum = (key: "done" | "total") => notebooks.reduce((sum, one) => sum + one[key], 0);
    return (
      <>
        <header>
          <h2>
            Course <small>{notebooks.length > 0 && `${sum("done")} of ${sum("total")} done`}</small>
          </h2>
          {next && (
            <button className="course-button course-main" onClick={() => void course.resume()}>
              Continue <small>{next.title}</small>
            </button>
          )}
          {trouble && <p role="alert">{trouble}</p>}
          {view?.hasCourse === false && (
            <p>This is not a course folder. The command bayes-course lab makes one.</p>
          )}
          {view?.hasCourse && !notebooks.length && <p>Nothing has been released to you yet.</p>}
          {view?.otherClasses.map((name) => (
            <button
              key={name}
              className="course-button"
              onClick={() => void course.act("join", name)}
            >
              Join {name}
            </button>
          ))}
        </header>
        <ol>
          {!isListed && !!view?.questions[currentPath]?.length && (
            <li className="course-current">
              <h3>{currentPath}</h3>
              <Questions course={course} path={currentPath} />
            </li>
          )}
          {notebooks.map((entry, index) => (
            <React.Fragment key={entry.path}>
              {entry.group !== (notebooks[index - 1]?.group ?? "") && (
                <li>
                  <h3>{entry.group}</h3>
                </li>
              )}
              <Lesson course={course} entry={entry} />
            </React.Fragment>
          ))}
        </ol>
      </>
    );
  }
}

function Lesson({ course, entry }: { course: Course; entry: Entry }): React.JSX.Element {
  const { path, title, done, total, due, handIn } = entry;
  const isCurrent = path === course.currentPath;
  const item = React.useRef<HTMLLIElement>(null);
  const hasQuestions = isCurrent && !!course.view?.questions[path]?.length;
  React.useEffect(() => {
    if (hasQuestions) {
      item.current?.scrollIntoView({ block: "nearest" });
    }
  }, [hasQuestions]);
  return (
    <li ref={item} className={isCurrent ? "course-lesson course-current" : "course-lesson"}>
      <button
        className="course-row"
        aria-current={isCurrent}
        onClick={() => void course.open(path)}
      >
        <span>{title}</span>
        <small>{total > 0 && `${done === total ? "✓ " : ""}${done} of ${total}`}</small>
        <progress aria-hidden value={done} max={total || 1} />
      </button>
      {due && <p>Due for the class {when(due)}</p>}
      {handIn && (
        <p>
          Handed in {when(handIn.time)}
          {handIn.isCurrent || <b>, and changed since</b>}
        </p>
      )}
      <div className="course-actions">
        {entry.hasUpdate && (
          <button className="course-button" onClick={() => void course.update(entry)}>
            Get the new version
          </button>
        )}
        {entry.group && (isCurrent || due) && (
          <button className="course-button" onClick={() => void course.handIn(entry)}>
            Hand in
          </button>
        )}
        {handIn?.feedback.map((page) => (
          <button key={page} className="course-button" onClick={() => void course.open(page)}>
            Feedback{handIn.feedback.length > 1 && `: ${page.replace(/.*\/|\.html$/g, "")}`}
          </button>
        ))}
      </div>
      {isCurrent && <Questions course={course} path={path} />}
    </li>
  );
}

function Questions({ course, path }: { course: Course; path: string }): React.JSX.Element {
  return (
    <ol className="course-questions">
      {course.view?.questions[path]?.map(({ name, cell, state }) => (
        <li key={name} data-state={state}>
          <button className="course-row" title={name} onClick={() => void course.open(path, cell)}>
            <i aria-hidden>{STATES[state][0]}</i>
            <span>{name}</span>
            <small>{STATES[state][1]}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}

function when(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
}
