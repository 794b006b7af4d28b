import { availableParallelism } from 'node:os';
import { remember } from '../../core/base/memoize';
import { messageOf } from '../../core/base/problems';
import type { Language } from '../../core/codebase/languages/language';
import { languageOf } from '../../core/codebase/languages/table';
import { FILES_A_PARSER, type Outliner } from '../../core/codebase/outline';
import { Thread } from '../thread';

type Result = Awaited<ReturnType<Outliner>>;
type Task = { path: string; text: string; resolve(result: Result): void };

export interface ParserWorker {
  parse(file: { path: string; text: string }): Promise<Result>;
}

/** The parser stops itself at its limit. This catches a grammar that never yields, and allows for loading one. */
const HANG_MILLISECONDS = 15_000;
/** WebAssembly memory never shrinks, so an idle thread is ended. */
const IDLE_MILLISECONDS = 20_000;
/** Fewer files are read before a thread has started. */
const WORTH_WARMING = 200;
/** Little outlives one file, and the default adds 40 MB a thread. */
const resourceLimits = { maxYoungGenerationSizeMb: 8 };

/** Parses in other threads, so that a hang or a crash costs one file. */
export class ParserPool {
  private readonly threads: ParserThread[];
  private isWarm = false;

  constructor(workerFile: string, hangLimit = HANG_MILLISECONDS) {
    const size = Math.min(2, availableParallelism());
    this.threads = Array.from({ length: size }, () => new ParserThread(workerFile, hangLimit));
  }

  readonly outline: Outliner = (path, text) =>
    new Promise((resolve) => {
      const thread = this.threads.reduce((a, b) =>
        a.tasks.length < FILES_A_PARSER || a.tasks.length <= b.tasks.length ? a : b,
      );
      thread.add({ path, text, resolve });
    });

  /** The first time, starts a thread on the commonest grammar, so it is ready when the files are read. */
  warmUp(unread: string[]): void {
    if (this.isWarm) return;
    this.isWarm = true;
    const byLanguage = new Map<Language | undefined, string[]>();
    for (const path of unread) remember(byLanguage, languageOf(path), () => []).push(path);
    byLanguage.delete(undefined);
    const [paths = []] = [...byLanguage.values()].sort((a, b) => b.length - a.length);
    const path = paths[WORTH_WARMING];
    if (path) this.threads[0]?.add({ path, text: '', resolve: () => {} });
  }

  async dispose(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.stop()));
  }
}

class ParserThread {
  /** The first is being parsed. The rest are already posted, so the thread never waits for work. */
  readonly tasks: Task[] = [];
  private thread?: Thread<ParserWorker>;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly workerFile: string,
    private readonly hangLimit: number,
  ) {}

  add(task: Task): void {
    const thread = (this.thread ??= new Thread(this.workerFile, { workerData: { role: 'parser' }, resourceLimits }));
    thread.call('parse', { path: task.path, text: task.text }).then(
      (result) => {
        if (this.thread !== thread) return;
        this.tasks.shift()?.resolve(result);
        this.watch();
      },
      (error) => this.thread === thread && this.fail(`could not be parsed (${messageOf(error)})`),
    );
    if (this.tasks.push(task) === 1) this.watch();
  }

  async stop(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    clearTimeout(this.timer);
    await thread?.end();
  }

  private watch(): void {
    clearTimeout(this.timer);
    this.timer =
      this.tasks.length > 0
        ? setTimeout(() => this.fail('made the parser hang'), this.hangLimit)
        : setTimeout(() => void this.stop(), IDLE_MILLISECONDS);
  }

  /** The other files go to a new thread, since a parser's memory cannot be trusted after a failure. */
  private fail(failure: string): void {
    void this.stop();
    const [culprit, ...rest] = this.tasks.splice(0);
    culprit?.resolve({ failure });
    for (const task of rest) this.add(task);
  }
}
