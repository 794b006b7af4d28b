import { Component, h, type ComponentType, type FunctionComponent } from 'preact';

/** Draws again only when a prop changes. `preact/compat` has this too, but importing it changes how events work. */
export function memo<Props extends object>(draw: FunctionComponent<Props>): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props) {
      const names = Object.keys({ ...this.props, ...next }) as (keyof Props)[];
      return names.some((name) => next[name] !== (this.props as Props)[name]);
    }

    override render() {
      return h(draw, this.props as Props);
    }
  };
}
