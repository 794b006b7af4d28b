import { formatProblem, pathToApprove, type Problem } from '../base/problems';
import { listOf, printable, SEPARATOR } from '../base/text';
import { cutToLimit, scaledLimit, type TextLimit } from '../base/textLimit';
import type { Gate } from '../workspace/gate';
import { release } from '../workspace/release';
import type { GatedText } from '../workspace/secrets';

const MOST_NOTES = 20;
/** Of a reader's limit. */
const NOTES_SHARE = 0.2;

/** The whole answer to another assistant: the texts, which draw on `files`, and then the problems. */
export async function releaseWithNotes(
  gate: Gate,
  texts: string[],
  files: string[],
  problems: Problem[],
  limit: TextLimit = {},
): Promise<GatedText> {
  const body = await release(gate, { text: texts.filter(Boolean).join(SEPARATOR), drawnFrom: files }, 'This answer');
  // A problem may quote its line, and a secret must be hidden before a cut can split it.
  const notes = await release(gate, { text: notesOn(gate, [...problems, ...body.problems]) }, 'This answer');
  const more = '- and more, which "hermes-context check" lists';
  const text = [body.text, cutToLimit(notes.text, scaledLimit(limit, NOTES_SHARE), more)]
    .filter(Boolean)
    .join(SEPARATOR);
  return (await release(gate, { text }, 'This answer')).text;
}

/** Another assistant's transcript is the only place where its user can learn what was held back or cut. */
function notesOn(gate: Gate, problems: Problem[]): string {
  const lines = problems
    .filter(({ severity, code }) => severity !== 'hint' && code !== 'budget.high')
    .map((found) => {
      const path = pathToApprove(found);
      const named = path ? printable(gate.display(path)) : 'that path';
      const remedy =
        found.code === 'file.untrusted'
          ? ` Outside the editor, the user does that by passing ${named} to --trust.`
          : '';
      return `- ${formatProblem(found).replace(/\s+/g, ' ')}${remedy}`;
    });
  // They come with every search, and a project can have dozens.
  const skipped = problems.filter(({ code }) => code === 'index.skipped');
  const names = skipped.flatMap(({ path }) => path ?? []);
  if (names.length > 0) lines.push(`- Not searched: ${listOf(names, 3)}. "hermes-context map" tells why.`);
  lines.push(...skipped.flatMap(({ path, message }) => (path ? [] : `- ${message}`)));
  const more = lines.length > MOST_NOTES ? [`- and ${lines.length - MOST_NOTES} more`] : [];
  return lines.length > 0 ? ['--- Notes for the user ---', ...lines.slice(0, MOST_NOTES), ...more].join('\n') : '';
}
