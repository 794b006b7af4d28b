import type { Notice } from '../../protocol';
import type { ProjectContext } from '../context/projectContext';
import { grouped } from '../text';
import { DEFAULT_WINDOW, type CountTokens } from '../tokens';
import { toolsFor } from '../tools/tools';
import type { ModelInfo, ToolSchema } from './backend';
import { section, type Section } from './sections';

export interface Offer {
  tools: ToolSchema[];
  /** The tools as the request holds them. */
  schemas: Section[];
  notices: Notice[];
}

const NONE: Offer = { tools: [], schemas: [], notices: [] };
// Below this the schemas and the rules leave no room for a result.
const LEAST_WINDOW = 4000;
const TOO_SMALL = `The model gets no tools, since its window is under ${grouped(LEAST_WINDOW)} tokens.`;

/** Tools need a project, and a model that takes them and has room for them. */
export function offerTools(
  model: Pick<ModelInfo, 'window' | 'takesTools'> | undefined,
  context: ProjectContext | undefined,
  count: CountTokens,
): Offer {
  const tools = model?.takesTools && context ? toolsFor(context.config) : [];
  if (tools.length === 0) return NONE;
  if ((model?.window ?? DEFAULT_WINDOW) < LEAST_WINDOW)
    return { ...NONE, notices: [{ severity: 'hint', text: TOO_SMALL }] };
  return { tools, schemas: [section('tools', 'Tools', JSON.stringify(tools), count)], notices: [] };
}
