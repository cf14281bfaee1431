/** The files of `dist` that Node starts from, and their sources. */
export const NODE_ENTRIES = {
  index: 'api/node/index.ts',
  cli: 'tools/cli/main.ts',
  'job-worker': 'api/node/job-worker.ts',
  'probe-gpu': 'api/node/probe-gpu.ts',
  'tissue-worker': 'api/node/tissue-worker.ts',
  'play-worker': 'tools/train/play/worker.ts',
  'train-worker': 'tools/train/worker.ts',
  'view-worker': 'tools/view/body-worker.ts',
};
