import type { FileResult } from '../../src/protocol';
import { counted } from '../format';
import { post } from '../host';
import { Fold } from './Fold';
import { Icon } from './Icon';

/** The files that `@codebase` ranked, best first. */
export function Results({ results, startsOpen }: { results: FileResult[]; startsOpen?: boolean }) {
  if (results.length === 0) return null;
  return (
    <Fold title={`${counted(results.length, 'file')} from @codebase`} startsOpen={startsOpen}>
      <ol class="results">
        {results.map(({ path, line }, index) => {
          const folderEnd = path.lastIndexOf('/');
          const place = line ? `${path}:${line}` : path;
          return (
            <li key={index}>
              <button aria-label={place} title={place} onClick={() => post({ type: 'openFile', path, line })}>
                <Icon name="file" />
                <span class="name">{place.slice(folderEnd + 1)}</span>
                <span class="name muted">{path.slice(0, Math.max(0, folderEnd))}</span>
              </button>
            </li>
          );
        })}
      </ol>
    </Fold>
  );
}
