import * as z from 'zod';
import { isSent } from '../../base/state';
import { parseReferences } from '../../references/grammar';
import { kindNamed } from '../../references/kinds';
import { filesBehind } from '../../references/reference';
import { questionOf, ReferenceResolver } from '../../references/resolve';
import { LOOKUPS } from '../../tools/lookups';
import { defineTool, requiredTextArgument, ToolError } from '../../tools/tool';
import { withAttachments } from '../expand';
import type { ServingHost } from './servingHost';

const MOST_REFERENCES = 100;
/** Attachments get half of the window, and 10,000 tokens is about the most that every client takes uncut. */
const WINDOW = 20_000;

export const attach = defineTool({
  name: 'attach',
  title: 'Attach references',
  description: `Get exact things, several in one call, for fewer tokens than grep and reading: ${LOOKUPS}, @symbol:Class.method (a definition), @file:PATH or @file:PATH:10-40, @folder:PATH (a tree), @diff or @diff:BRANCH (changes), @staged, @git:5 or @git:PATH (commits). Quote a path with spaces.`,
  input: z.object({
    references: requiredTextArgument(
      'As typed in a message: "@uses:Cart.total @outline:src/cart.ts @file:src/a.ts:1-40"',
    ),
  }),
  paths: ({ references }) => parseReferences(references).map(({ value }) => value),
  async run({ references: written }, host: ServingHost) {
    const references = parseReferences(written);
    const refused = references.find(
      ({ kind }) => kindNamed(kind)?.userOnly ?? ['selection', 'problems'].includes(kind),
    );
    if (refused)
      throw new ToolError(
        `${refused.text} is not served. Use your own tools for web pages, the terminal and the editor.`,
      );
    if (references.length === 0) throw new ToolError('Each reference starts with @, as @file:README.md does.');
    if (references.length > MOST_REFERENCES)
      throw new ToolError(`One call takes up to ${MOST_REFERENCES} references. Make several calls.`);

    const window = host.window ?? WINDOW;
    // A caller's @word is never a handle, so one that names nothing is an error.
    const meant = references.map((each) => (each.kind === 'path' ? { ...each, origin: {} } : each));
    const resolver = new ReferenceResolver(await questionOf(written, host));
    const resolved = await resolver.resolve(meant, { ...host, window, web: undefined });
    const { text, attachments } = await withAttachments('', resolved, { ...host, window });
    const sent = attachments.filter(({ state }) => isSent(state));
    const problems = sent.flatMap((each) => each.problems);
    return { text, isError: sent.length === 0, drawnFrom: sent.flatMap(filesBehind), problems };
  },
});
