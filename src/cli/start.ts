#!/usr/bin/env node
import { startIndexThread } from '../node/codebase/indexThread';
import { wantQuickExit } from '../node/codebase/quickExit';

// The index's thread takes as long to start as the commands take to load, so the two run side by side.
if (process.argv[2] === 'map') {
  wantQuickExit();
  startIndexThread();
}
void import('./main');
