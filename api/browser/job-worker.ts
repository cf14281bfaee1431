import { answer, type Request } from '../worker/channel.ts';
import { commonJobs } from '../worker/jobs.ts';
import { openCpu } from './cpu-backend.ts';

const jobs = commonJobs((threads) => openCpu(threads, 1));

self.onmessage = ({ data }: MessageEvent<Request>) =>
  answer(jobs, data, (reply, transfer) => postMessage(reply, { transfer }));

// A page gets no event when a browser ends its worker, but it is given the locks that the worker held.
const lock = `fascicle-worker-${Math.random()}`;
navigator.locks?.request(lock, () => new Promise(() => postMessage(lock))).catch(() => {});
