import { dirname } from 'pathe';
import type * as api from './api';
import { distinctProblems, reportedProblem } from './core/base/problems';
import type { ContextDocument } from './core/context/document';
import { Header } from './core/context/formats/header';
import { BudgetedText } from './core/context/includes/budgetedText';
import { Expansion } from './core/context/includes/expansion';
import { IncludeGraph } from './core/context/includes/includeGraph';
import { WrittenFiles } from './core/context/includes/writtenFiles';
import { characterCap } from './core/context/limits';
import { normalizeLineEnds } from './core/workspace/decode';
import { Gate } from './core/workspace/gate';
import { findProjectRoot } from './core/workspace/projectRoot';
import { gateForModel } from './core/workspace/release';
import { createDiskWorkspace, realPathOf } from './node/diskWorkspace';

export const expandIncludes: typeof api.expandIncludes = async (text, options) => {
  if (typeof text !== 'string' || typeof options?.file !== 'string') {
    throw new TypeError('Call expandIncludes(text, { file }), where file is the path that the text came from.');
  }
  const workspace = createDiskWorkspace();
  const file = realPathOf(options.file);
  const root = options.root ? realPathOf(options.root) : await findProjectRoot(workspace, dirname(file));
  const gate = gateForModel(new Gate(workspace, { root, approved: options.trust?.map(realPathOf) }));

  const body = normalizeLineEnds(text);
  const document: ContextDocument = {
    state: 'loaded',
    file,
    realPath: file,
    stored: body,
    header: new Header(),
    body,
    bodyLine: 1,
    problems: [],
  };
  const output = new BudgetedText(() => 0);
  const graph = new IncludeGraph(gate, { scan: options.scan, truncate: options.truncate });
  const expansion = new Expansion(graph, output, new WrittenFiles(), options.truncate ? Infinity : characterCap());
  const { includes } = await expansion.write(document, gate.display(file), { uncut: true });
  return {
    text: includes.length > 0 ? output.text : text,
    problems: distinctProblems(expansion.problems).map(reportedProblem),
  };
};
