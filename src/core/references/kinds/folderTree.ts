import { remember } from '../../base/memoize';
import { plural, printable } from '../../base/text';

const MAX_ENTRIES = 200;

export interface FolderTreeRow {
  depth: number;
  label: string;
  /** Set for a file. */
  file?: string;
}

interface Folder {
  folders: Map<string, Folder>;
  files: string[];
  /** All the files below it. */
  total: number;
}

const emptyFolder = (): Folder => ({ folders: new Map(), files: [], total: 0 });
const entriesIn = (folder: Folder) => folder.folders.size + folder.files.length;

/** Sorted relative paths as the rows of a tree. Shallow folders open first; those that do not fit show a count. */
export function outline(files: string[]): FolderTreeRow[] {
  const top = treeOf(files);
  const opened = new Set([top]);
  let room = MAX_ENTRIES - entriesIn(top);
  for (const folder of opened) {
    for (const child of [...folder.folders.values()].sort((a, b) => entriesIn(a) - entriesIn(b))) {
      if (entriesIn(child) > room) break;
      room -= entriesIn(child);
      opened.add(child);
    }
  }

  const rowsOf = (folder: Folder, depth: number): FolderTreeRow[] => [
    ...[...folder.folders].flatMap(([name, child]) =>
      opened.has(child)
        ? [{ depth, label: `${printable(name)}/` }, ...rowsOf(child, depth + 1)]
        : [{ depth, label: `${printable(name)}/ (${plural(child.total, 'file')})` }],
    ),
    ...folder.files.map((file) => ({ depth, label: printable(file.slice(file.lastIndexOf('/') + 1)), file })),
  ];
  const rows = rowsOf(top, 0);
  if (rows.length <= MAX_ENTRIES) return rows;
  return [...rows.slice(0, MAX_ENTRIES), { depth: 0, label: `… and ${rows.length - MAX_ENTRIES} more` }];
}

function treeOf(files: string[]): Folder {
  const top = emptyFolder();
  for (const file of files) {
    let folder = top;
    for (const name of file.split('/').slice(0, -1)) {
      folder = remember(folder.folders, name, emptyFolder);
      folder.total++;
    }
    folder.files.push(file);
  }
  return top;
}
