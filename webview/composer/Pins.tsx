import { useState } from 'preact/hooks';
import type { Chip } from '../../src/protocol';
import { ChipFace, MoreButton } from '../controls/Chips';
import { IconButton } from '../controls/IconButton';
import { counted } from '../format';
import { post } from '../host';

const SHOWN_AT_FIRST = 3;

/** `onUnpin` is for moving the focus, since the button that had it goes away. */
export function Pins({ pins, onUnpin }: { pins: Chip[]; onUnpin: () => void }) {
  const [showsAll, setShowsAll] = useState(false);
  if (pins.length === 0) return null;
  const more = pins.length - SHOWN_AT_FIRST;
  const unpin = (label: string) => {
    post({ type: 'unpin', label });
    onUnpin();
  };
  return (
    <div class="pins">
      <div>
        <ul class="chips" aria-label="Pins">
          {pins.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((pin) => (
            <li key={pin.label}>
              <ChipFace chip={pin} />
              <IconButton icon="close" label={`Unpin ${pin.label}`} onClick={() => unpin(pin.label)} />
            </li>
          ))}
        </ul>
        {more > 0 && (
          <MoreButton
            label={showsAll ? `All ${pins.length} pins` : counted(more, 'more pin')}
            isOpen={showsAll}
            onToggle={setShowsAll}
          />
        )}
      </div>
      <IconButton icon="organization" label="Share with the team" onClick={() => post({ type: 'sharePins' })} />
    </div>
  );
}
