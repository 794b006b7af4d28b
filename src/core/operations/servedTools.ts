import { isAbsolute } from 'pathe';
import { listOf } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import { searchDocs } from '../tools/searchDocs';
import { checkArguments, type Tool, type UncheckedArguments } from '../tools/tool';
import { toCorePath } from '../workspace/paths';
import { gateForModel } from '../workspace/release';
import type { GatedText } from '../workspace/secrets';
import { releaseWithNotes } from './notes';
import { attach } from './served/attach';
import { checkRules } from './served/checkRules';
import { callWithinLimit } from './served/fittedResult';
import { projectRules } from './served/projectRules';
import { searchCodebase } from './served/searchCodebase';
import type { ServingHost } from './served/servingHost';

export type ServedTool = Tool<ServingHost>;

/** The tools that we serve to other assistants, over the protocol and in the editor. All only read. */
export const SERVED_TOOLS: ServedTool[] = [searchCodebase, projectRules, attach, searchDocs, checkRules];

export interface Served {
  text: GatedText;
  isError: boolean;
  /** The real paths that the text draws on. */
  files: string[];
  tokens: number;
}

/** None for a wrong call. */
export function absolutePathsIn(tool: ServedTool, input: UncheckedArguments): string[] {
  const { data } = checkArguments(tool, input);
  return ((data && tool.paths?.(data)) ?? []).filter((path) => isAbsolute(path)).map(toCorePath);
}

export async function serveTool(tool: ServedTool, input: UncheckedArguments, host: ServingHost): Promise<Served> {
  const gate = gateForModel(host.gate);
  // Not an error, since some clients add arguments of their own.
  const known = Object.keys(tool.input.shape);
  const unknown = Object.keys(input).filter((key) => !known.includes(key));
  const ignored = unknown.length > 0 ? `Ignored: ${listOf(unknown)}. The arguments are ${known.join(', ')}.` : '';
  return callWithinLimit(tool, input, { ...host, gate }, async (result, limit) => {
    const { text: body, isError = false, drawnFrom = [], problems = [] } = result;
    const text = await releaseWithNotes(gate, [ignored, host.rootsNote ?? '', body], drawnFrom, problems, limit);
    return { text, isError, files: [...new Set(drawnFrom)], tokens: (await loadTokenCounter())(text) };
  });
}

/** Some clients keep only the first 250 characters. */
export const SERVING_INSTRUCTIONS =
  'Call project_rules with the paths before you edit files: it has rules that you lack. ' +
  'Call search_codebase to find code, before grep. ' +
  'Call attach for a symbol, its callers or tests, an outline or a diff, search_docs for a library, and check_rules for a THEORY.MD draft. ' +
  'All only read, leave out the files that the user has forbidden, and redact secrets.';
