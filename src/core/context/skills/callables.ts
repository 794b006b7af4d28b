import { unreadProblems, type ContextDocument, type Unread } from '../document';
import { placesInPlay } from '../formats/discovery';
import type { IncludeGraph } from '../includes/includeGraph';
import type { ContextRequest } from '../projectContext';
import { selectRules, type Rule } from '../selection';
import { asCommandName, nameOfSkill } from './skill';

/** A skill or a command: a file that is sent only when it is called. */
export interface Callable extends Pick<Rule, 'file' | 'format'> {
  name: string;
  description: string;
  /** What may follow the name. */
  hint?: string;
  /** Whether the model may ask for it, and whether the user may. */
  forModel: boolean;
  forUser: boolean;
  /** Why it cannot be called, if the gate or the scanner holds it back or it has no text. */
  obstacle?: string;
  /** The whole text of one of our own, which lies outside every project. */
  builtInText?: string;
}

/** Each name once. One that the gate or the scanner holds back is listed, so that calling it tells why. */
export async function listCallables(graph: IncludeGraph, request: ContextRequest): Promise<Callable[]> {
  const inPlay = await placesInPlay(graph.gate, request.folder, request.filesInPlay ?? []);
  const rules = (await selectRules(graph, request, inPlay)).filter(
    ({ format, switchedOn, state }) => format.kind && switchedOn && state !== 'duplicate',
  );
  // A skill wins over a command.
  rules.sort((a, b) => Number(a.format.kind === 'skill') - Number(b.format.kind === 'skill'));
  const callables = await Promise.all(rules.map((rule) => callableOf(graph, rule)));
  return [...new Map(callables.map((callable) => [callable.name.toLowerCase(), callable])).values()];
}

async function callableOf(graph: IncludeGraph, { file, format, inFolder, offer }: Rule): Promise<Callable> {
  const document = await graph.read(file);
  const header = document.state === 'loaded' ? document.header : undefined;
  const opening = document.state === 'loaded' ? /[\p{L}\p{N}].{0,100}/u.exec(document.body)?.[0] : undefined;
  const byPath = (inFolder ?? '').replace(/(\.prompt)?\.\w+$/i, '').replaceAll('/', ':');
  const written = format.path === '.github/prompts' ? header?.word('name') : undefined;
  return {
    file,
    format,
    name: format.kind === 'skill' && format.files?.test(file) ? nameOfSkill(file) : asCommandName(written ?? byPath),
    description: header?.text('description') ?? opening ?? graph.gate.display(file),
    hint: header?.text('argument-hint'),
    forModel: offer !== undefined,
    forUser: header?.flag('user-invocable') !== false,
    obstacle: obstacleIn(document, graph.gate.display(file)),
  };
}

function obstacleIn(document: ContextDocument | Unread, path: string): string | undefined {
  if (document.state !== 'loaded') return unreadProblems(document, path, {})[0]?.message;
  if (document.body.trim()) return undefined;
  const [fault] = document.header.faults;
  return fault ? `${path}:${fault.line}: ${fault.message}` : `${path}: It has no text. Write some.`;
}
