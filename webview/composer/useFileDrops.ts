import { useLayoutEffect, useState } from 'preact/hooks';
import type { PastedFile } from '../../src/protocol';
import { post } from '../host';

// The gate reads no larger file, so there is no use in carrying one to the host.
const MOST_BYTES = 10 * 1024 * 1024;
// The editor puts only the first of several files in the standard list.
const URI_LISTS = ['application/vnd.code.uri-list', 'text/uri-list'];

function read(file: File): Promise<PastedFile> {
  const { name } = file;
  if (file.size > MOST_BYTES) return Promise.resolve({ name });
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, base64: (reader.result as string).split(';base64,')[1] ?? '' });
    reader.onerror = () => resolve({ name });
    reader.readAsDataURL(file);
  });
}

const postFiles = async (files: FileList) => post({ type: 'paste', files: await Promise.all(Array.from(files, read)) });

/** A spreadsheet's cells come with a picture of them, and then the text is what is meant. */
export function postPastedFiles(event: ClipboardEvent): void {
  const data = event.clipboardData;
  if (!data?.files.length || (data.types.includes('text/html') && data.types.includes('text/plain'))) return;
  event.preventDefault();
  void postFiles(data.files);
}

function fileUrisIn(data: DataTransfer): string[] {
  const list = URI_LISTS.map((type) => data.getData(type)).find(Boolean) ?? '';
  return list.split(/\r?\n/).filter((uri) => /^(file|vscode-remote):/.test(uri));
}

/** Takes files that are dropped anywhere on the panel. True while some are dragged over it. */
export function useFileDrops(): boolean {
  const [isOver, setIsOver] = useState(false);
  useLayoutEffect(() => {
    const accept = (event: DragEvent) => {
      if (!event.dataTransfer?.types.some((type) => type === 'Files' || URI_LISTS.includes(type))) return;
      event.preventDefault();
      setIsOver(true);
    };
    const drop = (event: DragEvent) => {
      setIsOver(false);
      const data = event.dataTransfer;
      const uris = data ? fileUrisIn(data) : [];
      if (uris.length > 0) post({ type: 'dropUris', uris });
      else if (data?.files.length) void postFiles(data.files);
      else return;
      event.preventDefault();
    };
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener('dragenter', accept, { signal });
    document.addEventListener('dragover', accept, { signal });
    document.addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? setIsOver(false), { signal });
    document.addEventListener('drop', drop, { signal });
    return () => listening.abort();
  }, []);
  return isOver;
}
