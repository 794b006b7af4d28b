import { headOf } from '../base/headOf';
import { TRUNCATION_MARKER } from '../base/markers';
import { fenced } from '../base/text';
import { DEFAULT_WINDOW } from '../base/tokens';
import { changesIn } from '../conversation/changes';
import type { Conversation, MadeChange, Turn } from '../conversation/conversation';
import { isAnswered, latestSummary } from '../conversation/transcript';
import type { Gathered } from './gather';

export interface ChangeNews {
  text: string;
  drawnFrom: string[];
  /** By a change's id, whether the model now knows it as undone. */
  told: Record<string, boolean>;
}

const UNDONE = 'These changes of yours have been undone, and are no longer in the files:';
const STANDING =
  'These changes of yours are in the files, though the conversation does not show it. Do not repeat them:';
const SHARE_OF_WINDOW = 1 / 20;

/** Where the files differ from what a model would believe after reading `turns`. */
export function changeNews(conversation: Conversation, turns: Turn[], gathered: Gathered): ChangeNews | undefined {
  const { withholding, chosen, count } = gathered;
  const seen = new Set(changesIn(turns));
  // A summary keeps what was done, and not what was said about it here.
  const kept = turns.slice(latestSummary(turns)?.summarizes).filter(isAnswered);
  const known = new Map(kept.flatMap(({ toldUndone = {} }) => Object.entries(toldUndone)));
  const news = changesIn([...turns, ...conversation.shelved.flat()]).filter((change) => {
    const { id, isUndone = false } = change;
    const isAllowed = !filesOf(change).some((file) => withholding.files.has(file));
    return isAllowed && isUndone !== (known.get(String(id)) ?? !seen.has(change));
  });
  if (news.length === 0) return undefined;

  const [undone, standing] = [news.filter(({ isUndone }) => isUndone), news.filter(({ isUndone }) => !isUndone)];
  const list = (heading: string, changes: MadeChange[]) =>
    changes.length > 0 ? [heading, ...new Set(changes.map(rowOf))] : [];
  const diffs = standing.flatMap(({ diff: { path, lines, redacted = lines } }) =>
    lines.length > 0 ? `${path}:\n${fenced(redacted.join('\n'), 'diff')}` : [],
  );
  const whole = ['[From the editor]', ...list(UNDONE, undone), ...list(STANDING, standing), ...diffs].join('\n');
  const head = headOf(whole, Math.floor((chosen?.model.window ?? DEFAULT_WINDOW) * SHARE_OF_WINDOW), count);
  return {
    text: head === whole ? whole : `${head.trimEnd()}\n${TRUNCATION_MARKER}. Read a file before you change it]`,
    drawnFrom: [...new Set(news.flatMap(filesOf))],
    told: Object.fromEntries(news.map(({ id, isUndone = false }) => [id, isUndone])),
  };
}

const filesOf = ({ file, from }: MadeChange) => (from ? [from, file] : [file]);

function rowOf({ diff: { path, from, kind, lines }, isUnsaved }: MadeChange): string {
  const place = kind === 'edited' && lines[0] ? ` near ${lines[0].slice(1)}` : '';
  return `- ${kind} ${from ? `${from} to ` : ''}${path}${place}${isUnsaved ? ' (in the editor: the disk is not saved yet)' : ''}`;
}
