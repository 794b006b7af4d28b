// The toolkit is archived upstream, so this is the only file that knows it.
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton());

interface ButtonProps {
  secondary?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ secondary, onClick, children }: ButtonProps) {
  const appearance = secondary ? 'secondary' : 'primary';
  return h('vscode-button', { appearance, onClick } as object, children);
}
