import { dirname } from 'pathe';
import { problem } from '../../base/problems';
import { listOf } from '../../base/text';
import type { Attachment } from '../../references/reference';
import { unreadProblems } from '../document';
import { SKILL } from '../assistants/formatParts';
import type { IncludeGraph } from '../includes/includeGraph';
import type { Callable } from './callables';
import { fillIn } from './template';

export type Called = Pick<Attachment, 'state' | 'content' | 'problems' | 'drawnFrom'>;

/** What a skill or a command sends, with its arguments, or why it sends nothing. */
export async function call(graph: IncludeGraph, callable: Callable, argument = ''): Promise<Called> {
  const { name, file, format, builtInText } = callable;
  if (builtInText) return { state: 'loaded', content: builtInText, problems: [] };
  const { gate } = graph;
  const path = gate.display(file);
  const document = await graph.read(file);
  if (document.state !== 'loaded')
    return { state: document.state, content: '', problems: unreadProblems(document, path, gate.placeOf(file)) };

  const { text, unrun } = fillIn(document, { argument, path });
  const problems = [...document.problems];
  if (unrun.length > 0) {
    const message = `/${name} asks for the output of shell commands, which are never run: ${listOf(unrun)}. Run them yourself and attach @terminal.`;
    problems.push(problem('command.shell', message, gate.placeOf(document.realPath)));
  }
  const folder =
    format.kind === 'skill' && format !== SKILL ? `\n\nThe paths in this skill start at ${dirname(path)}/.` : '';
  return { state: 'loaded', content: text + folder, problems, drawnFrom: [document.realPath] };
}
