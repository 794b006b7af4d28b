import os from 'node:os';

if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('Start these tests with run.sh.');
