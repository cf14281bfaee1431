import type Jolt from 'jolt-physics';
import { InputError } from '../../../engine/core/errors.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import {
  BULK_RATIO,
  isClamped,
  type Problem,
  type Setup,
  type Solver,
  tetVolumes,
  vertexIndices,
  vertexMasses,
  waveSteps,
} from './contest.ts';

export type JoltModule = typeof Jolt;

const TET_EDGES = [
  [0, 1],
  [0, 2],
  [0, 3],
  [1, 2],
  [1, 3],
  [2, 3],
];

/** Jolt's only build with SIMD. */
export async function loadJolt(): Promise<JoltModule> {
  const module = await import('jolt-physics/wasm-multithread').catch(() => {
    throw new InputError('bench peers', 'Jolt is not installed', 'Run `npm install jolt-physics`.');
  });
  return module.default();
}

/**
 * Jolt's soft body has springs on edges and a volume constraint, whose `mNumIterations` are substeps.
 * @param springScale Corrects the springs for the lattice, whose edges do not point every way alike.
 */
export function joltSolver(jolt: JoltModule, springScale: number): Solver {
  const setup: Setup = {
    name: 'edges and volumes',
    start(problem, steps) {
      const world = emptyWorld(jolt);
      const physics = world.GetPhysicsSystem();
      physics.SetGravity(new jolt.Vec3(9.81 * problem.down[0], 9.81 * problem.down[1], 9.81 * problem.down[2]));
      const shared = describeBar(jolt, problem, springScale);
      const settings = new jolt.SoftBodyCreationSettings(shared, new jolt.RVec3(), jolt.Quat.prototype.sIdentity(), 0);
      settings.mNumIterations = steps;
      settings.mLinearDamping = problem.motion.damping;
      settings.mUpdatePosition = false;
      settings.mAllowSleeping = false;
      const body = physics.GetBodyInterface().CreateSoftBody(settings);
      physics.GetBodyInterface().AddBody(body.GetID(), jolt.EActivation_Activate);
      const motion = jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
      return {
        tick: () => world.Step(TICK_SECONDS, 1),
        positions: async () =>
          vertexIndices(problem.lattice).flatMap((vertex) => {
            const position = motion.GetVertex(vertex).mPosition;
            return [position.GetX(), position.GetY(), position.GetZ()];
          }),
        dispose() {
          jolt.destroy(settings);
          jolt.destroy(world);
        },
      };
    },
  };
  return { setups: [setup], converged: (problem) => ({ setup, steps: Math.ceil(5 * waveSteps(problem)) }) };
}

function emptyWorld(jolt: JoltModule): Jolt.JoltInterface {
  const settings = new jolt.JoltSettings();
  const pairs = new jolt.ObjectLayerPairFilterTable(1);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new jolt.BroadPhaseLayer(0));
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  settings.mMaxWorkerThreads = 0;
  return new jolt.JoltInterface(settings);
}

function describeBar(jolt: JoltModule, { lattice, shearModulus }: Problem, springScale: number) {
  const { positions, tets } = lattice;
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  for (const [i, mass] of vertexMasses(lattice).entries()) {
    [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = positions.subarray(3 * i, 3 * i + 3);
    vertex.mInvMass = isClamped(lattice, i) ? 0 : 1 / mass;
    shared.mVertices.push_back(vertex);
  }

  // Springs of k = 15 μ V / L², pointing every way alike, have a shear modulus of μ and a bulk modulus of 5 μ / 3.
  const edgeVolumes = new Map<number, number>();
  for (const [tet, volume] of tetVolumes(lattice).entries()) {
    const [a, b, c, d] = tets.subarray(4 * tet, 4 * tet + 4);
    // Jolt's constraint is on six times the volume.
    const constraint = new jolt.SoftBodySharedSettingsVolume(
      a,
      b,
      c,
      d,
      (36 * volume) / ((BULK_RATIO - 5 / 3) * shearModulus),
    );
    shared.mVolumeConstraints.push_back(constraint);
    jolt.destroy(constraint);
    for (const ends of TET_EDGES) {
      const [from, to] = ends.map((corner) => tets[4 * tet + corner]).sort((i, j) => i - j);
      const edge = from * positions.length + to;
      edgeVolumes.set(edge, (edgeVolumes.get(edge) ?? 0) + volume / TET_EDGES.length);
    }
  }
  for (const [edge, volume] of edgeVolumes) {
    const [from, to] = [Math.floor(edge / positions.length), edge % positions.length];
    const length = Math.hypot(...[0, 1, 2].map((axis) => positions[3 * to + axis] - positions[3 * from + axis]));
    const spring = new jolt.SoftBodySharedSettingsEdge(
      from,
      to,
      length ** 2 / (15 * springScale * shearModulus * volume),
    );
    shared.mEdgeConstraints.push_back(spring);
    jolt.destroy(spring);
  }
  shared.CalculateEdgeLengths();
  shared.CalculateVolumeConstraintVolumes();
  shared.Optimize();
  return shared;
}
