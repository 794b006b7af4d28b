import { build, ensureDependencies, packageVsix } from './lib/build.mjs';
import { main } from './lib/run.mjs';

await main(() => {
  ensureDependencies();
  build();
  console.log(`Wrote ${packageVsix()}`);
});
