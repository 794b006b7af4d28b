// What the editor's features need of the rule loader. They load it with `import()`, so activation does not read it.
export { candidatesIn, directoriesAbove } from '../../core/context/discovery';
export { fingerprintOf } from '../../core/context/document';
export { includeBases } from '../../core/context/includeSites';
export { candidatesOf, inspect, inspectAll } from '../../core/context/inspection';
export { loadFromGraph, openGraph } from '../../core/context/loader';
export { includesAfterMoves } from '../../core/context/renames';
export { scanForInjection } from '../../core/context/scanner';
export { commitsSince } from '../../core/theory/staleness';
