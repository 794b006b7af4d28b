import { listDocs } from './docs/sources';
import { listChats, resolveChat } from './kinds/chat';
import { resolveCodebase } from './kinds/codebase';
import { listBranches, resolveDiff, resolveStaged } from './kinds/diff';
import { resolveDocs } from './kinds/docs';
import { resolveFile } from './kinds/file';
import { resolveFolder } from './kinds/folder';
import { resolveCommits } from './kinds/git';
import { resolveLookup } from './kinds/lookup';
import { resolvePasted } from './kinds/pasted';
import { resolvePath } from './kinds/path';
import { resolveProblems } from './kinds/problems';
import { resolveSelection } from './kinds/selection';
import { listSymbols, resolveSymbol } from './kinds/symbol';
import { resolveTerminal } from './kinds/terminal';
import { resolveUrl } from './kinds/url';
import { resolveWeb } from './kinds/web';
import type { Reference, ReferenceHost, Resolver } from './reference';

export interface Kind {
  /** What follows the colon, as help shows it. Absent when nothing does. */
  value?: string;
  /** Whether it is complete without a value. */
  standsAlone?: boolean;
  /** Without a value its name is read as a path, since projects have folders of that name. */
  yieldsToPath?: boolean;
  takesRange?: boolean;
  /** The picker offers files and folders, besides any `values`. */
  takesPath?: boolean;
  /** Whether it brings files into play. It is then resolved before the model is chosen, and cannot use the window. */
  bringsFiles?: boolean;
  /** Whether only the user may ask for it, and never a repository's `context:`. */
  userOnly?: boolean;
  /** The product writes it, so the picker does not offer it. */
  isUnlisted?: boolean;
  description: string;
  /** A codicon's name. */
  icon: string;
  resolve: Resolver;
  /** Values for the picker, which filters them by what was typed. */
  values?: (host: ReferenceHost, typed: string) => Promise<(string | { value: string; detail: string })[]>;
}

const LOOKUP = { value: 'PATH or NAME', takesRange: true, takesPath: true, yieldsToPath: true, resolve: resolveLookup };

/** In the picker's order. */
export const KINDS: Record<string, Kind> = {
  file: {
    value: 'PATH',
    takesRange: true,
    bringsFiles: true,
    description: 'A file, or some of its lines',
    icon: 'file',
    resolve: resolveFile,
  },
  folder: { value: 'PATH', description: "A folder's tree", icon: 'folder', resolve: resolveFolder },
  codebase: {
    standsAlone: true,
    description: 'The code that this message needs',
    icon: 'search',
    resolve: resolveCodebase,
  },
  diff: {
    value: 'REF',
    standsAlone: true,
    description: 'Uncommitted work, or all since a branch',
    icon: 'diff',
    resolve: resolveDiff,
    values: listBranches,
  },
  staged: { standsAlone: true, description: 'Staged changes', icon: 'diff-added', resolve: resolveStaged },
  git: {
    value: 'N',
    takesRange: true,
    description: 'The last commits, or those of a file',
    icon: 'git-commit',
    resolve: resolveCommits,
    values: async (_, typed) => (typed ? [] : ['1', '3', '5', '10']),
  },
  symbol: {
    value: 'NAME',
    bringsFiles: true,
    description: 'A function or class',
    icon: 'symbol-method',
    resolve: resolveSymbol,
    values: listSymbols,
  },
  outline: {
    ...LOOKUP,
    value: 'PATH',
    description: "A file's or folder's definitions, without bodies",
    icon: 'list-tree',
  },
  uses: { ...LOOKUP, description: "A file's importers, or a name's uses", icon: 'references', values: listSymbols },
  tests: { ...LOOKUP, description: 'The tests of a file or a name', icon: 'beaker', values: listSymbols },
  url: { value: 'URL', userOnly: true, description: 'A web page', icon: 'globe', resolve: resolveUrl },
  docs: {
    value: 'NAME',
    yieldsToPath: true,
    description: "A dependency's or a site's documentation",
    icon: 'book',
    resolve: resolveDocs,
    values: listDocs,
  },
  web: {
    value: 'WORDS',
    standsAlone: true,
    yieldsToPath: true,
    userOnly: true,
    description: 'A search of the web',
    icon: 'search-fuzzy',
    resolve: resolveWeb,
  },
  selection: {
    standsAlone: true,
    bringsFiles: true,
    description: "The editor's selection",
    icon: 'selection',
    resolve: resolveSelection,
  },
  problems: { standsAlone: true, description: 'Errors and warnings', icon: 'warning', resolve: resolveProblems },
  terminal: {
    standsAlone: true,
    userOnly: true,
    description: 'The last command and its output',
    icon: 'terminal',
    resolve: resolveTerminal,
  },
  chat: {
    value: 'TITLE',
    userOnly: true,
    description: 'An earlier conversation',
    icon: 'comment-discussion',
    resolve: resolveChat,
    values: listChats,
  },
  pasted: {
    value: 'NAME',
    takesRange: true,
    userOnly: true,
    isUnlisted: true,
    description: 'A pasted image or a dropped file',
    icon: 'attach',
    resolve: resolvePasted,
  },
};

export const kindNamed = (name: string): Kind | undefined => (Object.hasOwn(KINDS, name) ? KINDS[name] : undefined);

export const resolverOf = (kind: string): Resolver | undefined =>
  kind === 'path' ? resolvePath : kindNamed(kind)?.resolve;

export const bringsFiles = ({ kind }: Reference): boolean => kind === 'path' || kindNamed(kind)?.bringsFiles === true;
