import { packed, restored, type IndexedFile, type UnreadFile } from '../../core/codebase/index/indexedFile';
import type { Role } from '../../core/codebase/index/roles';

// The layout: the size of the rows, the rows as JSON, and then every array. Each starts at a multiple of four.
const ALIGNMENT = Int32Array.BYTES_PER_ELEMENT;

/** A file with each array replaced by its length. */
type FileRow = [
  path: string,
  version: string,
  role: Role,
  length: number,
  words: number,
  pathWords: number,
  outline: number,
  size: number,
];

const aligned = (bytes: number) => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/** A file whose parse failed is kept without its problem, so that the next process tries again. */
export function packFiles(files: (IndexedFile | UnreadFile)[]): Buffer {
  const arrays: (Int32Array | Uint8Array)[] = [];
  const put = (array?: Int32Array | Uint8Array) => (array && arrays.push(array) ? array.length : 0);
  const rowOf = (file: IndexedFile): FileRow => {
    const { path, version = '', role, length, size } = file;
    const outline = file.packedOutline ?? (file.outline && packed(file.outline));
    return [path, version, role, length, put(file.words), put(file.pathWords), put(outline), size];
  };
  const json = Buffer.from(JSON.stringify(files.map((file) => (file.role ? rowOf(file) : file))));
  let at = ALIGNMENT + aligned(json.length);
  const bytes = Buffer.alloc(arrays.reduce((size, array) => size + aligned(array.byteLength), at));
  const numbers = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / ALIGNMENT);
  bytes.set(json, bytes.writeUInt32LE(json.length));
  for (const array of arrays) {
    if (array instanceof Int32Array) numbers.set(array, at / ALIGNMENT);
    else bytes.set(array, at);
    at += aligned(array.byteLength);
  }
  return bytes;
}

/** The arrays are views of `bytes`, so none is copied. */
export function unpackFiles(bytes: Buffer): (IndexedFile | UnreadFile)[] {
  const size = bytes.readUInt32LE();
  const rows = JSON.parse(bytes.toString('utf8', ALIGNMENT, ALIGNMENT + size)) as (FileRow | UnreadFile)[];
  const { buffer } = bytes;
  let at = bytes.byteOffset + ALIGNMENT + aligned(size);
  const passed = <T extends ArrayBufferView>(array: T): T => {
    at += aligned(array.byteLength);
    return array;
  };
  const postings = (length: number) => passed(new Int32Array(buffer, at, length));
  // Unpacking a row by a pattern is several times slower, before the engine has optimised this.
  const fileOf = (row: FileRow) =>
    restored({
      path: row[0],
      version: row[1],
      role: row[2],
      length: row[3],
      size: row[7],
      words: postings(row[4]),
      pathWords: postings(row[5]),
      packedOutline: row[6] > 0 ? passed(new Uint8Array(buffer, at, row[6])) : undefined,
    });
  return rows.map((row) => (Array.isArray(row) ? fileOf(row) : row));
}
