import { parentPort, workerData } from 'node:worker_threads';
import { CrewMember } from '../../engine/simulation/tissue/cpu/crew.ts';

const member = await CrewMember.join(workerData);
parentPort?.postMessage('ready');
member.follow();
