import type { Chip } from '../../src/protocol';
import { ChipFace } from '../controls/Chips';
import { IconButton } from '../controls/IconButton';
import { post } from '../host';

/** `onUnpin` is for moving the focus, since the button that had it goes away. */
export function Pins({ pins, onUnpin }: { pins: Chip[]; onUnpin: () => void }) {
  if (pins.length === 0) return null;
  const unpin = (label: string) => {
    post({ type: 'unpin', label });
    onUnpin();
  };
  return (
    <div class="pins">
      <ul class="chips" aria-label="Pins">
        {pins.map((pin) => (
          <li key={pin.label}>
            <ChipFace chip={pin} />
            <IconButton icon="close" label={`Unpin ${pin.label}`} onClick={() => unpin(pin.label)} />
          </li>
        ))}
      </ul>
      <IconButton icon="organization" label="Share with the team" onClick={() => post({ type: 'sharePins' })} />
    </div>
  );
}
