import { LRUCache } from 'lru-cache';
import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import { commentLines } from './comments';

/** A file's unredacted lines. Nothing is shown from here. */
export interface FileLines {
  file: IndexedFile;
  lines: string[];
  /** By line, from 1. */
  isComment: Uint8Array;
}

/** Lines are 1-based and inclusive. */
export interface LineSpan {
  start: number;
  end: number;
}

/** A definition with the comment above it, a part of a long one, or a run of lines outside every definition. */
export interface Passage extends LineSpan {
  page: FileLines;
  /** The innermost that holds it. */
  definition?: Definition;
  /** All of a definition that was cut into parts, unless it is a class or the like. */
  whole?: LineSpan;
  /** The line that matches best, which is shown if any is. Only the best passages have it. */
  focus?: number;
  /** How many of its lines are code, and their characters. */
  size: number;
  characters: number;
}

/** A few questions' files. The index makes a new `IndexedFile` for each version. */
const KEPT_CHARACTERS = 3_000_000;
const pages = new LRUCache<IndexedFile, { text: string; page: FileLines }>({
  maxSize: KEPT_CHARACTERS,
  sizeCalculation: ({ text }) => text.length + 1000,
});

/** Callers share the result, and must not change it. */
export function pageOf(file: IndexedFile, text: string): FileLines {
  const known = pages.get(file);
  // The file may have changed since the index looked.
  if (known?.text === text) return known.page;
  const lines = text.replace(/\n$/, '').split('\n');
  const page = { file, lines, isComment: commentLines(file.path, lines) };
  pages.set(file, { text, page });
  return page;
}

export const isCallable = ({ kind }: Definition): boolean => kind === 'function' || kind === 'method';

export const isType = ({ kind }: Definition): boolean => ['type', 'interface', 'prototype'].includes(kind);

export const isCode = ({ lines, isComment }: FileLines, line: number): boolean =>
  !isComment[line] && /\S/.test(lines[line - 1] ?? '');

/** The lines of the span that are code. */
export function codeIn(page: FileLines, { start, end }: LineSpan): string[] {
  return page.lines.slice(start - 1, end).filter((_, at) => isCode(page, start + at));
}

const IMPORT =
  /^\s*(import|from \S+ import|(pub(\(\w+\))? )?(use|mod(?= \w+;))|using|package|#\s*include|(export .*|\}) from|require)\b|=\s*require\(['"]/;

/** As in an import that takes several lines. */
const LISTED_NAME = /^\s*(type )?[\w$]+,\s*$/;

export const isImport = (line: string): boolean => IMPORT.test(line.slice(0, 200)) || LISTED_NAME.test(line);
