/** A line above a notebook, with one thing to do about it. */

import { Widget } from "@lumino/widgets";

import { button } from "./cells";

export class Banner extends Widget {
  private readonly words = document.createElement("span");
  private readonly bar = document.createElement("progress");
  private readonly action = button("", () => undefined);

  constructor() {
    super();
    const close = button("×", () => this.hide());
    close.ariaLabel = "Dismiss";
    this.words.role = "status";
    this.bar.ariaLabel = "Cells run";
    this.addClass("course-banner");
    this.node.append(this.words, this.bar, this.action, close);
    this.hide();
  }

  say(words: string, action: string, onClick: () => void, share?: number): void {
    this.words.textContent = this.words.title = words;
    this.action.textContent = action;
    this.action.onclick = onClick;
    this.bar.hidden = share === undefined;
    this.bar.value = share ?? 0;
    this.show();
  }
}
