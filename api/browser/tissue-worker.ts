import { SolverThread, type ThreadContext } from '../../engine/simulation/tissue/cpu/thread.ts';

self.onmessage = ({ data }: MessageEvent<ThreadContext>) => {
  SolverThread.join(data)
    .then((thread) => {
      postMessage('ready');
      thread.serve();
    })
    .catch(reportError);
};
