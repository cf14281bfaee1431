/** The recipe. docs/methods/control.md gives the reasons. */
export const SETTINGS = {
  environments: 16,
  /** Actions that each environment takes between updates of the networks. */
  horizon: 128,
  updatesPerRound: 2,
  episodeSeconds: 10,
  /** How long an episode, and a trial, holds the last frame of a clip that does not loop. */
  holdSeconds: { episode: 2, trial: 5 },
  /** Rounds between trials of the policy without noise. Trials that last cost more than a round. */
  trialEvery: { learning: 4, polishing: 12 },
  /** The spread of the exploration, in units of the policy's output. */
  noise: 0.7,

  policyLayers: [128, 64],
  epochs: 6,
  minibatch: 256,
  discount: 0.95,
  /** A swimmer's heading and depth answer over seconds. */
  discountInWater: 0.98,
  /** λ of generalised advantage estimation. A short trace leaves out most of the noise of later actions. */
  traceDecay: 0.8,
  ratioClip: 0.3,
  policyRate: 6e-4,
  /** The first rate of a policy that already knows its clip: its critic knows nothing yet. */
  borrowedRate: 1e-5,
  maxPolicyRate: 2e-3,
  /** The policy's rate is steered to keep the KL divergence of an update near this. */
  targetKl: 0.05,
  valueRate: 1e-3,

  muscleLayers: [128, 128],
  muscleRate: 1e-3,
  /** A step costs about two samples, and a network that misses little is trimmed little. */
  muscleSteps: { learning: 32, polishing: 192, tuning: 64 },
  /** Until the muscles answer well the policy has nothing to learn, so update n has this many more, over n. */
  earlyMuscleSteps: 400,
  muscleMinibatch: 128,
  /** How many of the newest examples the muscle network learns from. */
  muscleMemory: 16384,
} as const;
