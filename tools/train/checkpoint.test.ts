import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { PHYSICS_REVISION } from '../../engine/core/physics-revision.ts';
import { readSafetensors, writeSafetensors } from '../../engine/formats/safetensors.ts';
import { Agent } from './agent.ts';
import { restoreCheckpoint, writeCheckpoint } from './checkpoint.ts';
import { loadTask } from './task.ts';

test("new training records today's physics, resumed training keeps its own, and a later one is refused", async () => {
  const { task } = await loadTask(await loadScene(nodePlatform, 'tools/released/files/trained.json'));
  const agent = new Agent(task, 1);
  const written = () => readSafetensors(writeCheckpoint(agent), 'checkpoint');
  expect(written().metadata.physicsRevision).toBe(`${PHYSICS_REVISION}`);
  restoreCheckpoint(agent, readFileSync('tools/released/files/arm.safetensors.checkpoint'), 'old');
  const { metadata, tensors } = written();
  expect(metadata.physicsRevision).toBe('1');
  const later = writeSafetensors({ metadata: { ...metadata, physicsRevision: '99' }, tensors });
  expect(() => restoreCheckpoint(agent, later, 'later')).toThrow('later: its physics is of revision 99');
});
