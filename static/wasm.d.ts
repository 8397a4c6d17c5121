// What the crate in web/ exports to JavaScript, and what it takes in return.

import type { Report } from "./embed.js";

export interface Host {
  manual: string | undefined;
  spawnWorker(): Worker;
  read(path: string): Promise<string>;
  exportSvg(title: string): Promise<void>;
  download(name: string, type: string, text: string): void;
  copy(text: string): Promise<void>;
  keep(scenario: string): void;
}

export interface FigureOptions {
  /** With neither `file` nor `link`, the figure shows the playground's opening scenario. */
  file?: string;
  link?: string;
  /** The element's attribute, as it is written. */
  attribute(name: string): string | null;
  readonly: boolean;
  playing: boolean;
  changed(): void;
}

export interface Figure {
  open(options: FigureOptions): void;
  whenShown(done: () => void): void;
  close(): void;
  suspend(suspended: boolean): void;
  play(): void;
  pause(): void;
  seek(at: string): void;
  isPlaying(): boolean;
  playhead(): number;
  scenario(): string;
  fragment(): string;
  report(): Report;
}

export interface Module {
  default(options: { module_or_path: string }): Promise<unknown>;
  onPanic(report: (message: string) => void): void;
  startPage(root: Element, host: Host): void;
  Figure: new (root: Element) => Figure;
}
