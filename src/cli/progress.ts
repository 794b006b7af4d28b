import type { WithProgress } from '../core/references/hostSources';
import { withoutControls } from './terminal';

const TICK_MS = 1000;

/** Replaces the line of progress. Without a terminal there is none, and an empty text clears it. */
export function showProgress(line: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${withoutControls(line).slice(1 - stderr.columns)}`);
}

/** Shows what is under way, and for how long, until `work` ends. Ctrl+C cancels it. */
export const withProgress: WithProgress = async (title, work) => {
  let [step, seconds] = ['', 0];
  const show = () => showProgress(`${title}${step && `: ${step}`}${seconds > 0 ? ` (${seconds} s)` : ''}`);
  const start = Date.now();
  const clock = setInterval(() => {
    seconds = Math.round((Date.now() - start) / 1000);
    show();
  }, TICK_MS);
  show();
  return work((message) => {
    step = message;
    show();
  }).finally(() => {
    clearInterval(clock);
    showProgress('');
  });
};
