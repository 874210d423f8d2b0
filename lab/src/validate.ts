/** nbgrader's Validate takes a check that only records an answer for a test that has passed. */

import { Dialog } from "@jupyterlab/apputils";

export function correctValidate(): void {
  Dialog.tracker.widgetAdded.connect((_, dialog) => {
    const verdict = dialog.node.querySelector(".validation-success p");
    if (verdict) {
      verdict.textContent =
        "No check failed. That is not a mark: a choice in homework and a withheld answer are " +
        "only recorded here, and are judged with your written answers after you hand in.";
    }
  });
}
