import path from 'node:path';
import type { Progress } from '../../core/codebase/job';
import { Thread } from '../thread';
import type { IndexNews, IndexService } from './indexService';

export type IndexThread = Thread<IndexService, IndexNews>;
type OnProgress = (progress?: Progress) => void;

/** A third of the default, which would add more to the peak than a large project's words do. */
const resourceLimits = { maxYoungGenerationSizeMb: 16 };

/** The running thread of each worker file, with the projects that use it, by id. */
const running = new Map<string, { thread: IndexThread; users: Map<number, OnProgress | undefined> }>();

export const shippedWorkerFile = (): string => path.join(__dirname, 'indexWorker.js');

/** Ahead of its first project. It keeps no process alive. */
export const startIndexThread = (): void => void sharedThread(shippedWorkerFile());

/** The one thread that holds the indexes of this process. It is started if none runs. */
export function joinIndexThread(workerFile: string, id: number, onProgress?: OnProgress): IndexThread {
  const { thread, users } = sharedThread(workerFile);
  users.set(id, onProgress);
  return thread;
}

function sharedThread(workerFile: string) {
  let shared = running.get(workerFile);
  if (!shared || shared.thread.ended) {
    const users = new Map<number, OnProgress | undefined>();
    const onNews = (news?: IndexNews) =>
      news ? users.get(news.id)?.(news.progress) : users.forEach((tell) => tell?.());
    shared = { users, thread: new Thread(workerFile, { workerData: { role: 'index' }, resourceLimits }, onNews) };
    running.set(workerFile, shared);
  }
  return shared;
}

/** The last project to leave ends the thread. */
export async function leaveIndexThread(thread: IndexThread, id: number): Promise<void> {
  const [workerFile, shared] = [...running].find(([, each]) => each.thread === thread) ?? [];
  shared?.users.get(id)?.();
  if (!workerFile || !shared?.users.delete(id) || shared.users.size > 0) return;
  running.delete(workerFile);
  await thread.end();
}
