import type { ContextRequest } from '../../context/projectContext';
import { locate } from '../../references/locate';
import type { ReferenceHost } from '../../references/reference';
import { ToolError } from '../../tools/tool';
import { refusalMessage } from '../../workspace/gate';
import type { RulesReader } from '../rulesFor';

export interface ServingHost extends ReferenceHost {
  /** With the user's choices, and no file in play. */
  request: ContextRequest;
  /** Absent for a caller that is not known. */
  reader?: RulesReader;
  /** Names the caller's other projects, which the answer does not cover. */
  rootsNote?: string;
}

/** Each folder on the way is searched for rules. */
const MOST_LEVELS = 50;

/** The real path of what a call names. One that is only about to be created can have rules too. */
export async function placeNamed(written: string, host: ServingHost, mustBeFolder = false): Promise<string> {
  if (written.split(/[/\\]/).length > MOST_LEVELS)
    throw new ToolError(`A path may be up to ${MOST_LEVELS} folders deep. Name a folder higher up.`);
  const { path } = await locate({ kind: 'folder', value: written, text: written, offset: 0 }, host);
  const verdict = await host.gate.judge(path);
  if (verdict.state === 'missing' && !mustBeFolder) return path;
  if (verdict.state !== 'allowed') throw new ToolError(refusalMessage(written, verdict));
  if (!host.gate.rootOf(verdict.realPath)) throw new ToolError(`${written} is outside the project. Name a path in it.`);
  if (mustBeFolder && verdict.kind !== 'directory')
    throw new ToolError(`${written} is no folder. Name one, or use attach.`);
  return verdict.realPath;
}
