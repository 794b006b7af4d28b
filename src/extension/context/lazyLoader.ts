// What the editor's features need of the rule loader. They load it with `import()`, so activation does not read it.
export { candidatesIn, directoriesAbove } from '../../core/context/formats/discovery';
export { formatOf, RULE_FORMATS, THEORY } from '../../core/context/formats/formats';
export { headerAround } from '../../core/context/formats/frontmatter';
export { fingerprintOf } from '../../core/context/document';
export { includeBases } from '../../core/context/includes/includeSites';
export { candidatesOf, inspect, inspectAll } from '../../core/context/inspection';
export { loadFromGraph, openGraph } from '../../core/context/loader';
export { ownLineEdits } from '../../core/context/includes/ownLine';
export { editsForMovedRule } from '../../core/context/includes/moveRule';
export { editsAfterMoves } from '../../core/context/includes/renames';
export { scanForInjection } from '../../core/context/scanner/scanner';
export { checkedRulesOf, runChecks } from '../../core/context/checks/checks';
export { confirmedClaimsIn, placeOfTarget, previewOfTarget } from '../../core/operations/claimPreview';
export { ProjectFiles } from '../../core/context/checks/projectFiles';
export { readTeamFile } from '../../core/context/team/teamFile';
export { withTeamLevels } from '../../core/context/team/teamProblems';
export { commitsSince } from '../../core/theory/commitsSince';
export { importStyles, includeOf, literalPath } from '../../core/context/includes/formatInclude';
