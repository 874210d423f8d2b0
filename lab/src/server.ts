/** The server's side is autograde/student/handlers.py. */

import { URLExt } from "@jupyterlab/coreutils";
import { ServerConnection } from "@jupyterlab/services";

export interface Question {
  name: string;
  cell: number;
  state: "passed" | "failed" | "recorded" | "written" | "unchecked" | "blank";
}

export interface Entry {
  path: string;
  title: string;
  done: number;
  total: number;
  left: string[];
  isStarted: boolean;
  place: string;
  group: string;
  due: string;
  hasUpdate: boolean;
  handIn?: { time: string; isCurrent: boolean; feedback: string[] };
}

export interface View {
  hasCourse: boolean;
  problem: string;
  otherClasses: string[];
  notebooks: Entry[];
  next: (Question & { path: string }) | null;
  questions: Record<string, Question[]>;
}

export interface Plan {
  before: number[];
  targets: number[];
}

export async function post<Reply>(action: string, body: object): Promise<Reply> {
  const settings = ServerConnection.makeSettings();
  const url = URLExt.join(settings.baseUrl, "bayes-course", action);
  const request = { method: "POST", body: JSON.stringify(body) };
  const response = await ServerConnection.makeRequest(url, request, settings);
  if (!response.ok) {
    throw await ServerConnection.ResponseError.create(response);
  }
  return (await response.json()) as Reply;
}
