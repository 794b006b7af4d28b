export { checkCommand } from './check';
export { connectCommand, disconnectCommand } from './connect';
export { docsCommand } from './docs';
export { expandCommand } from './expand';
export { hookCommand } from './hook';
export { mapCommand } from './map';
export { mcpCommand } from './mcp';
export { showCommand } from './show';
export { syncCommand } from './sync';
