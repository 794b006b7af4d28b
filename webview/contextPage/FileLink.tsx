import { postPageIntent } from './host';

interface FileLinkProps {
  path: string;
  file?: string;
  line?: number;
  /** Tab stops at the first file of a list, and the arrows reach the rest. */
  isTabStop?: boolean;
}

/** The folder is muted, and a long path wraps after a slash. */
export function FileLink({ path, file, line, isTabStop = true }: FileLinkProps) {
  const parts = path.split(/(?<=\/)/);
  const label = [
    parts.slice(0, -1).map((folder) => [<span class="muted">{folder}</span>, <wbr />]),
    `${parts.at(-1)}${line ? `:${line}` : ''}`,
  ];
  if (!file) return <span class="path">{label}</span>;
  return (
    <button class="path" tabIndex={isTabStop ? 0 : -1} onClick={() => postPageIntent({ type: 'open', file, line })}>
      {label}
    </button>
  );
}

/** For the `onKeyDown` of a list of files. */
export function moveAmongFiles(event: KeyboardEvent): void {
  const links = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('button.path')];
  const at = links.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  if (at < 0 || next === undefined) return;
  event.preventDefault();
  links[next]?.focus();
}
